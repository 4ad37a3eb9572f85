//go:build unix

package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// newRunner runs the skill in dir against no skill.
func newRunner(t *testing.T, dir string, agent agents.Options) (*Runner, *Journal) {
	t.Helper()
	scratch := testenv.Must(NewScratch())
	t.Cleanup(scratch.Remove)
	r := &Runner{
		Name: "probe-listed", Suite: testenv.Must(suites.Load(suites.Own(dir), git.Checkout{Dir: dir})), Agent: testenv.Must(agents.New(agent)),
		Arms:    []Arm{{Name: Control}, {Name: Treatment, Skill: testenv.Must(scratch.Snapshot(git.Checkout{Dir: dir}))}},
		Timeout: 2 * time.Minute, Scratch: scratch,
	}
	if err := r.HideSuite(dir); err != nil {
		t.Fatal(err)
	}
	return r, openJournal(t)
}

func openJournal(t *testing.T) *Journal {
	j := testenv.Must(OpenJournal(contracts.Sum(nil)))
	t.Cleanup(j.Close)
	return j
}

// scripted returns a runner whose agent is a shell script, in which $1 is the skill's own folder.
func scripted(t *testing.T, script, eval string, files ...string) (r *Runner, j *Journal, dir string) {
	t.Helper()
	testenv.Home(t)
	dir = testenv.Folder(t, append(files, "SKILL.md", "good", "evals/evals.json", `{"evals": [{"id": 1, "prompt": "do it", `+eval+`}]}`)...)
	r, j = newRunner(t, dir, agents.Options{Name: agents.Command, Extra: []string{"sh", "-c", script, "sh", dir}})
	return r, j, dir
}

var treated = Slot{Case: "1", Arm: Treatment, Repeat: 1}

func verdicts(o Record) (marks string) {
	for _, v := range o.Verdicts {
		marks += map[bool]string{true: "+", false: "-"}[v.Passed]
	}
	return marks
}

func TestARunHoldsItsFilesAndItsArmsSkillAndNoSuite(t *testing.T) {
	t.Setenv("UNRELATED", "leak")
	r, j, _ := scripted(t, `cd ..; find . ! -type d | sort; cat; echo "$UNRELATED"`, `"files": ["evals"], "expectations": [{"type": "contains", "value": "x"}]`,
		"evals/files/in.csv", "", "scripts/run", "", ".git/HEAD", "")
	const skill, rest = "./home/.agents/skills/probe-listed/", "./work/evals/files/in.csv\ndo it\n"
	for arm, want := range map[string]string{Control: rest, Treatment: skill + "SKILL.md\n" + skill + "scripts/run\n" + rest} {
		if o := testenv.Must(r.Do(t.Context(), j, Slot{Case: "1", Arm: arm, Repeat: 1})); o.Reply != want {
			t.Errorf("the %s arm saw %q", arm, o.Reply)
		}
	}
	if left := testenv.Must(filepath.Glob(filepath.Join(r.Scratch.Dir, "run-*"))); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAnEditDuringTheTestChangesNothing(t *testing.T) {
	r, j, _ := scripted(t, `cat "$EVOLVE_SKILL_DIR/SKILL.md" in; for f in in "$1/in" "$1/SKILL.md" "$EVOLVE_SKILL_DIR/SKILL.md"; do echo bad >"$f"; done`,
		`"files": ["in"], "should_trigger": false`, "in", " input")
	for repeat := range 2 {
		if o := testenv.Must(r.Do(t.Context(), j, Slot{Case: "1", Arm: Treatment, Repeat: repeat})); o.Reply != "good input" {
			t.Errorf("run %d saw %q", repeat, o.Reply)
		}
	}
}

func TestALinkOutOfTheSkillIsRefused(t *testing.T) {
	dir := testenv.Folder(t, "SKILL.md", "")
	if err := os.Symlink("../shared.md", filepath.Join(dir, "shared.md")); err != nil {
		t.Fatal(err)
	}
	if err := copySkill(git.Checkout{Dir: dir}, t.TempDir()); !fault.Is(err, "not-a-skill") {
		t.Error(err)
	}
}

func TestExactChecks(t *testing.T) {
	const script = `mkdir out; echo total,7 >out/a.csv; ln -s "$1/SKILL.md" link; mkfifo pipe; echo '{"opened": true}' >"$EVOLVE_REPORT"; echo "It’s (done)"`
	for check, passes := range map[string]bool{
		`"type": "contains", "value": "It's (done)"`:                   true,
		`"type": "contains", "value": "DONE"`:                          false,
		`"type": "icontains", "value": "DONE"`:                         true,
		`"type": "not_contains", "value": "done"`:                      false,
		`"type": "regex", "pattern": "total,\\d", "path": "out/*.csv"`: true,
		`"type": "not_regex", "pattern": "x", "path": "missing"`:       false,
		`"type": "regex", "pattern": "good", "path": "link"`:           false,
		`"type": "regex", "pattern": "^", "path": "pipe"`:              false,
		`"type": "file_exists", "path": "./out/a.csv"`:                 true,
		`"type": "file_not_exists", "path": "out/*"`:                   false,
		`"type": "command", "command": "grep -q done && test -d out"`:  true,
		`"type": "command", "command": "exit 3", "exit_code": 3`:       true,
		`"type": "command", "command": "exit 3"`:                       false,
	} {
		r, j, _ := scripted(t, script, `"should_trigger": true, "assertions": [{`+check+`}]`)
		o := testenv.Must(r.Do(t.Context(), j, treated))
		if want := map[bool]string{true: "++", false: "+-"}[passes]; verdicts(o) != want {
			t.Errorf("%s: %+v", check, o)
		}
	}
}

const judged = `"files": ["a", "b", "c"], "expected_output": "hoped", "expectations": ["one", {"type": "file_exists", "path": "new"}, "two"]`

func TestTheJudgeSeesTheWorkAndNotTheArm(t *testing.T) {
	r, j, dir := scripted(t, `echo made >new; echo changed >a; rm b; echo reply`, judged, "a", "a", "b", "b", "c", "given")
	seen := filepath.Join(dir, "seen")
	r.Judge = graders.CommandJudge{Timeout: time.Minute, Line: `tee ` + seen + ` | sed 's/.*"work_dir":"\([^"]*\)".*/\1/' | { read -r d; cd "$d"; grep . *; } >` + seen + `.files
		echo '{"passed": [true, false], "reasons": ["yes"]}'`}
	o := testenv.Must(r.Do(t.Context(), j, treated))
	if score, _ := o.Score(); verdicts(o) != "++-" || score.String() != "2/3" || o.Verdicts[1].Why != "yes" || len(r.Row(o).Checks) != 3 {
		t.Errorf("%+v", o)
	}
	exhibit := string(testenv.Must(os.ReadFile(seen)))
	if !strings.HasPrefix(exhibit, `{"prompt":"do it","expected_output":"hoped","checks":["one","two"],"reply":"reply\n","work_dir":`) ||
		!strings.Contains(exhibit, `{"name":"b","change":"removed"`) || strings.Contains(exhibit, Treatment) || strings.Contains(exhibit, r.Name) {
		t.Error(exhibit)
	}
	if got := string(testenv.Must(os.ReadFile(seen + ".files"))); got != "a:changed\nc:given\nnew:made\n" {
		t.Errorf("its folder held %q", got)
	}
}

func TestTheJudgeSeesToolCallsButNoSecretOrArm(t *testing.T) {
	const script = `printf '{"tool_calls": [{"tool": "open", "opens_skill": true}, {"tool": "shell", "input": {"line": "check %s/a %s"}, "failed": true}]}' \
		"$PWD" "$AGENT_KEY" >"$EVOLVE_REPORT"`
	t.Setenv("AGENT_KEY", "correct-horse-battery")
	r, j, _ := scripted(t, script, `"expected_output": "runs the check"`)
	options := r.Agent.Options
	options.Env = []string{"AGENT_KEY"}
	r.Agent = testenv.Must(agents.New(options))
	var shown []agents.Call
	r.Judge = judgeFunc(func(e graders.Exhibit) (graders.Ruling, error) {
		shown = e.Calls
		return graders.Ruling{Passed: []*bool{new(true)}}, nil
	})
	all := []agents.Call{{Tool: "open", Opens: true}, {Tool: "shell", Input: "line: check ./a [redacted]", Failed: true}}
	if o := testenv.Must(r.Do(t.Context(), j, treated)); !slices.Equal(shown, all[1:]) || !slices.Equal(o.Calls, all) {
		t.Errorf("against no skill, the judge saw %+v of %+v", shown, o)
	}
	r.Arms[0].Skill = r.Arms[1].Skill
	testenv.Must(r.Do(t.Context(), j, Slot{Case: "1", Arm: Treatment, Repeat: 2}))
	if !slices.Equal(shown, all) {
		t.Errorf("with a skill in both arms, it saw %+v", shown)
	}
}

func TestAJudgesFailureIsALostRun(t *testing.T) {
	for _, line := range []string{
		`exit 1`, `echo fine`, `echo '{"passed": [true]}'`, `echo '{"passed": [true, null]}'`, `echo '{"passed": [1, 1]}'`,
		`echo '{"passed": [true, true]} {"passed": [false, false]}'`,
	} {
		r, j, _ := scripted(t, "touch new", judged, "a", "", "b", "", "c", "")
		r.Judge = graders.CommandJudge{Line: line, Timeout: time.Minute}
		if o := testenv.Must(r.Do(t.Context(), j, treated)); !r.Row(o).Lost() || !strings.HasPrefix(o.Detail, "the judge ") {
			t.Errorf("%s: %+v", line, o)
		}
	}
}

type judgeFunc func(graders.Exhibit) (graders.Ruling, error)

func (f judgeFunc) Rule(_ context.Context, e graders.Exhibit) (graders.Ruling, error) { return f(e) }

func TestAnInterruptWhileJudgingDoesNotPayForTheRunAgain(t *testing.T) {
	r, j, dir := scripted(t, `echo call >>"$1/calls"; echo made >new`, `"expected_output": "hoped"`)
	r.Judge = judgeFunc(func(graders.Exhibit) (graders.Ruling, error) { return graders.Ruling{}, context.Canceled })
	if _, err := r.Do(t.Context(), j, treated); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	testenv.Must(j.file.WriteString(`{"case":"1","ar`)) // torn by a crash
	if _, err := OpenJournal(contracts.Sum(nil)); !fault.Is(err, "run-in-progress") {
		t.Errorf("a second process: %v", err)
	}
	j.Close()

	rulings := 0
	r.Judge = judgeFunc(func(e graders.Exhibit) (graders.Ruling, error) {
		rulings++
		_, err := os.Stat(filepath.Join(e.WorkDir, "new"))
		return graders.Ruling{Passed: []*bool{new(err == nil && e.Checks[0] == "hoped")}}, nil
	})
	for range 2 {
		again := openJournal(t)
		if o := testenv.Must(r.Do(t.Context(), again, treated)); verdicts(o) != "+" || again.ID != j.ID {
			t.Errorf("%+v", o)
		}
		again.Close()
	}
	if calls := string(testenv.Must(os.ReadFile(filepath.Join(dir, "calls")))); calls != "call\n" || rulings != 1 {
		t.Errorf("%q and %d rulings", calls, rulings)
	}
}

func TestATriggerIsSettledOnceTheSkillIsOpened(t *testing.T) {
	for script, want := range map[string]string{
		`echo '{"opened": true}' >"$EVOLVE_REPORT"; exit 1`:  "- ",
		`echo '{"opened": false}' >"$EVOLVE_REPORT"`:         "+ ",
		`echo '{"opened": false}' >"$EVOLVE_REPORT"; exit 1`: " " + string(trials.Crash),
	} {
		r, j, _ := scripted(t, script, `"should_trigger": false`)
		if o := testenv.Must(r.Do(t.Context(), j, treated)); fmt.Sprint(verdicts(o), " ", o.Error) != want {
			t.Errorf("%s: %+v", script, o)
		}
	}
}

func TestCredentialsArePassedAndNeverKept(t *testing.T) {
	const secret = "correct-horse-battery"
	token := "ghp_" + strings.Repeat("b", 20)
	t.Setenv("AGENT_KEY", secret)
	r, j, _ := scripted(t, `echo "key $AGENT_KEY, `+token+`" | tee out; echo "no: $AGENT_KEY" >&2; exit 1`, `"should_trigger": true`)
	options := r.Agent.Options
	options.Env = []string{"AGENT_KEY"}
	r.Agent = testenv.Must(agents.New(options))
	o := testenv.Must(r.Do(t.Context(), j, treated))
	kept := string(testenv.Must(os.ReadFile(filepath.Join(j.FilesOf(treated), "out"))))
	if o.Reply != "key [redacted], [redacted]\n" || kept != o.Reply || !strings.HasSuffix(o.Detail, "no: [redacted]") {
		t.Errorf("%+v and %q", o, kept)
	}
	options.Env = []string{"KEY=" + secret}
	if _, err := agents.New(options); err == nil || strings.Contains(err.Error(), secret) {
		t.Error(err)
	}
}

func TestWhatAKilledProcessLeftIsSweptUp(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	living, killed := testenv.Must(NewScratch()), testenv.Must(NewScratch())
	defer living.Remove()
	if err := killed.lock.Close(); err != nil {
		t.Fatal(err)
	}
	testenv.Must(NewScratch()).Remove()
	if left := testenv.Must(os.ReadDir(os.TempDir())); len(left) != 1 || left[0].Name() != filepath.Base(living.Dir) {
		t.Errorf("left: %v", left)
	}
}

func TestRepeatsThatStartInOneMillisecondAreSeparateRuns(t *testing.T) {
	r, _, _ := scripted(t, "echo done", `"expectations": [{"type": "contains", "value": "done"}]`)
	var rows evals.List
	for repeat := 1; repeat <= 2; repeat++ {
		slot := treated
		slot.Repeat = repeat
		record := newRecord(slot, "one-journal", time.UnixMicro(int64(repeat)), agents.Answer{Duration: time.Millisecond})
		record.Verdicts = []graders.Verdict{{Passed: true}}
		rows = append(rows, r.Row(record))
	}
	for c := range evals.Match(rows, evals.List{}).Cases() {
		if len(c.Baseline.Rows) != 2 {
			t.Errorf("%d of 2 runs count", len(c.Baseline.Rows))
		}
	}
}
