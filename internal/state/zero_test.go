package state_test

import (
	"testing"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/ledger"
	"evolve/trials"
)

func TestTheZeroStateIsAnEmptyHistory(t *testing.T) {
	var s state.State
	var c state.Candidate
	_, noRun := s.PickCandidate("", "")
	_, noGate := s.JudgeReceipt("run-none", new(state.Receipt))
	_, noKind := s.Judge(state.Request{})
	noPlan := s.Intake(c, state.Plan{}, time.Time{}).Check(trials.Measurement{})
	for err, code := range map[error]string{noRun: "run-not-found", noGate: "run-not-found", noKind: "kind-not-found", noPlan: "plan-not-found"} {
		if !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	if a := s.Assess(c); !a.Because(trials.PlanIncomplete) || len(s.View(c.Run).Candidates) > 0 {
		t.Errorf("the zero candidate is %s", a.Reasons)
	}
	if s.Apply(&ledger.Entry{Kind: state.Lab.Name, Rules: state.Rules, Payload: []byte("{}")}) == nil {
		t.Error("it took an entry")
	}
}
