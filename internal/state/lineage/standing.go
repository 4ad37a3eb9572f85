package lineage

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
)

// The answers that are not a verdict.
const (
	Unknown    = "NOT_REGISTERED" // no candidate has this digest
	Undecided  = "UNDECIDED"      // one has, and no decision is on record
	Overturned = "OVERTURNED"     // it was accepted, and has been rejected or vetoed since
)

// A Standing answers whether one exact version of a skill was accepted.
type Standing struct {
	Digest   contracts.Digest `json:"skill_sha256"`
	Accepted bool             `json:"accepted"`
	Answer   string           `json:"answer"` // a verdict, or one of the constants
	// The decision that the answer rests on: the latest acceptance, else the latest.
	RunID       string `json:"run_id,omitzero"`
	CandidateID string `json:"candidate_id,omitzero"`
	Entry       int64  `json:"entry,omitzero"`
	Attempt     int    `json:"attempt,omitzero"`
	// Against is what overturns an acceptance.
	Against []Objection `json:"against,omitempty"`
}

// An Objection is a later rejection of the same content, or a veto that no
// decision has taken in yet.
type Objection struct {
	RunID   string        `json:"run_id"`
	Entry   int64         `json:"entry,omitzero"` // of the rejection
	Reasons []string      `json:"reason_codes,omitempty"`
	Vetoes  []trials.Veto `json:"vetoes,omitempty"`
}

// StandingOf answers for one digest.
func StandingOf(st *state.State, digest contracts.Digest) *Standing {
	s, candidates := &Standing{Digest: digest, Answer: Unknown}, st.EditsWith(digest)
	if len(candidates) > 0 {
		s.Answer = Undecided
	}
	for _, c := range candidates {
		d, decided := c.Decision()
		accepted := decided && d.Outcome.Verdict == trials.ShadowAccepted
		if decided && (accepted && !s.Accepted || accepted == s.Accepted && d.Seq > s.Entry) {
			*s = Standing{
				Digest: digest, Accepted: accepted, Answer: string(d.Outcome.Verdict), RunID: d.Run, CandidateID: c.ID,
				Entry: d.Seq, Attempt: d.Outcome.Attempt,
			}
		}
	}
	for _, c := range candidates {
		if o, ok := objection(st, c, s.Entry); ok && s.Accepted {
			s.Against = append(s.Against, o)
		}
	}
	if len(s.Against) > 0 {
		s.Accepted, s.Answer = false, Overturned
	}
	return s
}

// objection says what one registration of the content holds against the acceptance
// in the given entry. Leaving `evolve decide` unrun hides nothing.
func objection(st *state.State, c state.Candidate, acceptance int64) (Objection, bool) {
	o := Objection{RunID: c.Run.Run}
	if c.Final() {
		o.Vetoes = st.LateVetoes(c)
		if d, _ := c.Decision(); d.Outcome.Verdict == trials.Rejected && d.Seq > acceptance {
			o.Entry, o.Reasons, o.Vetoes = d.Seq, d.Outcome.Reasons, slices.Concat(d.Outcome.Vetoes, o.Vetoes)
		}
	} else {
		a := st.Assess(c)
		o.Vetoes = a.Vetoes
		if a.Verdict == trials.Rejected {
			o.Reasons = a.Reasons
		}
	}
	return o, len(o.Reasons)+len(o.Vetoes) > 0
}
