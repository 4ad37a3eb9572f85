package state

import (
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/fixed"
)

// A StatementRecord is a stored statement.
type StatementRecord = Record[fixed.Statement, Recorded]

// Statement records a phase of a fixed plan as a reviewer states it.
var Statement = Kind[fixed.Statement, Recorded]{
	Name: "result", Schema: "result",
	keys: func(r StatementRecord) []string { return []string{resultKey(r.Run, r.Request.ID)} },
	streams: func(_ *State, r StatementRecord) []string {
		return []string{resultsStream(planKey(r.Run, r.Request.CandidateID, r.Outcome.PlanID))}
	},
}

func judgeStatement(s *State, req Request, r fixed.Statement) (Recorded, error) {
	if old, ok := Statement.last(s, resultKey(req.Run, r.ID)); ok && old.asks(r) {
		return old.again()
	}
	c, p, err := s.planFor(Target{req.Run, r.CandidateID}, r.ID, r.Reviewer)
	if err != nil {
		return Recorded{}, err
	}
	progress, isFixed := s.foldOf(c, p).progress.(*fixed.Progress)
	if !isFixed {
		return Recorded{}, fault.Refuse("plan-takes-rows", "%s is a sequential test, which takes measured runs and no reviewer's statement", p.ID)
	}
	return Recorded{p.ID}, progress.CheckStatement(r)
}

// addStatement folds in a statement, which only a fixed plan takes.
func addStatement(progress trials.Progress, r StatementRecord) {
	if plan, ok := progress.(*fixed.Progress); ok {
		plan.AddStatement(r.Request)
	}
}
