package state

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// A PlanRecord is a stored plan, with the catalog or baseline it was chosen from.
type PlanRecord = Record[trials.PlanRequest, trials.Plan]

// Plan freezes a candidate's test.
var Plan = Kind[trials.PlanRequest, trials.Plan]{
	Name: "plan", Schema: "plan-request",
	keys: func(r PlanRecord) []string { return []string{candidateKey(r.Run, r.Request.CandidateID)} },
}

func judgePlan(s *State, req Request, ask trials.PlanRequest) (trials.Plan, error) {
	c, err := s.Candidate(req.Run, ask.CandidateID)
	if err != nil {
		return trials.Plan{}, err
	}
	current, planned := c.Plan()
	stands := planned && (c.Testing() || c.Final() || !current.Outcome.Ready())
	if stands && equal(withoutSeed(current.Request), withoutSeed(ask)) {
		return current.again() // asking again does not draw again
	}
	if err := c.checkOpen(); err != nil {
		return trials.Plan{}, err
	}
	if c.Testing() {
		return trials.Plan{}, fault.Refuse("plan-final", "%s has a frozen plan, %s, and it must be seen through", c.ID, current.Outcome.ID).
			WithHint("`evolve plan --todo` lists the runs still owed; another plan can follow if this one is inconclusive")
	}
	return trials.NewPlan(c.Run.Contract, c.Candidate, ask, s.past(c.Skill, c.Digest))
}

func withoutSeed(ask trials.PlanRequest) trials.PlanRequest {
	if ask.Baseline != nil {
		ask.Baseline = &trials.Baseline{Cases: ask.Baseline.Cases}
	}
	return ask
}

// An Attempt is one READY plan, and what came of it.
type Attempt struct {
	Candidate Candidate
	Plan      PlanRecord
	Decision  *DecisionRecord // the latest under this plan, if any
}

// Attempts returns every READY plan for a skill, in any run, oldest first.
func (s *State) Attempts(skill string) (all []Attempt) {
	for _, c := range s.candidatesOf(skill) {
		for _, plan := range c.Plans {
			a := Attempt{Candidate: c, Plan: plan}
			for _, d := range c.Decisions {
				if d.Outcome.PlanID == plan.Outcome.ID {
					a.Decision = &d
				}
			}
			if plan.Outcome.Ready() {
				all = append(all, a)
			}
		}
	}
	slices.SortFunc(all, func(a, b Attempt) int { return cmp.Compare(a.Plan.Seq, b.Plan.Seq) })
	return all
}

func (s *State) candidatesOf(skill string) (all []Candidate) {
	for _, run := range s.RunsOf(skill) {
		all = append(all, s.Candidates(run)...)
	}
	return all
}

func (s *State) past(skill string, digest contracts.Digest) (past trials.Past) {
	attempts, accepted := s.Attempts(skill), int64(0)
	for _, a := range attempts {
		if a.Decision != nil && a.Decision.Outcome.Verdict == trials.ShadowAccepted {
			accepted = max(accepted, a.Decision.Seq)
		}
	}
	for _, a := range attempts {
		if past.Planned(a.Plan.Outcome, a.Candidate.Digest == digest); a.Plan.Seq < accepted {
			past.Accepted()
		}
	}
	return past
}
