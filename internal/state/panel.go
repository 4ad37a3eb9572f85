package state

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/blind"
)

// A TrialBallotRecord is one panellist's marks.
type TrialBallotRecord = Record[blind.Ballot, Awaited]

// Awaited names the panellists who have yet to mark. It is all that the ledger
// says of a trial until its seal opens.
type Awaited struct {
	Waiting blind.Reviewers `json:"waiting_for"`
}

// TrialBallot records a panellist's marks while the trial is still blind, so that
// they cannot be changed or left out once the arms are known.
var TrialBallot = Kind[blind.Ballot, Awaited]{
	Name: "trial-ballot", Schema: "trial-ballot",
	keys: func(r TrialBallotRecord) []string { return []string{string(r.Request.Commitment)} },
}

func judgeTrialBallot(s *State, req Request, b blind.Ballot) (Awaited, error) {
	seal, ok := TrialSeal.last(s, string(b.Commitment))
	if !ok || seal.Run != req.Run {
		return Awaited{}, ErrNoTrial(b.Commitment)
	}
	terms := seal.Request.Terms
	if terms.Panel == nil {
		return Awaited{}, blind.ErrNoPanel()
	}
	if err := terms.CheckBallot(b, terms.Panel.Cases); err != nil {
		return Awaited{}, err
	}
	for _, old := range TrialBallot.find(s, string(b.Commitment)) {
		if old.asks(b) {
			return old.again()
		} else if blind.SameReviewer(old.Request.Evaluator, b.Evaluator) {
			return Awaited{}, blind.ErrOtherMarks(b.Evaluator)
		}
	}
	if opened, ok := TrialResult.last(s, string(b.Commitment)); ok {
		return Awaited{}, fault.Refuse("trial-resolved", "%s was opened without %s in entry %d, and later marks would not be blind",
			terms.TrialID, b.Evaluator, opened.Seq).
			WithHint("a second opinion needs a new trial")
	}
	return Awaited{terms.Panel.Reviewers.Waiting(append(s.Ballots(b.Commitment), b))}, nil
}

// Ballots returns the marks that a packet's panel has recorded, oldest first.
func (s *State) Ballots(packet contracts.Digest) (ballots []blind.Ballot) {
	for _, r := range TrialBallot.find(s, string(packet)) {
		ballots = append(ballots, r.Request)
	}
	return ballots
}

// GivenUp returns the panellists without whom a packet's seal was opened.
func (s *State) GivenUp(packet contracts.Digest) blind.Reviewers {
	opened, _ := TrialResult.last(s, string(packet))
	return opened.Request.Absent
}

// Reviewers returns those whose marks a resolved trial's verdict rests on.
func (t Trial) Reviewers() blind.Reviewers {
	if t.Panel == nil {
		return blind.Reviewers{t.Result.Request.Evaluator}
	}
	var marked blind.Reviewers
	for _, vote := range t.Result.Outcome.Panel.Reviewers {
		marked = append(marked, vote.Reviewer)
	}
	return marked
}

// settled reports whether a decision may stop waiting for the trial. One that was
// opened without a panellist waits for a whole trial that was sealed after it:
// otherwise a maker could bury a veto by calling its author absent.
func (t Trial) settled(all []Trial) bool {
	whole := func(t Trial) bool { return t.Result != nil && t.Result.Outcome.Whole() }
	replaces := func(later Trial) bool {
		return whole(later) && later.Seal.Run == t.Seal.Run && later.Seal.Seq > t.Seal.Seq
	}
	return whole(t) || t.Result != nil && slices.ContainsFunc(all, replaces)
}
