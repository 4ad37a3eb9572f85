package report

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/compare"
	"evolve/trials"
	"evolve/trials/stats"
)

// DecisionJSON is a decision for scripts. It has the stored record's keys, with
// p_value and mean_gain as numbers and the exact ratios beside them.
type DecisionJSON struct {
	trials.Decision
	P             float64         `json:"p_value"`
	PExact        stats.Ratio     `json:"p_value_exact"`
	MeanGain      float64         `json:"mean_gain"`
	MeanGainExact stats.Ratio     `json:"mean_gain_exact"`
	Interval      *stats.Interval `json:"interval"`
	Usage         trials.Usage    `json:"usage"`
	Unmet         []string        `json:"unmet_conditions,omitempty"` // of an inconclusive plan
	NextCases     int             `json:"next_plan_cases,omitzero"`   // likewise
}

// NewDecisionJSON returns the JSON form of a.
func NewDecisionJSON(a trials.Assessment) DecisionJSON {
	d := DecisionJSON{
		Decision: a.Decision, P: a.P.Float(), PExact: a.P, MeanGain: a.MeanGain.Float(), MeanGainExact: a.MeanGain,
		Interval: a.Interval, Usage: a.Usage,
	}
	if a.Plan == nil || !a.Inconclusive() {
		return d
	}
	for _, c := range conditions(a) {
		if !c.held {
			d.Unmet = append(d.Unmet, c.key)
		}
	}
	if cases, ok := a.NextCases(); ok {
		d.NextCases = cases
	}
	return d
}

// ComparisonJSON is a comparison for scripts.
type ComparisonJSON struct {
	Document  string          `json:"document"`
	Status    string          `json:"status"`
	Verdict   compare.Verdict `json:"verdict"`
	Baseline  string          `json:"baseline"`
	Candidate string          `json:"candidate"`
	stats.Vote
	P             float64         `json:"p_value"`
	PWorse        float64         `json:"p_value_worse"`
	Alpha         float64         `json:"max_false_accept"`
	BaselineMean  float64         `json:"baseline_mean"`
	CandidateMean float64         `json:"candidate_mean"`
	MeanGain      float64         `json:"mean_gain"`
	Interval      *stats.Interval `json:"interval"`
	MoreCases     int             `json:"more_cases,omitzero"`
	Regressed     []string        `json:"regressed"`
	Flaky         []string        `json:"flaky"`
	Unpaired      []string        `json:"unpaired"`
	Usage         trials.Usage    `json:"usage"`
	compare.Caveats
	Warnings         []string              `json:"warnings"`
	PerCase          []caseJSON            `json:"per_case"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

type caseJSON struct {
	Name      string          `json:"case"`
	Outcome   compare.Outcome `json:"outcome"`
	Pairs     int             `json:"pairs"`
	Baseline  *float64        `json:"baseline"`
	Candidate *float64        `json:"candidate"`
}

// NewComparisonJSON returns the JSON form of c. Its warnings start with those
// that came from reading the results.
func NewComparisonJSON(c compare.Comparison, baseline, candidate string, warnings []string) ComparisonJSON {
	j := ComparisonJSON{
		Document: Mark, Status: "COMPARED", Verdict: c.Verdict, Baseline: baseline, Candidate: candidate, Vote: c.Vote,
		P: c.P.Float(), PWorse: c.PWorse.Float(), Alpha: c.Alpha.Float(),
		BaselineMean: c.Mean.Baseline.Float(), CandidateMean: c.Mean.Candidate.Float(), MeanGain: c.Mean.Gain().Float(),
		Interval: c.Interval, MoreCases: c.MoreCases(), Regressed: c.Named(compare.Loss), Flaky: c.Flaky(),
		Unpaired: c.Named(compare.BaselineOnly, compare.CandidateOnly, compare.Unscored, compare.Changed),
		Usage:    c.Usage, Caveats: c.Caveats, Warnings: slices.Clone(warnings),
	}
	for _, caveat := range caveats(c) {
		j.Warnings = append(j.Warnings, caveat.text.String())
	}
	for _, one := range c.PerCase {
		row := caseJSON{Name: one.Name, Outcome: one.Outcome, Pairs: len(one.Pairs)}
		if row.Pairs > 0 {
			row.Baseline, row.Candidate = new(one.Mean.Baseline.Float()), new(one.Mean.Candidate.Float())
		}
		j.PerCase = append(j.PerCase, row)
	}
	return j
}
