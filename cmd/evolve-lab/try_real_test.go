//go:build linux

package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evolve/internal/cli"
	"evolve/internal/dev/standin"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals/formats"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/batches"
)

// These tests take real programs from an edit to a finding. No model is real.

const plainSkill = "---\nname: notes\ndescription: Use for notes.\n---\n"

// editedRepo enters a repository whose skill has been edited to say probe-cure.
func editedRepo(t *testing.T, files ...string) {
	dir := testenv.Folder(t, append(files, "skills/notes/SKILL.md", plainSkill)...)
	if err := git.Init(t.Context(), dir, "Add the skill"); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, "skills/notes/SKILL.md", plainSkill+"probe-cure\n")
	t.Chdir(dir)
}

func wantBetter(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	args = append([]string{"try", "--yes", "--by", "kim@laptop", "--state-root", testenv.TempDir(t)}, args...)
	if status := cli.Run(t.Context(), program, &cli.Env{Stdout: &out, Stderr: &out}, args); status != 0 || !strings.Contains(out.String(), "BETTER") {
		t.Fatalf("exit status %d:\n%s", status, &out)
	}
	return out.String()
}

// flagsOf returns the flags of a recipe for try, whose last word is in single quotes.
func flagsOf(recipe string) []string {
	flags, command, _ := strings.Cut(strings.TrimPrefix(recipe, "evolve-lab try"), "'")
	return append(strings.Fields(flags), strings.TrimSuffix(command, "'\n"))
}

// wantSmallCalls has a recipe find a gain, and run only the wanted cases once it has named them all.
func wantSmallCalls(t *testing.T, flags []string) {
	t.Helper()
	out := testenv.TempDir(t)
	wantBetter(t, append(flags, "--out", out)...)
	for _, path := range []string{"001/candidate", "002/baseline", "002/candidate"} {
		set := testenv.Must(formats.Load(t.Context(), []string{filepath.Join(out, "batches", path, "results.json")}, formats.Options{}))
		if rows := slices.Collect(set.All()); len(rows) > batches.Size {
			t.Errorf("%s has %d runs", path, len(rows))
		}
	}
}

// curable opens the skill, and writes a file if that holds the cure. As a judge, it looks for the file.
func curable(r standin.Request) standin.Step {
	cured := strings.Contains(r.Text, "probe-cure")
	switch {
	case strings.Contains(r.Text, "You are grading") && cured:
		return standin.Step{Say: `{"passed": [true]}`}
	case strings.Contains(r.Text, "You are grading"):
		return standin.Step{Say: `{"passed": [false]}`}
	case r.Turn == 0:
		return r.Open("notes")
	case r.Turn == 1 && cured:
		return r.Shell("echo probe-cure >notes.txt")
	}
	return standin.Step{Say: "Done."}
}

func TestRealAgentsFromAnEditToAFinding(t *testing.T) {
	for harness, key := range map[string]string{"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"} {
		t.Run(harness, func(t *testing.T) {
			_, codexArgs := standin.Serve(t, curable)
			t.Setenv(key, standin.Key)
			editedRepo(t, "skills/notes/evals/evals.json", `{"evals": [{"id": 1, "prompt": "Take notes.", "expected_output": "A file of notes"}]}`)
			args := []string{"--jobs", "2"} // the harness is found by its being signed in
			if harness == "codex" {
				args = append(append(args, "--"), codexArgs...)
			}
			if out := wantBetter(t, args...); !regexp.MustCompile(`(?s)agent +` + harness + `.*judge +` + harness + `.*opened +in [1-9]`).MatchString(out) {
				t.Error(out)
			}
		})
	}
}

func TestRealPytestRecipe(t *testing.T) {
	if _, err := exec.LookPath("pytest"); err != nil {
		t.Skip("needs pytest")
	}
	flags := flagsOf(testenv.Recipe(t, "pytest"))
	hook := testenv.Recipe(t, "pytest-hook")
	testenv.Home(t)
	editedRepo(t, "tests/conftest.py", hook, "tests/test_notes.py", `import os, pathlib, pytest

@pytest.mark.parametrize("task", range(8))
def test_notes(task):
    assert "probe-cure" in pathlib.Path(os.environ["EVOLVE_SKILL_DIR"], "SKILL.md").read_text()
`)
	wantSmallCalls(t, flags)
}

func TestRealPromptfooRecipe(t *testing.T) {
	standin.Serve(t, curable) // for its PATH, and to keep promptfoo off the network
	if _, err := exec.LookPath("promptfoo"); err != nil {
		t.Skip("needs promptfoo in EVOLVE_AGENTS")
	}
	flags := flagsOf(testenv.Recipe(t, "promptfoo"))
	t.Setenv("PROMPTFOO_DISABLE_TELEMETRY", "1")
	t.Setenv("PROMPTFOO_DISABLE_UPDATE", "1")
	config := "prompts: ['{{task}}']\nproviders: ['exec: sh agent.sh']\ntests:\n"
	for _, task := range "abcdefgh" {
		config += "- {description: 'Notes (" + string(task) + "?)', vars: {task: " + string(task) + "}, assert: [{type: contains, value: probe-cure}]}\n"
	}
	editedRepo(t, "promptfooconfig.yaml", config, "agent.sh", `cat "$EVOLVE_SKILL_DIR/SKILL.md"`)
	wantSmallCalls(t, flags)
}

func TestRealPluginEvalRecipe(t *testing.T) {
	standin.Serve(t, func(r standin.Request) standin.Step {
		if r.Turn == 0 {
			return r.Open("notes")
		}
		return standin.Step{Say: "I read: " + regexp.MustCompile(`probe-cure`).FindString(r.Text)}
	})
	flags := flagsOf(testenv.Recipe(t, "plugin-eval"))
	t.Setenv("ANTHROPIC_API_KEY", standin.Key)
	t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	files := []string{".claude-plugin/plugin.json", `{"name": "tools"}`}
	for _, name := range []string{"short", "long", "empty", "odd", "plain"} {
		files = append(files, "evals/"+name+"/prompt.md", "---\nallowed_tools: [Skill]\n---\nTake "+name+" notes.\n",
			"evals/"+name+"/graders/cured.md", "---\ntype: regex\npattern: probe-cure\n---\n")
	}
	editedRepo(t, files...)
	wantSmallCalls(t, flags)
}
