package service

import (
	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
)

// TodoReply answers Todo.
type TodoReply struct {
	Status      string         `json:"status"`
	CandidateID string         `json:"candidate_id"`
	PlanID      string         `json:"plan_id"`
	Finding     trials.Finding `json:"finding,omitzero"`
	Runs        []TodoRun      `json:"runs"` // each pair's baseline, then its candidate
	Shadow
	Footer

	// Assessment is of this plan alone. Its Owed are the pairs that Runs spells out.
	Assessment trials.Assessment `json:"-"`
}

// A TodoRun is one run of one case on one arm.
type TodoRun struct {
	trials.Owed
	Arm       trials.Arm       `json:"arm"`
	Skill     contracts.Digest `json:"skill_sha256,omitzero"`
	Model     string           `json:"model_family"`
	Runtime   string           `json:"runtime"`
	Condition contracts.Digest `json:"condition_sha256"`
}

// Todo lists the runs that a plan needs next: the plan of the actor who will make
// them or, if by is zero, the one that the candidate's decision would rest on.
func (s Session) Todo(t Target, by contracts.Actor, budget trials.Budget) (reply TodoReply, err error) {
	err = s.withCandidate(t, func(st *state.State, c state.Candidate) (err error) {
		p := st.LeadingPlan(c)
		if by != (contracts.Actor{}) {
			if p, err = c.PlanOf(by); err != nil {
				return err
			}
		}
		if !p.Ready() {
			return c.CheckTakesResults(p)
		}
		a := st.AssessPlan(c, p)
		a.Owed = st.Owed(c, p, budget)
		reply = TodoReply{Status: "TODO", CandidateID: c.ID, PlanID: p.ID, Finding: a.Finding, Footer: s.footerOf(st, c, p, true), Assessment: a}
		tests := p.ByID()
		for _, owed := range a.Owed {
			test := tests[owed.TestID]
			run := TodoRun{Owed: owed, Model: test.ModelFamily, Runtime: test.Runtime, Condition: test.Condition}
			baseline, candidate := run, run
			baseline.Arm, baseline.Skill = trials.BaselineArm, c.Run.Contract.Baseline
			candidate.Arm, candidate.Skill = trials.CandidateArm, c.Digest
			reply.Runs = append(reply.Runs, baseline, candidate)
		}
		if len(a.Owed) > 0 {
			g := s.guide(st)
			reply.NextSteps = s.commands(g.record(p, g.candidateIDs(c), a.Owed[0].Phase))
		}
		return nil
	})
	return reply, err
}
