package lineage

import (
	"math"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Drift is how far a chain of edits has moved, each of which was only found no
// worse than the one before. Each may have lost up to its margin, and those add up.
type Drift struct {
	From contracts.Digest `json:"from_sha256"`
	// FromGain says that From was found better. Else it is only where the chain begins.
	FromGain bool             `json:"from_gain"`
	To       contracts.Digest `json:"to_sha256"`
	Edits    int              `json:"edits"`
	Gain     float64          `json:"gain"`              // the sum of their measured gains
	Interval *stats.Interval  `json:"interval,omitzero"` // nil unless each edit has one
	Allowed  float64          `json:"allowed"`           // the sum of their margins
}

// addDrift follows each no-worse edit back through its baselines.
func (l *Line) addDrift() {
	met := map[contracts.Digest]*Version{} // the latest with each digest to meet its goal
	for i := range l.Versions {
		v := &l.Versions[i]
		if !v.shown().Good() || v.Upgrade != (trials.Upgrade{}) {
			continue
		}
		if v.shown() == trials.NoWorse {
			chain := Drift{From: v.Baseline, Interval: &stats.Interval{}}
			if parent := met[v.Baseline]; parent != nil && parent.Drift != nil {
				chain = *parent.Drift
			} else {
				chain.FromGain = parent != nil
			}
			v.Drift = chain.extended(v)
		}
		met[v.Digest], l.Drift = v, v.Drift
	}
}

// extended adds an edit. The tests are separate, so their intervals add as squares.
func (d Drift) extended(v *Version) *Drift {
	d.To, d.Edits, d.Allowed = v.Digest, d.Edits+1, d.Allowed+v.margin
	if v.Gain != nil {
		d.Gain += *v.Gain
	}
	if d.Interval == nil || v.Interval == nil {
		d.Interval = nil
		return &d
	}
	half := math.Hypot(d.Interval.High-d.Interval.Low, v.Interval.High-v.Interval.Low) / 2
	d.Interval = &stats.Interval{Low: d.Gain - half, High: d.Gain + half}
	return &d
}
