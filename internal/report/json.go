package report

import (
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
