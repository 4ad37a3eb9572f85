package report

import (
	"evolve/trials"
	"evolve/trials/stats"
)

// DecisionJSON is a decision for scripts. It has the stored record's keys, with
// p_value and mean_gain as numbers and the exact ratios beside them.
type DecisionJSON struct {
	trials.Found
	trials.Decision
	PairsOwed     int             `json:"pairs_owed"` // in a sequential test, of its next batch
	RunsToGo      int             `json:"runs_to_go,omitzero"`
	P             float64         `json:"p_value"`
	PExact        stats.Ratio     `json:"p_value_exact"`
	MeanGain      float64         `json:"mean_gain"`
	MeanGainExact stats.Ratio     `json:"mean_gain_exact"`
	Interval      *stats.Interval `json:"interval"`
	Usage         trials.Usage    `json:"usage"`
	Unmet         []string        `json:"unmet_conditions,omitempty"` // of an open test or an inconclusive plan
	NextCases     int             `json:"next_plan_cases,omitzero"`   // after an inconclusive plan
}

// NewDecisionJSON returns the JSON form of a.
func NewDecisionJSON(a trials.Assessment) DecisionJSON {
	d := DecisionJSON{
		Found: a.Found, Decision: a.Decision, PairsOwed: max(a.PairsOwed, len(a.Owed)), RunsToGo: a.RunsToGo,
		P: a.P.Float(), PExact: a.P, MeanGain: a.MeanGain.Float(), MeanGainExact: a.MeanGain, Interval: a.Interval, Usage: a.Usage,
	}
	if a.Basis != nil {
		d.Found = *a.Basis
	}
	if a.Because(trials.Inconclusive) {
		d.NextCases = a.NextCases
	} else if !a.Plan.Sequential || a.Verdict != trials.NeedsEvidence {
		return d
	}
	for _, c := range a.Conditions {
		if !c.Holds {
			d.Unmet = append(d.Unmet, c.Key)
		}
	}
	return d
}
