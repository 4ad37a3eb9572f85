//go:build unix

package scenarios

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

	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
)

// scripted returns a design whose agent is a shell script, in which $1 is a
// folder that outlives the trials.
func scripted(t *testing.T, script string, ids ...string) (d Design, kept string) {
	t.Helper()
	t.Setenv("GORACE", "atexit_sleep_ms=0") // or -race adds a second to every keeper
	files := []string{"SKILL.md", "good", "scripts/run", "", ".git/HEAD", ""}
	for _, id := range ids {
		files = append(files, "evaluations/scenarios/"+id+".json", scenarioJSON(id))
	}
	skill, kept := folder(t, files...), t.TempDir()
	d = Design{
		Skill: "demo", Catalog: must(Find("", skill)), Timeout: time.Minute,
		Arms:    []Arm{{Name: Control}, must(NewArm(Treatment, skill))},
		Harness: must(NewHarness("command", "", []string{"sh", "-c", script, "sh", kept}, nil)),
	}
	d.Rounds = d.Catalog.Rounds(1)
	return d, kept
}

func execute(t *testing.T, d Design) *Run {
	t.Helper()
	r := must(Open(d, t.TempDir(), false))
	t.Cleanup(r.Close)
	if err := r.Execute(t.Context(), 2, func() {}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestATrialHoldsOnlyItsArmsSkill(t *testing.T) {
	t.Setenv("UNRELATED", "leak")
	d, kept := scripted(t, `cd ..; find . ! -type d | sort; find . -perm -100 -name run; cat; echo "$UNRELATED"; touch home/x work/x; pwd >>"$1/dirs"`, "a")
	d.Rounds = d.Catalog.Rounds(2)
	const at = "./home/.agents/skills/demo/"
	want := map[string]string{Control: "prompt of a\n", Treatment: at + "SKILL.md\n" + at + "scripts/run\n" + at + "scripts/run\nprompt of a\n"}
	for _, o := range execute(t, d).Outcomes() {
		if o.Reply != want[o.Arm] {
			t.Errorf("the %s arm saw %q", o.Arm, o.Reply)
		}
	}
	dirs := strings.Fields(string(must(os.ReadFile(filepath.Join(kept, "dirs")))))
	if slices.Sort(dirs); len(slices.Compact(dirs)) != 4 {
		t.Errorf("folders: %v", dirs)
	}
	if _, err := os.Stat(dirs[0]); err == nil {
		t.Error("a trial's folder was left behind")
	}
}

func TestAnEditDuringTheRunChangesNothing(t *testing.T) {
	d, kept := scripted(t, `echo bad >"$1/skill/SKILL.md"; cat "$EVOLVE_SKILL_DIR/SKILL.md"; echo bad >"$EVOLVE_SKILL_DIR/SKILL.md"`, "a")
	d.Arms, d.Rounds = d.Arms[1:], d.Catalog.Rounds(4)
	if err := os.Symlink(d.Arms[0].Dir, filepath.Join(kept, "skill")); err != nil {
		t.Fatal(err)
	}
	if s := execute(t, d).Summary(); s.Verdict != Pass || *s.Treated != 1 {
		t.Errorf("%+v", s)
	}
	r := must(Open(d, t.TempDir(), false))
	defer r.Close()
	if err := r.Execute(t.Context(), 1, func() {}); !fault.Is(err, "skill-changed") {
		t.Errorf("with a stale digest: %v", err)
	}
}

func TestALinkOutOfTheSkillIsRefused(t *testing.T) {
	skill := folder(t, "SKILL.md", "")
	if err := os.Symlink("../shared.md", filepath.Join(skill, "shared.md")); err != nil {
		t.Fatal(err)
	}
	if err := copySkill(skill, t.TempDir()); !fault.Is(err, "not-a-skill") {
		t.Error(err)
	}
}

func TestFailuresAreUnscored(t *testing.T) {
	d, _ := scripted(t, `echo good; [ -n "$EVOLVE_SKILL_DIR" ] || case $EVOLVE_SCENARIO in
		crash) exit 1;; hang) sleep 600;; endless) yes;; busy) exit 75;; esac`, "crash", "hang", "endless", "busy")
	d.Timeout = 2 * time.Second
	r := execute(t, d)
	want := map[string]trials.ErrorClass{"crash": trials.Crash, "hang": trials.Timeout, "endless": trials.Crash, "busy": trials.RateLimit}
	for _, row := range r.Rows(Control) {
		if row.Scored || row.Error != want[row.Case] {
			t.Errorf("%s: scored %v, error %q", row.Case, row.Scored, row.Error)
		}
	}
	if s := r.Summary(); s.Verdict != Fail || s.Invalid != 4 || s.Control != nil || s.Uplift != nil || *s.Treated != 1 {
		t.Errorf("an arm with no score must give no uplift: %+v", s)
	}
}

func TestVerdict(t *testing.T) {
	for _, tc := range []struct {
		control, treated int // compliant trials of five
		want             string
	}{{0, 4, Pass}, {4, 4, Pass}, {0, 3, Fail}, {5, 4, Fail}} {
		d, _ := scripted(t, fmt.Sprintf(`n=%d; [ -z "$EVOLVE_SKILL_DIR" ] || n=%d; [ $EVOLVE_TRIAL -gt $n ] || echo good`, tc.control, tc.treated), "a")
		d.Rounds = d.Catalog.Rounds(5)
		if s := execute(t, d).Summary(); s.Verdict != tc.want || *s.Uplift != float64(tc.treated-tc.control)/5 {
			t.Errorf("%+v: %s, uplift %v", tc, s.Verdict, *s.Uplift)
		}
	}
}

func TestArmsAreInterleavedAtRandom(t *testing.T) {
	d, _ := scripted(t, "", "a")
	d.Rounds = d.Catalog.Rounds(200)
	order := (&Run{Design: d}).pending()
	first := map[string]int{}
	for pair := range slices.Chunk(order, 2) {
		if first[pair[0].Arm]++; pair[0].Repeat != pair[1].Repeat || pair[0].Arm == pair[1].Arm {
			t.Fatalf("not a pair: %v", pair)
		}
	}
	// Either check fails by chance less than once in 10^12.
	if min(first[Control], first[Treatment]) < 40 || slices.IsSortedFunc(order, func(a, b Trial) int { return a.Repeat - b.Repeat }) {
		t.Errorf("first: %v", first)
	}
}

const logCall = `echo "$EVOLVE_TRIAL${EVOLVE_SKILL_DIR:+t}" >>"$1/calls"; echo good`

func calls(kept string) []string {
	return strings.Fields(string(must(os.ReadFile(filepath.Join(kept, "calls")))))
}

func TestResume(t *testing.T) {
	d, kept := scripted(t, logCall, "a")
	d.Rounds = d.Catalog.Rounds(4)
	journals := t.TempDir()
	first := must(Open(d, journals, false))
	if _, err := Open(d, journals, false); !fault.Is(err, "run-in-progress") {
		t.Errorf("a second process: %v", err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	finished := 0
	err := first.Execute(ctx, 1, func() {
		if finished++; finished == 3 {
			interrupt()
		}
	})
	if interrupt(); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	must(first.journal.file.WriteString(`{"scenario_id":"a","ar`)) // torn by a crash
	first.Close()
	litter := must(os.MkdirTemp("", first.scratchPrefix()))

	other := d
	other.Timeout++
	unrelated := must(Open(other, journals, false))
	defer unrelated.Close()
	second := must(Open(d, journals, false))
	if _, done := unrelated.Calls(); done != 0 || second.ID != first.ID {
		t.Fatalf("another design resumed %d trials; ids %s and %s", done, first.ID, second.ID)
	}
	if err := errors.Join(second.Execute(t.Context(), 2, func() {}), second.Finish()); err != nil {
		t.Fatal(err)
	}
	if got := calls(kept); len(got) != 8 || len(slices.Compact(slices.Sorted(slices.Values(got)))) != 8 || len(second.Rows("")) != 8 {
		t.Errorf("calls: %v", got)
	}
	if os.Remove(litter) == nil {
		t.Error("the crash's folders were not swept up")
	}
	third := must(Open(d, journals, false))
	defer third.Close()
	if _, done := third.Calls(); done != 0 || third.ID == first.ID {
		t.Error("a finished run was served again")
	}
}

func TestAnOutageStopsTheRunAndCostsNoTrial(t *testing.T) {
	d, kept := scripted(t, logCall+`; [ -e "$1/up" ] || exit 75`, "a")
	d.Rounds = d.Catalog.Rounds(5)
	journals := t.TempDir()
	r := must(Open(d, journals, false))
	if err := r.Execute(t.Context(), 1, func() {}); !fault.Is(err, "harness-rate-limit") || len(calls(kept)) != maxOutages {
		t.Fatalf("%v after %v", err, calls(kept))
	}
	r.Close()
	must(os.Create(filepath.Join(kept, "up"))).Close()
	r = must(Open(d, journals, false))
	defer r.Close()
	if err := r.Execute(t.Context(), 2, func() {}); err != nil || r.Summary().Verdict != Pass {
		t.Errorf("%v, %+v", err, r.Summary())
	}
}

func TestCredentialsArePassedAndNeverKept(t *testing.T) {
	const secret = "correct-horse-battery"
	token := "ghp_" + strings.Repeat("b", 20)
	t.Setenv("AGENT_KEY", secret)
	d, _ := scripted(t, `echo "key $AGENT_KEY, `+token+`"; echo "no: $AGENT_KEY" >&2; exit 1`, "a")
	if err := d.Harness.pass([]string{"AGENT_KEY"}); err != nil {
		t.Fatal(err)
	}
	r := execute(t, d)
	if o := r.Outcomes()[0]; o.Reply != "key [redacted], [redacted]\n" || !strings.HasSuffix(o.Detail, "no: [redacted]") {
		t.Errorf("%+v", o)
	}
	if all := string(schemas.Canonical(r.Summary())) + string(must(os.ReadFile(r.journal.file.Name()))); strings.Contains(all, secret) || strings.Contains(all, token) {
		t.Error(all)
	}
	if err := d.Harness.pass([]string{"KEY=" + secret}); err == nil || strings.Contains(err.Error(), secret) {
		t.Error(err)
	}
}
