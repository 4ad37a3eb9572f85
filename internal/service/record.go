package service

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/evals/evidence"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials"
)

// RecordReply answers Record, Measure and RecordRows.
type RecordReply struct {
	Status      string       `json:"status"`
	ResultID    string       `json:"result_id"`
	CandidateID string       `json:"candidate_id"`
	PlanID      string       `json:"plan_id"`
	Phase       trials.Phase `json:"phase"`
	Pairs       int          `json:"pairs"`
	trials.Found
	LeftOut *evidence.LeftOut `json:"left_out,omitzero"`
	// Late says that the results came after the answer was final, and changed nothing.
	Late bool `json:"after_finding,omitzero"`
	Shadow
	Footer

	// Assessment is of the plan that the results were for, alone.
	Assessment trials.Assessment `json:"-"`
}

// Record takes a result that a reviewer states.
func (s Session) Record(t Target, text []byte) (RecordReply, error) {
	r, t, added, err := submit(s, state.Statement, t, text)
	if err != nil {
		return RecordReply{}, err
	}
	reply := RecordReply{ResultID: r.Request.ID, PlanID: r.Outcome.PlanID, Phase: r.Request.Phase, Pairs: len(r.Request.Observations)}
	return s.completeRecord(reply, t, added)
}

// Measure takes pairs imported from an eval tool.
func (s Session) Measure(t Target, text []byte) (RecordReply, error) {
	req, t, err := s.requestAbout(state.Measure.Read, t, text)
	if err != nil {
		return RecordReply{}, err
	}
	var m trials.Measurement
	if err := json.Unmarshal(req.Body, &m); err != nil {
		return RecordReply{}, err
	}
	var late state.Plan
	err = s.withCandidate(t, func(st *state.State, c state.Candidate) error {
		p, err := c.PlanOf(m.Reviewer)
		if _, known := st.Measurement(t.Run, m.ID); err == nil && !known && isSettled(st, c, p) {
			late = p
		}
		return nil
	})
	switch {
	case err != nil:
		return RecordReply{}, err
	case late.Ready():
		return s.completeRecord(RecordReply{PlanID: late.ID, Late: true}, t, false)
	}
	return s.measure(t, req, nil)
}

// isSettled reports whether no result can change what came of a plan.
func isSettled(st *state.State, c state.Candidate, p state.Plan) bool {
	return p.Ready() && (c.Final() || p.Sequential && st.FindingOf(c, p).Final())
}

// RecordRows takes from an offer whatever its maker's plan can use. Rows that the
// plan has already, or that come after its answer is final, change nothing.
func (s Session) RecordRows(t Target, offer evidence.Offer) (RecordReply, error) {
	var reply RecordReply
	var taken evidence.Collection
	err := s.withCandidate(t, func(st *state.State, c state.Candidate) error {
		p, err := c.PlanOf(offer.By)
		t, reply = c.Target(), RecordReply{PlanID: p.ID, Phase: offer.Phase, Late: isSettled(st, c, p)}
		if err != nil || reply.Late {
			return err
		}
		if err := cmp.Or(c.CheckTakesRows(p), offer.Baseline.CheckSkill(c.Run.Contract)); err != nil {
			return err
		}
		taken, err = evidence.Collect(st.Intake(c, p, time.Now()), offer)
		taken.CandidateID, reply.LeftOut = c.ID, &taken.LeftOut
		return err
	})
	if err != nil {
		return RecordReply{}, err
	}
	if len(taken.Pairs) == 0 {
		return s.completeRecord(reply, t, false)
	}
	req, err := state.Measure.New(t.Run, taken.Measurement)
	if err != nil {
		return RecordReply{}, err
	}
	return s.measure(t, req, reply.LeftOut)
}

func (s Session) measure(t Target, req state.Request, leftOut *evidence.LeftOut) (RecordReply, error) {
	r, added, err := store.Submit(s.Store, state.Measure, req)
	if err != nil {
		return RecordReply{}, err
	}
	reply := RecordReply{ResultID: r.Request.ID, PlanID: r.Outcome.PlanID, Phase: r.Request.Phase, Pairs: len(r.Request.Pairs), LeftOut: leftOut}
	return s.completeRecord(reply, t, added)
}

// completeRecord adds to a reply where its plan stands.
func (s Session) completeRecord(reply RecordReply, t Target, added bool) (RecordReply, error) {
	reply.Status, reply.CandidateID, reply.Phase = "VERIFICATION_RECORDED", t.Candidate, cmp.Or(reply.Phase, trials.InitialPhase)
	err := s.withCandidate(t, func(st *state.State, c state.Candidate) error {
		p := c.Plan(reply.PlanID)
		reply.Assessment, reply.Footer = st.AssessPlan(c, p), s.footerOf(st, c, p, added || reply.Late)
		reply.Found = reply.Assessment.Found
		return nil
	})
	return reply, err
}
