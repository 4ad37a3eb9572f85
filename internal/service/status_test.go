package service_test

import (
	"fmt"
	"strings"
	"testing"

	"evolve/contracts/skill"
	"evolve/internal/service"
	"evolve/trials"
)

func TestStatusTrustsADecisionOnlyWhileItStands(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.start(edit("first", maker))
	first.finish(same)
	runs := first.expect("NO_GAIN NEEDS_EVIDENCE no-gain").Runs
	w.start(edit("later", maker))
	expect := func(finding trials.Finding, runs int) {
		t.Helper()
		status, err := service.Status(w.try, nil, "", skill.Identity{})
		w.must(err)
		if got := status.Runs[0].Candidates[0]; got.Finding != finding || got.Runs != runs {
			t.Errorf("it is %s after %d runs, want %s after %d", got.Finding, got.Runs, finding, runs)
		}
	}
	expect(trials.NoGain, runs)
	for range 4 {
		w.must(second(first.record(first.offer(loss, "a", "b", "c"))))
	}
	a := first.todo(trials.Budget{}).Assessment
	if a.Runs == runs {
		t.Fatal("no further run was taken")
	}
	expect(a.Finding, a.Runs)
}

func TestStepsInACrowdedStoreNameTheirCandidate(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for n := range 21 {
		x := w.start(edit(fmt.Sprint("edit ", n), maker))
		named := strings.Contains(x.NextSteps[0], "--candidate-id "+x.CandidateID)
		if named != (n == 20) {
			t.Fatalf("after %d finished tests, the next step is %s", n, x.NextSteps[0])
		}
		x.finish(loss)
	}
}
