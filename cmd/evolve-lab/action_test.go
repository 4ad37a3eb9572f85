//go:build unix

package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"evolve/internal/dev/testenv"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

type actionStep struct {
	Name, If, Uses, Run, Shell string            `yaml:",omitempty"`
	Dir                        string            `yaml:"working-directory,omitempty"`
	Env, With                  map[string]string `yaml:",omitempty"`
}

func readAction(t *testing.T) (a actionFile) {
	if err := yaml.Unmarshal(testenv.Must(os.ReadFile("../../action.yml")), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

// standInGH keeps a pull request's comments as files, and takes the three calls that the action makes.
const standInGH = `#!/bin/sh
cd "$TEAM/comments"
case "$*" in
"api --paginate repos/team/skills/issues/7/comments --jq "*)
	for file in *; do jq -Rs --arg f "$file" '{id: ($f | split(" ")[0]), user: {login: ($f | split(" ")[1])}, body: .}' "$file"; done | jq -s . | jq -r "$5" ;;
"api --silent --method POST repos/team/skills/issues/7/comments --field body=@"*) [ ! -e ../fork ] && cp "${7#body=@}" "$(ls | wc -l | xargs) github-actions[bot]" ;;
"api --silent --method PATCH repos/team/skills/issues/comments/"*) [ ! -e ../fork ] && cp "${7#body=@}" "${5##*/} github-actions[bot]" ;;
*) exit 64 ;;
esac`

// runAction does as GitHub's runner would for a pull request, but for the steps that
// use other actions. It returns the log, and whether a step failed.
func (m team) runAction(branch string, inputs map[string]string) (log string, failed bool) {
	action, temp := readAction(m.T), filepath.Join(m.dir, "temp")
	m.checkOut(branch, "clone")
	m.sh(0, "rm -rf temp && mkdir temp")
	context := map[string]string{
		"runner.temp": temp, "github.token": "token", "github.job": "skills", "strategy.job-index": "0",
		"github.event.pull_request": "true", "github.event.pull_request.number": "7", "!cancelled()": "true",
	}
	for name, input := range action.Inputs {
		context["inputs."+name] = input.Default
	}
	maps.Copy(context, inputs)
	value := func(expression string) string {
		v, known := context[strings.TrimSuffix(strings.Trim(expression, "${} "), " == 'true'")]
		if !known {
			m.Fatalf("the test cannot evaluate %s", expression)
		}
		return v
	}
	expand := func(text string) string { return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, value) }
	for _, step := range action.Runs.Steps {
		wanted := step.Run != "" && (!failed || strings.Contains(step.If, "cancelled()"))
		for term := range strings.SplitSeq(step.If, "&&") {
			wanted = wanted && (term == "" || value(term) == "true")
		}
		if !wanted {
			continue
		}
		env := []string{
			"GITHUB_ACTIONS=true", "GITHUB_BASE_REF=main", "GITHUB_REPOSITORY=team/skills", "RUNNER_TEMP=" + temp,
			"GITHUB_STEP_SUMMARY=" + temp + "/summary", "GITHUB_PATH=" + temp + "/path", "GITHUB_ACTION_PATH=" + testenv.Must(filepath.Abs("../..")),
			"PATH=" + strings.ReplaceAll(m.read("temp/path"), "\n", ":") + m.dir + "/bin:" + os.Getenv("PATH"),
		}
		for name, text := range step.Env {
			env = append(env, name+"="+expand(text))
		}
		cmd := m.command(step.Run, env...)
		cmd.Dir = filepath.Join(m.dir, "clone", expand(step.Dir))
		if strings.HasPrefix(step.Run, "go build") { // it needs this machine's modules
			cmd.Env = append(os.Environ(), env...)
		}
		out, err := cmd.CombinedOutput()
		log, failed = log+string(out), failed || err != nil
	}
	return log, failed
}

func TestTheAction(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "jq", "go")
	const mark, bot = "<!-- evolve gate skills 0 -->\n", "comments/2 github-actions[bot]"
	testenv.Write(t, m.dir, "bin/gh", standInGH, "comments/0 kim", mark, "comments/1 github-actions[bot]", "Coverage: 80%")
	inputs := map[string]string{
		"inputs.ledger-branch": "$(touch${IFS}pwned)",
		"inputs.args":          "--model '$(touch pwned)'\n--harness command -- sh -c 'cat \"$EVOLVE_SKILL_DIR/SKILL.md\"'",
	}
	run := func(branch string, fails bool, comments int, summary ...string) string {
		t.Helper()
		log, failed := m.runAction(branch, inputs)
		if found := testenv.Must(os.ReadDir(filepath.Join(m.dir, "comments"))); failed != fails || len(found) != comments {
			t.Fatalf("failed: %v, with the comments %v\n%s", failed, found, log)
		}
		if _, err := os.Stat(filepath.Join(m.dir, "clone/pwned")); err == nil {
			t.Error("an input was run")
		}
		m.expect(m.read("temp/summary"), summary...)
		return log
	}

	run("main", false, 2, "UNCHANGED")
	m.expect(m.sh(0, "ls temp/evolve-bin"), "evolve\nevolve-lab\n")
	inputs["inputs.install"] = "false"

	m.propose("edit", "notes", "bad")
	run("edit", true, 3, "FAILED", "WORSE")
	m.propose("edit", "notes", "good again")
	run("edit", false, 3, "PASSED", "NO_WORSE")
	if m.read(bot) != mark+m.read("temp/summary") || m.read("comments/0 kim") != mark {
		t.Errorf("the comment is\n%s", m.read(bot))
	}
	m.expect(m.sh(0, "git -C origin branch"), inputs["inputs.ledger-branch"])

	testenv.Write(t, m.dir, "fork", "")
	m.propose("fork", "triage", "good, and see [more](missing.md)")
	m.onPush("echo 'Permission to team/skills.git denied to github-actions[bot].'; exit 1")
	m.expect(run("fork", true, 3, "scratch store", "NO_WORSE", "missing.md"), "::error file=skills/triage/SKILL.md", "::notice::")

	inputs["inputs.args"] = "--model 'unclosed"
	run("edit", true, 3, "INCOMPLETE")
}

func TestTheActionAndItsWorkflowPassActionlint(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "actionlint")
	action := readAction(t)
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("%s: an expression is part of the script", step.Name)
		}
	}
	// actionlint reads the steps of workflows alone, so one is made of the action's.
	inputs := ""
	for name := range action.Inputs {
		inputs += name + ": {type: string}, "
	}
	steps := strings.ReplaceAll(string(testenv.Must(yaml.Marshal(action.Runs.Steps))), "\n", "\n    ")
	testenv.Write(t, filepath.Join(m.dir, "author"),
		"action.yml", string(testenv.Must(os.ReadFile("../../action.yml"))),
		".github/workflows/gate.yml", strings.Replace(testenv.Recipe(t, "workflow"), "OWNER/evolve@COMMIT", "./", 1),
		".github/workflows/steps.yml", "on: {workflow_call: {inputs: {"+inputs+"}}}\njobs:\n  steps:\n    runs-on: ubuntu-latest\n    steps:\n    "+steps)
	m.sh(0, "cd author && actionlint")
}
