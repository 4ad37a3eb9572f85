package service

import (
	"evolve/internal/report"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials"
)

// DecideReply answers Decide.
type DecideReply struct {
	report.DecisionJSON
	// RejectedIn lists the other runs that rejected this very content.
	RejectedIn []string `json:"rejected_in,omitempty"`
	// LateVetoes were recorded after the decision became final.
	LateVetoes []trials.Veto `json:"late_vetoes,omitempty"`
	Footer

	Assessment trials.Assessment `json:"-"`
}

// Decide applies the decision rule to a candidate, and records the result.
func (s Session) Decide(t Target) (reply DecideReply, err error) {
	c, err := s.Candidate(t)
	if err != nil {
		return reply, err
	}
	_, added, err := store.SubmitValue(s.Store, state.Decide, c.Run.Run, state.DecisionRequest{CandidateID: c.ID})
	if err != nil {
		return reply, err
	}
	err = s.withCandidate(c.Target(), func(st *state.State, c state.Candidate) error {
		a := st.Assess(c)
		reply = DecideReply{
			DecisionJSON: report.NewDecisionJSON(a), RejectedIn: rejectedIn(st, c.Digest, c.Run.Run), LateVetoes: st.LateVetoes(c),
			Footer: s.footerOf(st, c, st.LeadingPlan(c), added), Assessment: a,
		}
		return nil
	})
	return reply, err
}
