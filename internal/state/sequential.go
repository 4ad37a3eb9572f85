package state

import (
	"evolve/trials"
	"evolve/trials/seqplan"
)

// A SequentialPlanRecord is a stored sequential test, with the cases that it was drawn from.
type SequentialPlanRecord = Record[seqplan.Request, seqplan.Plan]

// SequentialPlan freezes a sequential test. Each runner has one at a time: a test
// on other terms takes the place of their last, and is another attempt.
var SequentialPlan = Kind[seqplan.Request, seqplan.Plan]{
	Name: "sequential-plan", Schema: "sequential-plan-request",
	streams: func(s *State, r SequentialPlanRecord) []string { return planStreams(s, r.Run, r.Request.CandidateID) },
}

func judgeSequentialPlan(s *State, req Request, ask seqplan.Request) (seqplan.Plan, error) {
	c, err := s.Candidate(req.Run, ask.CandidateID)
	if err != nil {
		return seqplan.Plan{}, err
	}
	if current, same := c.sameTest(ask); same {
		old := SequentialPlanRecord(current.frozen.(sequentialPlan))
		if current.needsNewDate(req) {
			return old.Outcome, nil
		}
		return old.again()
	}
	if err := s.checkPlannable(c, ask.Runner); err != nil {
		return seqplan.Plan{}, err
	}
	return seqplan.NewPlan(c.Run.Contract, c.Candidate, ask, s.pastOf(c))
}

// SequentialPlanFor returns the plan that asking for this test would continue or
// freeze. The candidate need not be registered yet.
func (s *State) SequentialPlanFor(c Candidate, ask seqplan.Request) (seqplan.Plan, error) {
	if current, same := c.sameTest(ask); same {
		return current.frozen.(sequentialPlan).Outcome, nil
	}
	return seqplan.NewPlan(c.Run.Contract, c.Candidate, ask, s.pastOf(c))
}

// sameTest returns the runner's latest plan, and whether it is the test that is asked for.
func (c Candidate) sameTest(ask seqplan.Request) (Plan, bool) {
	current := c.planNaming(ask.Runner)
	old, isSequential := current.frozen.(sequentialPlan)
	ask.CandidateID = c.ID
	return current, isSequential && old.Request.SameTest(ask)
}

// HasTest reports whether asking for this test would only continue one that the
// candidate has. The request's candidate id is not looked at.
func (c Candidate) HasTest(ask seqplan.Request) bool {
	_, same := c.sameTest(ask)
	return same
}

// sequentialPlan is a SequentialPlanRecord as a frozenPlan.
type sequentialPlan SequentialPlanRecord

func (p sequentialPlan) stamp() Stamp { return p.Stamp }

func (p sequentialPlan) summary() trials.Plan { return p.Outcome.Summary() }

func (p sequentialPlan) source() []trials.BaselineCase { return p.Request.Baseline.Cases }

func (p sequentialPlan) start(trials.RowRules) trials.Progress { return seqplan.NewProgress(p.Outcome) }
