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
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// scripted returns a design whose agent is a shell script, in which $1 is a
// folder that outlives the trials.
func scripted(t *testing.T, script string, ids ...string) (d Design, kept string) {
	t.Helper()
	testenv.Home(t)
	files := []string{"SKILL.md", "good"}
	for _, id := range ids {
		files = append(files, "evaluations/scenarios/"+id+".json", scenarioJSON(id))
	}
	skill, kept, scratch := testenv.Folder(t, files...), t.TempDir(), testenv.Must(run.NewScratch())
	t.Cleanup(scratch.Remove)
	d.Runner = &run.Runner{
		Name: "demo", Suite: testenv.Must(suites.Scenarios("", skill)), Timeout: time.Minute, Scratch: scratch,
		Arms:  []run.Arm{{Name: run.Control}, {Name: run.Treatment, Skill: testenv.Must(scratch.Snapshot(git.Checkout{Dir: skill}))}},
		Agent: testenv.Must(agents.New(agents.Options{Name: agents.Command, Extra: []string{"sh", "-c", script, "sh", kept}})),
	}
	d.Rounds = Rounds(d.Suite, 1)
	return d, kept
}

func execute(t *testing.T, d Design) *Execution {
	t.Helper()
	r := testenv.Must(Open(d, false))
	t.Cleanup(r.Close)
	if err := r.Execute(t.Context(), 2, func() {}); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFailuresAreUnscored(t *testing.T) {
	d, _ := scripted(t, `echo good; [ -n "$EVOLVE_SKILL_DIR" ] || case $EVOLVE_SCENARIO in
		crash) exit 1;; hang) sleep 600;; endless) yes;; busy) exit 75;; esac`, "crash", "hang", "endless", "busy")
	d.Timeout = 2 * time.Second
	r := execute(t, d)
	want := map[string]trials.ErrorClass{"crash": trials.Crash, "hang": trials.Timeout, "endless": trials.Crash, "busy": trials.RateLimit}
	for _, row := range r.Rows(run.Control) {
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
		d.Rounds = Rounds(d.Suite, 5)
		if s := execute(t, d).Summary(); s.Verdict != tc.want || *s.Uplift != float64(tc.treated-tc.control)/5 {
			t.Errorf("%+v: %s, uplift %v", tc, s.Verdict, *s.Uplift)
		}
	}
}

func TestArmsAreInterleavedAtRandom(t *testing.T) {
	d, _ := scripted(t, "", "a")
	d.Rounds = Rounds(d.Suite, 200)
	r := testenv.Must(Open(d, false))
	defer r.Close()
	order := r.pending()
	first := map[string]int{}
	for pair := range slices.Chunk(order, 2) {
		first[pair[0].Arm]++
		if pair[0].Repeat != pair[1].Repeat || pair[0].Arm == pair[1].Arm {
			t.Fatalf("not a pair: %v", pair)
		}
	}
	// Either check fails by chance less than once in 10^12.
	if min(first[run.Control], first[run.Treatment]) < 40 || slices.IsSortedFunc(order, func(a, b run.Slot) int { return a.Repeat - b.Repeat }) {
		t.Errorf("first: %v", first)
	}
}

const logCall = `echo "$EVOLVE_TRIAL${EVOLVE_SKILL_DIR:+t}" >>"$1/calls"; echo good`

func calls(kept string) []string {
	return strings.Fields(string(testenv.Must(os.ReadFile(filepath.Join(kept, "calls")))))
}

func TestResume(t *testing.T) {
	d, kept := scripted(t, logCall, "a")
	d.Rounds = Rounds(d.Suite, 4)
	first := testenv.Must(Open(d, false))
	if _, err := Open(d, false); !fault.Is(err, "run-in-progress") {
		t.Errorf("a second process: %v", err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	finished := 0
	err := first.Execute(ctx, 1, func() {
		finished++
		if finished == 3 {
			interrupt()
		}
	})
	interrupt()
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	first.Close()

	other := d
	other.Rounds = d.Rounds[1:]
	unrelated := testenv.Must(Open(other, false))
	defer unrelated.Close()
	second := testenv.Must(Open(d, false))
	if _, done := unrelated.Calls(); done != 0 || second.ID != first.ID {
		t.Fatalf("another design resumed %d trials; ids %s and %s", done, first.ID, second.ID)
	}
	if err := errors.Join(second.Execute(t.Context(), 2, func() {}), second.Discard()); err != nil {
		t.Fatal(err)
	}
	if got := calls(kept); len(got) != 8 || len(slices.Compact(slices.Sorted(slices.Values(got)))) != 8 || len(second.Rows("")) != 8 {
		t.Errorf("calls: %v", got)
	}
	third := testenv.Must(Open(d, false))
	defer third.Close()
	if _, done := third.Calls(); done != 0 || third.ID == first.ID {
		t.Error("a finished run was served again")
	}
}

func TestAnOutageStopsTheRunAndCostsNoTrial(t *testing.T) {
	d, kept := scripted(t, logCall+`; [ -e "$1/up" ] || exit 75`, "a")
	d.Rounds = Rounds(d.Suite, 5)
	r := testenv.Must(Open(d, false))
	if err := r.Execute(t.Context(), 1, func() {}); !fault.Is(err, "harness-rate-limit") || len(calls(kept)) != 3 {
		t.Fatalf("%v after %v", err, calls(kept))
	}
	r.Close()
	testenv.Must(os.Create(filepath.Join(kept, "up"))).Close()
	r = testenv.Must(Open(d, false))
	defer r.Close()
	if err := r.Execute(t.Context(), 2, func() {}); err != nil || r.Summary().Verdict != Pass {
		t.Errorf("%v, %+v", err, r.Summary())
	}
}
