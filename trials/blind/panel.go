package blind

import (
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// MaxPanel is the most reviewers that a panel may have. The schemas state it too.
const MaxPanel = 15

// A Panel is the reviewers who must all mark a trial before its seal opens.
type Panel struct {
	Reviewers Reviewers `json:"reviewers"`
	// Cases lets a ledger refuse a ballot of the wrong length, which nothing could replace.
	Cases int `json:"cases"`
}

// Reviewers are the members of a panel.
type Reviewers []contracts.Actor

func (r Reviewers) String() string {
	names := make([]string, len(r))
	for i, reviewer := range r {
		names[i] = reviewer.String()
	}
	return strings.Join(names, ", ")
}

// SameReviewer reports whether a and b differ only in letter case.
func SameReviewer(a, b contracts.Actor) bool { return strings.EqualFold(a.String(), b.String()) }

func (r Reviewers) has(actor contracts.Actor) bool {
	return slices.ContainsFunc(r, func(member contracts.Actor) bool { return SameReviewer(member, actor) })
}

// Check refuses a panel that is too small or too large, that names someone
// twice, or that has a member who is not independent of the proposers.
func (r Reviewers) Check(proposers ...contracts.Actor) error {
	if len(r) < 2 || len(r) > MaxPanel {
		return fault.Refuse("invalid-panel", "a panel has 2 to %d reviewers, and this has %d", MaxPanel, len(r)).
			WithHint("a trial with one reviewer needs no panel")
	}
	for i, reviewer := range r {
		if r[:i].has(reviewer) {
			return fault.Refuse("invalid-panel", "the panel names %s twice", reviewer)
		}
		if err := CheckReviewer(reviewer, proposers...); err != nil {
			return err
		}
	}
	return nil
}

// Admit refuses an actor who is not a member.
func (r Reviewers) Admit(actor contracts.Actor) error {
	if !r.has(actor) {
		return fault.Refuse("not-on-panel", "%s is not on this trial's panel, which is %s", actor, r)
	}
	return nil
}

// Waiting returns the members who have no ballot among those given.
func (r Reviewers) Waiting(ballots []Ballot) Reviewers {
	return slices.DeleteFunc(slices.Clone(r), func(member contracts.Actor) bool { return indexOfBallot(ballots, member) >= 0 })
}

func indexOfBallot(ballots []Ballot, reviewer contracts.Actor) int {
	return slices.IndexFunc(ballots, func(b Ballot) bool { return SameReviewer(b.Evaluator, reviewer) })
}

// CheckAbsent refuses to give up on a stranger, or on a member whose marks are in.
func (r Reviewers) CheckAbsent(absent Reviewers, ballots []Ballot) error {
	for _, actor := range absent {
		if err := r.Admit(actor); err != nil {
			return err
		}
		if indexOfBallot(ballots, actor) >= 0 {
			return fault.Refuse("not-absent", "%s has marked this trial, and marks cannot be left out", actor)
		}
	}
	return nil
}

// ErrWaiting is the code of the refusal to open a seal while a panellist has yet to mark.
const ErrWaiting = "panel-waiting"

// seat returns the ballots in the panel's order, once every member has marked
// or is declared absent.
func (r Reviewers) seat(ballots []Ballot, absent Reviewers) ([]Ballot, error) {
	if err := r.CheckAbsent(absent, ballots); err != nil {
		return nil, err
	}
	if waiting := slices.DeleteFunc(r.Waiting(ballots), absent.has); len(waiting) > 0 {
		return nil, fault.Refuse(ErrWaiting, "the seal stays closed until the whole panel has marked, and it waits for %s", waiting)
	}
	var seated []Ballot
	for _, member := range r {
		if i := indexOfBallot(ballots, member); i >= 0 {
			seated = append(seated, ballots[i])
		}
	}
	return seated, nil
}

// ErrNoPanel is the refusal of what only a panel's trial takes.
func ErrNoPanel() *fault.Error {
	return fault.Refuse("no-panel", "this trial was sealed without a panel, so it takes the evaluation of one reviewer").
		WithHint("to count several, seal a new trial that names them as its panel")
}
