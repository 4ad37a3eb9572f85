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

// A Finding is what the results show, whoever made them.
type Finding string

// The findings.
const (
	Worse   Finding = "WORSE"
	NoWorse Finding = "NO_WORSE"
	Better  Finding = "BETTER"
	NoGain  Finding = "NO_GAIN" // more runs are unlikely to pay, but they still count
	Open    Finding = "OPEN"
)

// Good reports whether the finding meets its plan's goal.
func (f Finding) Good() bool { return f == Better || f == NoWorse }

// Final reports whether no further result can change the finding.
func (f Finding) Final() bool { return f.Good() || f == Worse }

// The reason codes of a rejection.
const (
	AttributableRegression = "attributable-regression"
	PreservationRegression = "preservation-regression"
	CaseBroken             = "case-broken"
	FoundWorse             = "found-worse"
	TrialCriticalVeto      = "trial-critical-veto"
	TrialRegression        = "trial-regression"
	LabVeto                = "lab-veto"
	NoImprovement          = "no-attributable-improvement"
)

// The reason codes of a decision that needs evidence.
const (
	PlanIncomplete      = "verification-plan-incomplete"
	ResultsIncomplete   = "paired-verification-incomplete"
	RegressionSuspected = "regression-suspected"
	TrialUnresolved     = "trial-unresolved"
	Inconclusive        = "inconclusive"
	NoGainFound         = "no-gain"
	ReviewNeeded        = "independent-review-needed"
	PatternNeeded       = "eligible-pattern-needed"
)

// EvidenceAccepted is the reason code of an acceptance.
const EvidenceAccepted = "paired-evidence-accepted"

// A Veto rejects a candidate whatever else the results say.
type Veto struct {
	Reason  string `json:"reason"`
	Subject string `json:"subject"` // the case, blind trial or lab rule
}

// FromOutside reports whether the veto is a blind trial's or the lab's, and not the plan's own.
func (v Veto) FromOutside() bool {
	return v.Reason == TrialCriticalVeto || v.Reason == TrialRegression || v.Reason == LabVeto
}

// VetoReasons returns the reason codes of the vetoes, in order and once each.
func VetoReasons(vetoes []Veto) (reasons []string) {
	for _, veto := range vetoes {
		reasons = append(reasons, veto.Reason)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

// Outside is what bears on a decision besides the plan's own results.
type Outside struct {
	Vetoes           []Veto   // from blind trials and lab records
	UnresolvedTrials []string // bound to the candidate, sealed and not yet resolved
}

// A Decision is the record that the ledger keeps.
type Decision struct {
	CandidateID string `json:"candidate_id"`
	// Basis is nil under rules 1, and without a plan.
	Basis            *Found                `json:",embed"`
	Verdict          Verdict               `json:"decision"`
	Reasons          []string              `json:"reason_codes"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
	PlanID           string                `json:"plan_id,omitzero"`
	Attempt          int                   `json:"attempt"` // 0 without a READY plan
	stats.Vote                             // of the cases, by the sign of their mean gain
	P                stats.Ratio           `json:"p_value"`
	Targeted         stats.Vote            `json:"targeted"`     // of a fixed plan
	Confirmation     stats.Vote            `json:"confirmation"` // likewise
	MeanGain         stats.Ratio           `json:"mean_gain"`
	Vetoes           []Veto                `json:"vetoes"`
	PairsOwed        int                   `json:"pairs_owed"`
	Provenance       Provenance            `json:"provenance,omitzero"` // empty without results
}

// Final reports whether the candidate can take no more evidence.
func (d Decision) Final() bool { return d.Verdict == Rejected || d.Verdict == ShadowAccepted }

// Because reports whether the decision has this reason code.
func (d Decision) Because(reason string) bool { return slices.Contains(d.Reasons, reason) }

// Found is a finding and what it rests on.
type Found struct {
	Finding  Finding  `json:"finding,omitzero"`
	Goal     Goal     `json:"goal,omitzero"`
	Scope    Scope    `json:"scope,omitzero"`
	Evidence float64  `json:"evidence"` // for the goal; chance alone reaches n at most once in n tests
	Bar      float64  `json:"bar"`      // what the evidence must reach
	Runs     int      `json:"runs"`     // of one case on one arm
	Broken   []string `json:"broken"`
	Lost     Lost     `json:"lost"`
}
