package service

import (
	"slices"

	"evolve/internal/state"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/fixed"
)

// A CatalogRequest asks for a fixed plan.
type CatalogRequest struct{ plan fixed.PlanRequest }

// ReadCatalog makes a request of a catalog in JSON, and of the cases and repeats that are wanted, or 0.
func ReadCatalog(text []byte, cases, repeats int) (CatalogRequest, error) {
	r := CatalogRequest{fixed.PlanRequest{Cases: cases, Repeats: repeats}}
	err := schemas.Get("catalog").Admit(text, &r.plan.Catalog)
	return r, err
}

// PlanCatalog freezes a fixed plan for the target.
func (s Session) PlanCatalog(t Target, r CatalogRequest) (PlanReply, error) {
	c, err := s.Candidate(t)
	if err != nil {
		return PlanReply{}, err
	}
	r.plan.CandidateID = c.ID
	return s.planFixed(c.Target(), schemas.Canonical(r.plan))
}

func (s Session) planFixed(t Target, text []byte) (PlanReply, error) {
	r, c, added, err := submit(s, state.FixedPlan, t, text)
	if err != nil {
		return PlanReply{}, err
	}
	p := r.Outcome
	reply, err := s.planReply(c, p.ID, added)
	reply.Targeted, reply.Preservation, reply.Confirmation = p.Targeted, p.Preservation, p.Confirmation
	reply.Repeats, reply.Wanted, reply.WantedKept = p.Repeats, p.Cases, fixed.PreservationCases
	reply.Unclaimed = slices.DeleteFunc(slices.Clone(r.Request.Offered()), func(t trials.BaselineCase) bool { return reply.Candidate.Claims(t.Test) })
	if reply.Plan.Ready() {
		reply.Runs, reply.DetectableGain = p.Runs(), p.DetectableGain()
	}
	return reply, err
}
