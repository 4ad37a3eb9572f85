//go:build unix

package try

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/agents"
)

const (
	front     = "---\nname: notes\ndescription: Use for notes.\n"
	committed = front + "---\nfirst\n"
	tasks     = `[{"id": 1, "prompt": "p", "checks": [{"type": "contains", "value": "good"}]}]`
)

// inRepo enters a repository that has one skill committed, and runs a line of shell there.
func inRepo(t *testing.T, line string) {
	t.Helper()
	testenv.Home(t)
	for _, service := range services {
		t.Setenv(service[0], "")
	}
	t.Setenv("GITHUB_BASE_REF", "")
	dir := testenv.Folder(t, "skills/notes/SKILL.md", committed, "skills/notes/evals/evals.json", tasks)
	if err := git.Init(t.Context(), dir, "Add the skill"); err != nil {
		t.Skip("needs git: ", err)
	}
	t.Chdir(dir)
	const tools = `s=skills/notes/SKILL.md; edit() { echo "$1" >>$s; }
		commit() { git add -A; git -c user.name=K -c user.email=Kim.Lee@example.com commit -qm m; }; `
	if out, err := exec.Command("sh", "-ec", tools+line).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func prepare(t *testing.T, o Options) (*Test, error) {
	if o.Agent.Name == "" {
		o.Agent = agents.Options{Name: agents.Command, Extra: []string{"true"}}
	}
	test, err := Prepare(t.Context(), o)
	if err == nil {
		t.Cleanup(test.Close)
	}
	return test, err
}

func TestTheBaseline(t *testing.T) {
	for name, tc := range map[string]struct{ line, against, want string }{
		"uncommitted":           {"git switch -qc b; edit second; commit; edit third", "", "HEAD: first second"},
		"staged":                {"edit second; git add -A", "", "HEAD: first"},
		"on a branch":           {"git switch -qc b; edit second; commit; git switch -q main; edit other; commit; git switch -q b", "", "main: first"},
		"only suite edited":     {"git switch -qc b; edit second; commit; echo >>skills/notes/evals/evals.json", "", "main: first"},
		"new":                   {"cp -r skills/notes skills/fresh", "", "no skill, since HEAD has none"},
		"renamed":               {"edit second; mv skills/notes skills/fresh", "", "HEAD: first"},
		"moved on a branch":     {"git switch -qc b; edit second; git mv skills lib; commit", "", "main: first"},
		"only renamed":          {"git mv skills/notes skills/fresh", "", "unchanged-candidate"},
		"off trunk":             {"git branch -m trunk; git switch -qc b; edit second; commit", "", "trunk: first"},
		"with a workspace":      {"mkdir skills/notes-workspace; cp -r skills/notes skills/notes-workspace/v1; edit second", "", "HEAD: first"},
		"an editor's line ends": {"git config core.autocrlf true", "", "unchanged-candidate"},
		"nothing committed":     {"rm -rf .git; git init -q", "", "no skill"},
		"at the root":           {"git mv skills/notes/* .; commit; s=SKILL.md; edit second", "", "HEAD: first"},
		"a tag":                 {"git tag v1; edit second; commit; edit third", "v1", "v1: first"},
		"a folder":              {"cp -r skills/notes ../old; edit second", "../old", "../old: first"},
		"none":                  {"true", "None", "no skill"},
		"unchanged":             {"edit second; commit", "", "unchanged-candidate"},
		"only litter":           {"echo .env >.gitignore; commit; echo key >skills/notes/.env", "", "unchanged-candidate"},
		"only line ends":        {"echo '*.md eol=crlf' >.gitattributes; commit; rm $s; git checkout -q $s", "", "unchanged-candidate"},
		"a wrong ref":           {"edit second", "mian", "unknown-ref"},
		"ignored by git":        {"git rm -rq --cached skills; echo skills >.gitignore; commit", "", "not-a-skill"},
		"two edited":            {"cp -r skills/notes skills/more; edit second", "", "ambiguous-skill"},
		"touched":               {"cp -r skills/notes skills/more; head -c9 /dev/zero >skills/more/a; commit; edit 2; touch -t 200001010000 skills/more/*", "", "HEAD: first"},
		"one of two edited":     {"cp -r skills/notes skills/more; commit; edit second", "", "HEAD: first"},
	} {
		t.Run(name, func(t *testing.T) {
			inRepo(t, tc.line)
			index, _ := os.ReadFile(".git/index")
			test, err := prepare(t, Options{Against: tc.against})
			var got string
			switch {
			case err != nil:
				got = fault.From(err).Code
			case test.Baseline.Snapshot == nil:
				got = test.Baseline.Name
			default:
				text := string(testenv.Must(os.ReadFile(filepath.Join(test.Baseline.Dir, skill.File))))
				got = test.Baseline.Name + ": " + strings.Join(strings.Fields(strings.TrimPrefix(text, front+"---")), " ")
			}
			if after, _ := os.ReadFile(".git/index"); got != tc.want || string(after) != string(index) {
				t.Errorf("got %s (%v), want %s and the index as it was", got, err, tc.want)
			}
		})
	}
}

func TestDigestsAreOfWhatGitWouldCommit(t *testing.T) {
	const (
		suite = `echo '[{"id": 1, "prompt": "p", "files": ["evals/in"], "should_trigger": true}]' >skills/notes/evals/evals.json
			echo in >skills/notes/evals/in; printf 'kept\r\n' >skills/notes/dos.txt; printf '\0\r\n' >skills/notes/a.bin; commit; `
		checkOut = `; rm -r skills; git checkout -q .; `
		editLF   = `edit second; echo new >skills/notes/new.md`
		editCRLF = `printf 'second\r\n' >>$s; printf 'new\r\n' >skills/notes/new.md`
	)
	digests := func(t *testing.T, line string) string {
		inRepo(t, suite+line)
		objects := func() []string { return testenv.Must(filepath.Glob(".git/objects/*/*")) }
		before := objects()
		test := testenv.Must(prepare(t, Options{}))
		if !slices.Equal(objects(), before) {
			t.Error("objects were added to the repository")
		}
		return fmt.Sprint(test.Baseline.Digest, " ", test.Candidate.Digest, " ", test.Runner.Suite.Cases[0].Digest, " ", test.Changes)
	}
	want := digests(t, editLF)
	for name, line := range map[string]string{
		"autocrlf":             "git config core.autocrlf true; git config core.safecrlf true" + checkOut + editCRLF,
		"an editor that mixes": "git config core.autocrlf true" + checkOut + editLF,
		"autocrlf input":       "git config core.autocrlf input" + checkOut + editCRLF,
		"an eol attribute":     `printf '*.md eol=crlf\nin eol=crlf\n' >.gitattributes; commit` + checkOut + editCRLF,
		"core.eol":             "git config core.eol crlf; echo '* text=auto' >.gitattributes; commit" + checkOut + editCRLF,
		"on a branch":          "git config core.autocrlf true" + checkOut + editCRLF + "; git switch -qc b; commit",
	} {
		t.Run(name, func(t *testing.T) {
			if got := digests(t, line); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
	if digests(t, editCRLF) == want {
		t.Error("line ends that git would commit make no difference")
	}
}

func TestTheHintForAnUnchangedSkillWorks(t *testing.T) {
	inRepo(t, "edit second; commit")
	_, err := prepare(t, Options{})
	_, rest, _ := strings.Cut(fault.From(err).Hint, "--against ")
	ref, _, _ := strings.Cut(rest, " ")
	if test, err := prepare(t, Options{Against: ref}); err != nil || test.Changes != skill.File || test.Candidate.Commit == "" {
		t.Errorf("%s: %v", ref, err)
	}
}

func TestAnEditOfTheAgentsScriptMakesAnotherTest(t *testing.T) {
	inRepo(t, "echo true >agent.sh; echo >other; commit; edit second")
	setting := func(files ...string) contracts.Digest {
		testenv.Write(t, ".", files...)
		return testenv.Must(prepare(t, Options{Agent: agents.Options{Name: agents.Command, Extra: []string{"sh", "agent.sh"}}})).setting()
	}
	if first := setting(); setting("other", "edited") != first || setting("agent.sh", "false") == first {
		t.Error("the test does not go by the script alone")
	}
}

func TestActors(t *testing.T) {
	inRepo(t, "git switch -qc b; edit second; commit")
	local := testenv.Must(prepare(t, Options{}))
	t.Setenv("CI", "true")
	ci := testenv.Must(prepare(t, Options{}))
	if local.Terms.Runner.Lineage != "local" || local.Proposer.ID != "" || ci.Terms.Runner.String() != "ci@ci" || ci.Proposer.String() != "kim-lee@local" {
		t.Errorf("%v for %v, and %v for %v", local.Terms.Runner, local.Proposer, ci.Terms.Runner, ci.Proposer)
	}
}

func TestTheCheckBeforeSpending(t *testing.T) {
	const (
		described = "---\nname: notes\ndescription: Use for all notes.\n---\nfirst\n"
		byUser    = front + "disable-model-invocation: true\n---\nsecond\n"
		triggers  = `[{"query": "q", "should_trigger": true}]`
		evals     = "evals/evals.json"
	)
	for name, tc := range map[string]struct {
		harness string
		files   []string
		want    string
	}{
		"a description, which Claude Code lists": {"claude", []string{skill.File, described}, ""},
		"a description, which Codex omits":       {"codex", []string{skill.File, described}, "unseen-change"},
		"unless it is asked":                     {"codex " + agents.ShowDescriptions, []string{skill.File, described, evals, triggers}, ""},
		"a licence":                              {"claude", []string{skill.File, front + "license: MIT\n---\nfirst\n"}, "unseen-change"},
		"a body, on triggers":                    {"claude", []string{skill.File, committed + "more", evals, triggers}, "unseen-change"},
		"a reference":                            {"codex", []string{"references/a.md", "a"}, ""},
		"Codex's own file":                       {"claude", []string{codexMetadata, "interface: {}"}, "unseen-change"},
		"a byte order mark":                      {"codex", []string{skill.File, "\ufeff" + committed + "more"}, "skill-not-loaded"},
		"only a user may invoke it":              {"claude", []string{skill.File, byUser}, "skill-not-invocable"},
		"and the prompts do":                     {"claude", []string{skill.File, byUser, evals, strings.Replace(tasks, `"p"`, `"/notes p"`, 1)}, ""},
		"likewise in Codex":                      {"codex", []string{codexMetadata, "policy: {allow_implicit_invocation: false}"}, "skill-not-invocable"},
	} {
		t.Run(name, func(t *testing.T) {
			inRepo(t, "true")
			t.Setenv("PATH", testenv.Folder(t, "claude", "", "codex", "")+":"+os.Getenv("PATH"))
			t.Setenv("CODEX_API_KEY", "made-up")
			testenv.Write(t, "skills/notes", tc.files...)
			words := strings.Fields(tc.harness)
			_, err := prepare(t, Options{Agent: agents.Options{Name: words[0], Extra: words[1:]}})
			if (err != nil || tc.want != "") && !fault.Is(err, tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestAScriptIsNotTriedWhereItCannotRun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has its sandbox in bwrap")
	}
	for name, tc := range map[string]struct {
		edited, bwrap string
		before        string // a command line
		access        agents.Access
		want          string
	}{
		"no sandbox":               {edited: "scripts/tidy", bwrap: "exit 1", want: "no-sandbox"},
		"beside SKILL.md":          {edited: "tidy.py", bwrap: "exit 1", want: "no-sandbox"},
		"a sandbox":                {edited: "scripts/tidy", bwrap: "exit 0"},
		"none is wanted":           {edited: "scripts/tidy", bwrap: "exit 1", access: agents.Full},
		"no script":                {edited: "references/a.md", bwrap: "exit 1"},
		"known by its first line":  {before: "echo '#!/bin/sh' >skills/notes/tidy; commit", edited: "references/a.md", bwrap: "exit 1", want: "no-sandbox"},
		"an empty placeholder":     {before: "mkdir skills/notes/scripts; : >skills/notes/scripts/.gitkeep; commit", edited: "references/a.md", bwrap: "exit 1"},
		"a document among scripts": {edited: "scripts/README.md", bwrap: "exit 1"},
		"TypeScript":               {edited: "tidy.ts", bwrap: "exit 1", want: "no-sandbox"},
		"only its use edited":      {before: "echo pass >skills/notes/tidy.py; commit", edited: "references/a.md", bwrap: "exit 1", want: "no-sandbox"},
	} {
		t.Run(name, func(t *testing.T) {
			inRepo(t, tc.before)
			t.Setenv("PATH", testenv.Folder(t, "claude", "", "socat", "", "bwrap", "#!/bin/sh\n"+tc.bwrap)+":"+os.Getenv("PATH"))
			testenv.Write(t, "skills/notes", tc.edited, "edited")
			_, err := prepare(t, Options{Agent: agents.Options{Name: agents.Claude, Access: tc.access}})
			if (err != nil || tc.want != "") && !fault.Is(err, tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}
