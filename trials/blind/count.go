package blind

import (
	"bytes"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
)

// A Count gathers a trial's marks, and then gives its result.
type Count struct {
	packet  Packet
	sealed  Sealed
	opening Opening
	ballots []Ballot
	reviews [][]CaseReview // the words behind each ballot; nil for one that came from a ledger
}

// NewCount refuses two files that are not the untouched halves of one sealing.
func NewCount(p *Packet, s *Sealed) (*Count, error) {
	opening, err := s.open(p)
	if err != nil {
		return nil, err
	}
	return &Count{packet: *p, sealed: *s, opening: opening}, nil
}

// Pledge returns the terms and the commitment.
func (c *Count) Pledge() Pledge { return c.sealed.Pledge() }

// Ballots returns those that have been counted.
func (c *Count) Ballots() []Ballot { return slices.Clip(c.ballots) }

// Add counts an evaluation, or refuses it.
func (c *Count) Add(e *Evaluation) error {
	reviews, err := e.reviews(&c.packet)
	if err != nil {
		return err
	}
	b := Ballot{SchemaVersion: schemas.Version, Commitment: e.Commitment, Evaluator: e.Evaluator, OutcomeClaimed: e.OutcomeTrial}
	for _, r := range reviews {
		b.Marks = append(b.Marks, Variants[Mark]{r.A.mark(), r.B.mark()})
	}
	return c.add(b, reviews)
}

// AddRecorded counts a ballot that a ledger holds.
func (c *Count) AddRecorded(b Ballot) error { return c.add(b, nil) }

func (c *Count) add(b Ballot, reviews []CaseReview) error {
	if err := c.sealed.CheckBallot(b, len(c.packet.Cases)); err != nil {
		return err
	}
	switch earlier := indexOfBallot(c.ballots, b.Evaluator); {
	case earlier >= 0 && bytes.Equal(schemas.Canonical(b), schemas.Canonical(c.ballots[earlier])):
		return nil
	case c.sealed.Panel == nil && len(c.ballots) > 0:
		return ErrNoPanel()
	case earlier >= 0:
		return ErrOtherMarks(b.Evaluator)
	}
	c.ballots, c.reviews = append(c.ballots, b), append(c.reviews, reviews)
	return nil
}

// ErrOtherMarks is the refusal of a panellist's second, different set of marks.
func ErrOtherMarks(reviewer contracts.Actor) *fault.Error {
	return fault.Refuse("duplicate-marks", "%s has given other marks for this packet, and a panellist marks once", reviewer)
}

// Resolve opens the trial and judges it. If the trial is bound, the Resolution means
// nothing until its ledger has taken the Disclosure, and must not be shown.
func (c *Count) Resolve(absent Reviewers) (*Resolution, *Disclosure, error) {
	d := &Disclosure{Ballot: Ballot{SchemaVersion: schemas.Version, Commitment: c.packet.Commitment}, Opening: c.opening, Absent: absent}
	panel := c.ballots
	if c.sealed.Panel == nil && len(c.ballots) > 0 {
		d.Ballot, panel = c.ballots[0], nil
	}
	v, err := Judge(c.Pledge(), d, panel...)
	if err != nil {
		return nil, nil, err
	}
	if v.Panel != nil {
		d.Absent = v.Panel.Absent // one spelling, so that a repeated request is the same request
	}
	return c.result(v, d.Evaluator), d, nil
}
