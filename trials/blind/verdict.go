package blind

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/stats"
)

// The reasons for a verdict.
const (
	ReasonCritical        = "critical-failure-veto"
	ReasonAbsent          = "panel-incomplete"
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
	Panel            *PanelVerdict         `json:"panel,omitzero"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Whole reports whether everyone who was to mark the trial did.
func (v Verdict) Whole() bool { return v.Panel == nil || len(v.Panel.Absent) == 0 }

// Judge checks that d opens the pledge and that the marks come from independent
// reviewers, and applies the rule. A panel's ballots are given apart from d.
func Judge(p Pledge, d *Disclosure, panel ...Ballot) (Verdict, error) {
	// This comes first, so that the refusal of an early opening does not say whether it was right.
	ballots, err := p.Terms.ballots(d, panel)
	if err != nil {
		return Verdict{}, err
	}
	if d.Commitment != p.Commitment || Commit(p.Terms, d.Opening) != p.Commitment {
		return Verdict{}, fault.Refuse("commitment-mismatch", "the opening does not give the packet_sha256 that was sealed")
	}
	v := Verdict{OutcomeTrial: p.Terms.OutcomeTrial}
	for _, b := range ballots {
		if err := p.Terms.CheckBallot(b, len(d.Opening.Cases)); err != nil {
			return Verdict{}, err
		}
		v.OutcomeTrial = v.OutcomeTrial || b.OutcomeClaimed // an evaluation can switch the outcome rules on, never off
	}
	cases := d.Opening.unblind(ballots...)
	v.Vote, v.Means = tally(cases)
	v.P = v.Vote.P()
	v.OutcomeTrial = v.OutcomeTrial || anyMark(cases, judged.observed)
	v.Veto = anyMark(cases, judged.vetoed)
	// This stands whichever rule decides, so gaps in the outcomes or the panel cannot hide it.
	v.Regression = v.Losses > v.Wins && v.Reversed().Passes(p.Terms.Alpha.Scale(2, 1))
	if p.Terms.Panel != nil {
		v.Panel = p.Terms.Panel.verdict(d.Opening, ballots)
	}
	v.Decision, v.Reasons = v.rule(cases, p.Terms.Alpha)
	return v, nil
}

// ballots returns those that the verdict rests on.
func (t Terms) ballots(d *Disclosure, panel []Ballot) ([]Ballot, error) {
	switch {
	case t.Panel == nil && len(panel)+len(d.Absent) > 0:
		return nil, ErrNoPanel()
	case t.Panel == nil:
		return []Ballot{d.Ballot}, nil
	case d.Evaluator != contracts.Actor{} || d.Marks != nil || d.OutcomeClaimed:
		return nil, fault.Refuse("schema-keys", "a panel's marks are recorded one reviewer at a time, and its result holds only the opening")
	}
	return t.Panel.Reviewers.seat(panel, d.Absent)
}

func anyMark(cases [][]judged, holds func(judged) bool) bool {
	return slices.ContainsFunc(cases, func(reviews []judged) bool { return slices.ContainsFunc(reviews, holds) })
}

// tally gives each case one vote, however many reviewed it.
func tally(cases [][]judged) (vote stats.Vote, means Arms[stats.Ratio]) {
	var caseMeans []trials.Pair
	for _, reviews := range cases {
		lead, scores := combine(reviews)
		vote.Cast(stats.NewRatio(int64(lead), 1))
		if len(scores) > 0 {
			caseMeans = append(caseMeans, trials.MeanPair(scores))
		}
	}
	return vote, Arms[stats.Ratio](trials.MeanPair(caseMeans))
}

// combine returns how many more of a case's reviewers prefer the candidate than
// the baseline, and their scores. Counting heads keeps a reviewer who uses the
// whole scale from outweighing those who do not.
func combine(reviews []judged) (lead int, scores []trials.Pair) {
	for _, c := range reviews {
		if c.counts() {
			lead += c.preference()
			scores = append(scores, trials.Pair{Baseline: *c.marks.Baseline.Score, Candidate: *c.marks.Candidate.Score})
		}
	}
	return lead, scores
}

// rule is the decision, first match winning.
func (v Verdict) rule(cases [][]judged, alpha stats.Ratio) (trials.Verdict, []string) {
	switch {
	case v.Veto:
		return trials.Rejected, []string{ReasonCritical}
	case !v.Whole():
		return trials.NeedsEvidence, []string{ReasonAbsent}
	case v.OutcomeTrial && anyMark(cases, judged.incomplete):
		return trials.NeedsEvidence, []string{ReasonIncomplete}
	case anyMark(cases, judged.foundFalse):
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
