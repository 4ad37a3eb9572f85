package state

import (
	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/fixed"
)

// A FixedPlanRecord is a stored fixed plan, with the catalog or baseline it was chosen from.
type FixedPlanRecord = Record[fixed.PlanRequest, fixed.Plan]

// FixedPlan freezes a plan of two phases.
var FixedPlan = Kind[fixed.PlanRequest, fixed.Plan]{
	Name: "plan", Schema: "plan-request",
	streams: func(s *State, r FixedPlanRecord) []string { return planStreams(s, r.Run, r.Request.CandidateID) },
}

func judgeFixedPlan(s *State, req Request, ask fixed.PlanRequest) (fixed.Plan, error) {
	c, err := s.Candidate(req.Run, ask.CandidateID)
	if err != nil {
		return fixed.Plan{}, err
	}
	current := c.planNaming(contracts.Actor{})
	old, isFixed := current.frozen.(fixedPlan)
	if isFixed && current.State != PlanSpent && equal(withoutSeed(old.Request), withoutSeed(ask)) {
		if current.needsNewDate(req) {
			return old.Outcome, nil
		}
		return FixedPlanRecord(old).again() // asking again does not draw again
	}
	if err := s.checkPlannable(c, contracts.Actor{}); err != nil {
		return fixed.Plan{}, err
	}
	attempts := s.attemptLogOf(c.Skill)
	past := fixed.Past{Attempts: attempts.chargedFor(c, trials.GoalBetter, true), Capped: req.rules > 1, Planned: attempts.planned.all()}
	if past.Capped {
		past.Scope = func(tests []trials.Test) trials.Scope { return s.scopeOf(c.Skill, tests) }
	}
	return fixed.NewPlan(c.Run.Contract, c.Candidate, ask, past)
}

func withoutSeed(ask fixed.PlanRequest) fixed.PlanRequest {
	if ask.Baseline != nil {
		ask.Baseline = &trials.Baseline{Cases: ask.Baseline.Cases}
	}
	return ask
}

// fixedPlan is a FixedPlanRecord as a frozenPlan.
type fixedPlan FixedPlanRecord

func (p fixedPlan) stamp() Stamp { return p.Stamp }

func (p fixedPlan) summary() trials.Plan { return p.Outcome.Summary() }

func (p fixedPlan) source() []trials.BaselineCase { return p.Request.Offered() }

func (p fixedPlan) start(rows trials.RowRules) trials.Progress {
	return fixed.NewProgress(p.Outcome, rows)
}

// FromCatalog reports whether the plan's tests were chosen from a catalog.
func (p Plan) FromCatalog() bool {
	r, isFixed := p.frozen.(fixedPlan)
	return isFixed && r.Request.Catalog != nil
}

// plannedCases is the cases of a skill's attempts, which only a fixed plan needs.
type plannedCases struct {
	read   fixed.Planned
	unread []Attempt
}

func (p *plannedCases) add(a Attempt) { p.unread = append(p.unread, a) }

func (p *plannedCases) all() fixed.Planned {
	for _, a := range p.unread {
		p.read.Add(a.Candidate.Digest, a.Tests)
	}
	p.unread = nil
	return p.read
}
