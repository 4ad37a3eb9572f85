package blind

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Disclosure is what a ledger takes at resolution: the opening and the
// reviewer's marks, with no free text.
type Disclosure struct {
	SchemaVersion  int              `json:"schema_version"`
	Commitment     contracts.Digest `json:"packet_sha256"`
	Opening        Opening          `json:"opening"`
	Evaluator      contracts.Actor  `json:"evaluator"`
	OutcomeClaimed bool             `json:"outcome_trial,omitzero"` // the evaluation calls itself an outcome trial's
	Marks          []Variants[Mark] `json:"marks"`                  // in the packet's order
}

// A Mark is a Review without its free text.
type Mark struct {
	Score    *stats.Ratio `json:"score,omitzero"` // from 0 to 10; nil if the reviewer abstained
	Critical bool         `json:"critical_failure,omitzero"`
	Outcome  *Outcome     `json:"outcome,omitzero"`
}

// tooHigh is the one limit that a schema cannot put on a ratio.
func (m Mark) tooHigh() bool { return m.Score != nil && m.Score.Cmp(stats.NewRatio(10, 1)) > 0 }

// The reasons for a verdict.
const (
	ReasonCritical        = "critical-failure-veto"
	ReasonIncomplete      = "outcome-evidence-incomplete"
	ReasonFalseSignal     = "outcome-action-false" // for any of the three signals
	ReasonRegression      = "candidate-regression"
	ReasonNoImprovement   = "no-improvement"
	ReasonImprovement     = "focused-trial-improvement"
	ReasonOutcomeComplete = "outcome-evidence-complete"
	ReasonInconclusive    = "inconclusive"
)

// A Verdict is what a trial came to. Veto and Regression each reject the
// candidate that the trial is bound to.
type Verdict struct {
	Decision   trials.Verdict `json:"decision"`
	Reasons    []string       `json:"reason_codes"`
	Veto       bool           `json:"veto"`       // the candidate failed critically
	Regression bool           `json:"regression"` // it lost by more than chance explains
	stats.Vote
	P                stats.Ratio           `json:"p_value"`
	Means            Arms[stats.Ratio]     `json:"mean_scores"` // over the cases that count
	OutcomeTrial     bool                  `json:"outcome_trial"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Judge checks that d opens the pledge and comes from an independent reviewer,
// and applies the rule.
func Judge(p Pledge, d *Disclosure) (Verdict, error) {
	if d.Commitment != p.Commitment || Commit(p.Terms, d.Opening) != p.Commitment {
		return Verdict{}, fault.Refuse("commitment-mismatch", "the opening does not give the packet_sha256 that was sealed")
	}
	if len(d.Marks) != len(d.Opening.Cases) {
		return Verdict{}, fault.Refuse("incomplete-evaluation", "marks %d cases of %d", len(d.Marks), len(d.Opening.Cases))
	}
	if slices.ContainsFunc(d.Marks, func(m Variants[Mark]) bool { return m.A.tooHigh() || m.B.tooHigh() }) {
		return Verdict{}, fault.Refuse("invalid-score", "a score is above 10")
	}
	if err := CheckReviewer(d.Evaluator, p.Terms.BaselineProposer, p.Terms.CandidateProposer); err != nil {
		return Verdict{}, err
	}
	cases := d.unblind()
	v := tally(cases)
	// An evaluation can switch the outcome rules on, never off.
	v.OutcomeTrial = p.Terms.OutcomeTrial || d.OutcomeClaimed || slices.ContainsFunc(cases, judged.observed)
	v.Veto = slices.ContainsFunc(cases, judged.vetoed)
	// This stands whichever rule decides, so gaps in the outcomes cannot hide it.
	v.Regression = v.Losses > v.Wins && v.Reversed().Passes(p.Terms.Alpha.Scale(2, 1))
	v.Decision, v.Reasons = v.rule(cases, p.Terms.Alpha)
	return v, nil
}

func tally(cases []judged) (v Verdict) {
	var pairs []trials.Pair
	for _, c := range cases {
		if !c.counts() {
			v.Ties++
			continue
		}
		pair := trials.Pair{Baseline: *c.marks.Baseline.Score, Candidate: *c.marks.Candidate.Score}
		v.Cast(pair.Gain())
		pairs = append(pairs, pair)
	}
	v.P, v.Means = v.Vote.P(), Arms[stats.Ratio](trials.MeanPair(pairs))
	return v
}

// rule is the decision, first match winning.
func (v Verdict) rule(cases []judged, alpha stats.Ratio) (trials.Verdict, []string) {
	switch {
	case v.Veto:
		return trials.Rejected, []string{ReasonCritical}
	case v.OutcomeTrial && slices.ContainsFunc(cases, judged.incomplete):
		return trials.NeedsEvidence, []string{ReasonIncomplete}
	case slices.ContainsFunc(cases, func(c judged) bool { return c.marks.Candidate.Outcome.failed() }):
		return trials.NeedsEvidence, []string{ReasonFalseSignal}
	case v.Regression:
		return trials.Rejected, []string{ReasonRegression}
	case v.Wins <= v.Losses:
		return trials.Rejected, []string{ReasonNoImprovement}
	case v.P.Cmp(alpha) > 0 || v.Means.Candidate.Cmp(v.Means.Baseline) <= 0:
		return trials.NeedsEvidence, []string{ReasonInconclusive}
	case v.OutcomeTrial:
		return trials.ShadowAccepted, []string{ReasonImprovement, ReasonOutcomeComplete}
	}
	return trials.ShadowAccepted, []string{ReasonImprovement}
}

// judged is one case with its marks under their arms' names.
type judged struct {
	Assignment
	marks Arms[Mark]
}

func (d *Disclosure) unblind() []judged {
	cases := make([]judged, len(d.Marks))
	for i, a := range d.Opening.Cases {
		cases[i] = judged{a, reveal(d.Marks[i], a.Candidate)}
	}
	return cases
}

// counts reports whether the scores say anything. Two scores for one and the
// same answer differ only by the reviewer's noise.
func (c judged) counts() bool {
	return !c.Identical && c.marks.Baseline.Score != nil && c.marks.Candidate.Score != nil
}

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
