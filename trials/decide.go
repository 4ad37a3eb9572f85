package trials

import (
	"slices"

	"evolve/contracts"
	"evolve/trials/stats"
)

// A Verdict is the outcome of a decision. None of them permits a release.
type Verdict string

// The verdicts.
const (
	NeedsEvidence  Verdict = "NEEDS_EVIDENCE"
	Rejected       Verdict = "REJECTED"
	ShadowAccepted Verdict = "SHADOW_ACCEPTED"
)

// The reason codes of a decision, in the order in which the rule tries them.
const (
	PlanIncomplete         = "verification-plan-incomplete"
	AttributableRegression = "attributable-regression"
	PreservationRegression = "preservation-regression"
	TrialCriticalVeto      = "trial-critical-veto"
	TrialRegression        = "trial-regression"
	LabVeto                = "lab-veto"
	ResultsIncomplete      = "paired-verification-incomplete"
	RegressionSuspected    = "regression-suspected"
	TrialUnresolved        = "trial-unresolved"
	NoImprovement          = "no-attributable-improvement"
	EvidenceAccepted       = "paired-evidence-accepted"
	Inconclusive           = "inconclusive"
)

// A Veto rejects a candidate whatever the vote says.
type Veto struct {
	Reason  string `json:"reason"`
	Subject string `json:"subject"` // the test, trial or lab rule
}

// Outside is what bears on a decision besides the plan's own results.
type Outside struct {
	Vetoes           []Veto   // from blind trials and lab records
	UnresolvedTrials []string // bound to the candidate, sealed and not yet resolved
}

// The provenance of a decision's results.
const (
	Checked  = "checked"  // every row had a date and a skill digest, and they fit
	Asserted = "asserted" // some rest on the reviewer's word
)

// A Decision is the record that the ledger keeps. Every figure in it is exact.
type Decision struct {
	CandidateID      string                `json:"candidate_id"`
	Verdict          Verdict               `json:"decision"`
	Reasons          []string              `json:"reason_codes"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
	PlanID           string                `json:"plan_id,omitzero"`
	Attempt          int                   `json:"attempt"` // 0 without a READY plan
	stats.Vote
	P            stats.Ratio `json:"p_value"`
	Targeted     stats.Vote  `json:"targeted"`
	Confirmation stats.Vote  `json:"confirmation"`
	MeanGain     stats.Ratio `json:"mean_gain"`
	Vetoes       []Veto      `json:"vetoes"`
	PairsOwed    int         `json:"pairs_owed"`
	Provenance   string      `json:"provenance,omitzero"` // empty without results
}

// Final reports whether the candidate can take no more evidence.
func (d Decision) Final() bool { return d.Verdict == Rejected || d.Verdict == ShadowAccepted }

// Inconclusive reports whether the plan is spent without an answer.
func (d Decision) Inconclusive() bool { return slices.Contains(d.Reasons, Inconclusive) }

// An Assessment is a Decision with what it takes to explain it.
type Assessment struct {
	Decision
	Plan             *Plan // nil without a READY plan
	Cases            []CaseResult
	Owed             []Owed
	UnresolvedTrials []string
	Conditions       Conditions
	Interval         *stats.Interval // of MeanGain; nil with fewer than two cases
	Usage            Usage
}

// A CaseResult is one planned case so far.
type CaseResult struct {
	Test
	Mean      Pair             // over the planned pairs
	Pairs     map[Phase][]Pair // the planned pairs
	Extra     []Pair           // run only to see whether a fall reproduces
	Suspected bool
}

// Conditions are the four that acceptance needs.
type Conditions struct {
	Vote         bool // p over all votes is within the plan's VoteBar
	Confirmation bool // p over the confirmation votes is within its ConfirmationBar
	Targeted     bool // more targeted wins than losses
	Gain         bool // the mean gain over all planned cases is positive
}

// Decide applies the decision rule. progress is nil without a READY plan.
func Decide(candidateID string, progress *Progress, outside Outside) Assessment {
	a := Assessment{UnresolvedTrials: outside.UnresolvedTrials}
	a.CandidateID, a.Vetoes = candidateID, outside.Vetoes
	if progress != nil {
		a.count(progress)
	}
	a.P = a.Vote.P()
	a.Verdict, a.Reasons = a.judge()
	return a
}

// judge is the rule itself. The first match wins.
func (a *Assessment) judge() (Verdict, []string) {
	if a.Plan == nil {
		return NeedsEvidence, []string{PlanIncomplete}
	}
	var reasons []string
	for _, veto := range a.Vetoes {
		reasons = append(reasons, veto.Reason)
	}
	if slices.Sort(reasons); len(reasons) > 0 {
		return Rejected, slices.Compact(reasons)
	}
	if slices.ContainsFunc(a.Owed, func(o Owed) bool { return o.Why != WhySuspected }) {
		reasons = append(reasons, ResultsIncomplete)
	}
	if slices.ContainsFunc(a.Cases, func(c CaseResult) bool { return c.Suspected }) {
		reasons = append(reasons, RegressionSuspected)
	}
	if len(a.UnresolvedTrials) > 0 {
		reasons = append(reasons, TrialUnresolved)
	}
	switch {
	case len(reasons) > 0:
		return NeedsEvidence, reasons
	case a.Wins <= a.Losses:
		return Rejected, []string{NoImprovement}
	case a.Conditions == Conditions{true, true, true, true}:
		return ShadowAccepted, []string{EvidenceAccepted}
	}
	return NeedsEvidence, []string{Inconclusive}
}

// count casts one vote for each targeted and confirmation case that has a pair.
func (a *Assessment) count(p *Progress) {
	a.Plan, a.PlanID, a.Attempt = &p.Plan, p.Plan.ID, p.Plan.Attempt
	a.Vetoes, a.Owed, a.Usage = slices.Concat(p.vetoes, a.Vetoes), p.Owed(), p.usage
	a.PairsOwed = len(a.Owed)
	var gains []stats.Ratio
	for _, c := range p.cases {
		pairs := c.voting()
		result := CaseResult{c.Test, MeanPair(pairs), map[Phase][]Pair{}, closedPairs(c.extra), c.suspected}
		for phase, slots := range c.planned {
			result.Pairs[phase] = closedPairs(slots)
		}
		if a.Cases = append(a.Cases, result); len(pairs) == 0 {
			continue
		}
		gain := result.Mean.Gain()
		gains = append(gains, gain)
		switch c.Kind {
		case Targeted:
			a.Cast(gain)
			a.Targeted.Cast(gain)
		case Confirmation:
			a.Cast(gain)
			a.Confirmation.Cast(gain)
		}
	}
	a.MeanGain = stats.Mean(gains)
	if interval, ok := stats.MeanInterval(gains); ok {
		a.Interval = &interval
	}
	if p.asserted {
		a.Provenance = Asserted
	} else if len(gains) > 0 {
		a.Provenance = Checked
	}
	a.Conditions = Conditions{
		Vote:         a.Passes(p.Plan.VoteBar()),
		Confirmation: a.Confirmation.Passes(p.Plan.ConfirmationBar()),
		Targeted:     a.Targeted.Wins > a.Targeted.Losses,
		Gain:         a.MeanGain.Sign() > 0,
	}
}

// NextCases estimates how many targeted cases, and as many confirmation cases,
// the plan after an inconclusive one needs. ok is false if no plan of a sensible
// size is likely to pass.
func (a Assessment) NextCases() (cases int, ok bool) {
	next := *a.Plan
	next.Attempt++
	all, okAll := a.CasesToSettle(next.VoteBar())
	confirmation, okConfirmation := a.CasesToSettle(next.ConfirmationBar())
	return max((all+1)/2, confirmation, next.FewestCases(), next.Cases), okAll && okConfirmation
}
