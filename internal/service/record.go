package service

import (
	"evolve/contracts/fault"
	"evolve/internal/evals/evidence"
	"evolve/internal/state"
	"evolve/schemas"
	"evolve/trials"
)

// RecordReply answers Record, Measure and RecordRows.
type RecordReply struct {
	Status      string            `json:"status"`
	ResultID    string            `json:"result_id"`
	CandidateID string            `json:"candidate_id"`
	Phase       trials.Phase      `json:"phase"`
	Pairs       int               `json:"pairs"`
	LeftOut     *evidence.LeftOut `json:"left_out,omitzero"`
	Shadow
	Footer
}

const recorded = "VERIFICATION_RECORDED"

// Record takes a result that a reviewer states.
func (s Session) Record(t Target, text []byte) (RecordReply, error) {
	r, footer, err := submit(s, state.Result, t, text)
	result := r.Request
	return RecordReply{Status: recorded, ResultID: result.ID, CandidateID: result.CandidateID, Phase: result.Phase, Pairs: len(result.Observations), Footer: footer}, err
}

// Measure takes pairs imported from an eval tool.
func (s Session) Measure(t Target, text []byte) (RecordReply, error) {
	r, footer, err := submit(s, state.Measure, t, text)
	m := r.Request
	return RecordReply{Status: recorded, ResultID: m.ID, CandidateID: m.CandidateID, Phase: m.Phase, Pairs: len(m.Pairs), Footer: footer}, err
}

// RecordRows takes from an offer the pairs that the candidate's plan is owed.
func (s Session) RecordRows(t Target, offer evidence.Offer) (RecordReply, error) {
	c, err := s.Candidate(t)
	if err != nil {
		return RecordReply{}, err
	}
	var m trials.Measurement
	var leftOut *evidence.LeftOut
	err = s.Store.Read(func(st *state.State) (err error) {
		m, leftOut, err = measure(st, c, offer)
		return err
	})
	if err != nil {
		return RecordReply{}, err
	}
	reply, err := s.Measure(Target{Run: c.Run.Run}, schemas.Canonical(m))
	if err != nil {
		return reply, fault.From(err).At("", 0)
	}
	reply.LeftOut = leftOut
	return reply, nil
}

func measure(st *state.State, c state.Candidate, offer evidence.Offer) (trials.Measurement, *evidence.LeftOut, error) {
	plan, _ := c.Plan()
	id := offer.ResultID(plan.Outcome.ID)
	if earlier, ok := st.Measurement(c.Run.Run, id); ok {
		return earlier.Request, nil, nil
	}
	_, progress, err := st.Recording(c.Run.Run, c.ID, id, offer.Reviewer)
	if err != nil {
		return trials.Measurement{}, nil, err
	}
	collector := evidence.NewCollector(progress, st.Guard(c))
	for _, earlier := range st.Measurements(c) {
		collector.Recall(earlier.Request, earlier.Outcome.PlanID)
	}
	err = collector.Collect(offer)
	return trials.Measurement{
		SchemaVersion: schemas.Version, ID: id, CandidateID: c.ID, Phase: offer.Phase, Reviewer: offer.Reviewer, Pairs: collector.Pairs,
	}, &collector.LeftOut, err
}
