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
	t = Target{c.Run.Run, c.ID}
	_, added, err := store.SubmitValue(s.Store, state.Decide, t.Run, state.DecisionRequest{CandidateID: c.ID})
	if err != nil {
		return reply, err
	}
	err = s.Store.Read(func(st *state.State) error {
		reply.Assessment = st.Assess(c)
		reply.LateVetoes = st.LateVetoes(c)
		return nil
	})
	if reply.DecisionJSON = report.NewDecisionJSON(reply.Assessment); err == nil {
		reply.RejectedIn, err = s.rejectedIn(c.Digest, t.Run)
	}
	if err == nil {
		reply.Footer, err = s.Footer(t, added)
	}
	return reply, err
}
