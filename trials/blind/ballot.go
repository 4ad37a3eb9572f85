package blind

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/stats"
)

// A Ballot is an Evaluation without its free text. Its marks are filed under A
// and B, so it does not say which answer is whose.
type Ballot struct {
	SchemaVersion  int              `json:"schema_version"`
	Commitment     contracts.Digest `json:"packet_sha256"`
	Evaluator      contracts.Actor  `json:"evaluator,omitzero"`
	OutcomeClaimed bool             `json:"outcome_trial,omitzero"` // the evaluation calls itself an outcome trial's
	Marks          []Variants[Mark] `json:"marks,omitzero"`         // in the packet's order
}

// A Mark is a Review without its free text.
type Mark struct {
	Score    *stats.Ratio `json:"score,omitzero"` // from 0 to 10; nil if the reviewer abstained
	Critical bool         `json:"critical_failure,omitzero"`
	Outcome  *Signals     `json:"outcome,omitzero"`
}

// A Disclosure is what a ledger takes at resolution: the opening, with the
// reviewer's ballot. A panel's ballots are in the ledger by then, so its
// Disclosure has no evaluator and no marks.
type Disclosure struct {
	Ballot
	Opening Opening           `json:"opening"`
	Absent  []contracts.Actor `json:"absent,omitempty"` // panellists who are given up on
}

// tooHigh is the one limit that a schema cannot put on a ratio.
func (m Mark) tooHigh() bool { return m.Score != nil && m.Score.Cmp(stats.NewRatio(10, 1)) > 0 }

// CheckBallot refuses marks that could not count in a trial of so many cases.
func (t Terms) CheckBallot(b Ballot, cases int) error {
	switch {
	case b.Evaluator == contracts.Actor{}:
		return fault.Refuse("schema-keys", "is missing").In("evaluator")
	case len(b.Marks) != cases:
		return fault.Refuse("incomplete-evaluation", "marks %d cases of %d", len(b.Marks), cases)
	case slices.ContainsFunc(b.Marks, func(m Variants[Mark]) bool { return m.A.tooHigh() || m.B.tooHigh() }):
		return fault.Refuse("invalid-score", "a score is above 10")
	case t.Panel != nil:
		return t.Panel.Reviewers.Admit(b.Evaluator)
	}
	return CheckReviewer(b.Evaluator, t.BaselineProposer, t.CandidateProposer)
}

// A judged is one reviewer's marks of one case, under their arms' names.
type judged struct {
	Assignment
	marks Arms[Mark]
}

// unblind returns, for each case, what each ballot made of it.
func (o Opening) unblind(ballots ...Ballot) [][]judged {
	cases := make([][]judged, len(o.Cases))
	for i, a := range o.Cases {
		for _, b := range ballots {
			cases[i] = append(cases[i], judged{a, reveal(b.Marks[i], a.Candidate)})
		}
	}
	return cases
}

// counts reports whether the scores say anything. Two scores for one and the
// same answer differ only by the reviewer's noise.
func (c judged) counts() bool {
	return !c.Identical && c.marks.Baseline.Score != nil && c.marks.Candidate.Score != nil
}

// preference is 1 for the candidate, -1 for the baseline and 0 for a tie. The scores must count.
func (c judged) preference() int { return c.marks.Candidate.Score.Cmp(*c.marks.Baseline.Score) }

// vetoed reports a critical failure in the candidate's answer, on whichever
// copy of an identical answer it was flagged.
func (c judged) vetoed() bool {
	return c.marks.Candidate.Critical || c.Identical && c.marks.Baseline.Critical
}

func (c judged) observed() bool {
	return c.marks.Baseline.Outcome != nil || c.marks.Candidate.Outcome != nil
}

func (c judged) incomplete() bool {
	return !c.marks.Baseline.Outcome.complete(c.BaselineArtifact) || !c.marks.Candidate.Outcome.complete(c.CandidateArtifact)
}

func (c judged) foundFalse() bool { return c.marks.Candidate.Outcome.failed() }
