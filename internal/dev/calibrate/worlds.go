// Package calibrate measures how often the decision rule accepts a change, in
// worlds where the truth is known. It holds no copy of the rule: every draw goes
// through trials.NewPlan, trials.Progress and trials.Decide.
package calibrate

import (
	"math"
	"math/rand/v2"

	"evolve/trials"
	"evolve/trials/stats"
)

// A World is a truth about a change.
type World struct {
	Name  string
	Helps bool // whether the change deserves to be accepted
	real  bool // its scores are fractions from real runs, not passes and fails
	// draw picks the cases behind a plan's tests.
	draw func(rng *rand.Rand, plan trials.Plan) suite
}

// A suite starts one attempt on its cases.
type suite func() runner

// A runner runs a case on both arms.
type runner func(trials.Owed) trials.Pair

// Synthetic returns the worlds in which each run passes or fails at random.
func Synthetic() []World {
	return []World{
		{Name: "placebo", draw: change{}.draw},
		{Name: "overfit", draw: change{targeted: 0.8}.draw},
		{Name: "harmful", draw: change{targeted: 0.8, fresh: 0.8, breaks: true}.draw},
		{Name: "modest", Helps: true, draw: change{targeted: 0.5, fresh: 0.5}.draw},
		{Name: "good", Helps: true, draw: change{targeted: 0.8, fresh: 0.8}.draw},
	}
}

// A change cures a share of the failures on targeted and on fresh cases, and may
// break one preservation case.
type change struct {
	targeted, fresh float64
	breaks          bool
}

// brokenRate is how often a broken preservation case still passes.
const brokenRate = 0.3

func (c change) draw(rng *rand.Rand, plan trials.Plan) suite {
	rates := map[string][2]float64{}
	for _, t := range plan.Tests {
		var before, cured float64
		switch t.Kind {
		case trials.Targeted:
			before, cured = beta(rng, 1.2, 2.4), c.targeted
		case trials.Confirmation:
			before, cured = beta(rng, 1.2, 1.8), c.fresh
		case trials.Preservation:
			before = beta(rng, 30, 1)
		}
		after := before + cured*(1-before)
		if c.breaks && t.ID == plan.Preservation[0] {
			after = brokenRate
		}
		rates[t.ID] = [2]float64{before, after}
	}
	pass := stats.NewRatio(1, 1)
	score := func(rate float64) stats.Ratio {
		if rng.Float64() < rate {
			return pass
		}
		return stats.Ratio{}
	}
	return func() runner {
		return func(o trials.Owed) trials.Pair {
			return trials.Pair{Baseline: score(rates[o.TestID][0]), Candidate: score(rates[o.TestID][1])}
		}
	}
}

// beta draws from Beta(a, b) by rejection. Both a and b must be at least 1.
func beta(rng *rand.Rand, a, b float64) float64 {
	for {
		if x := rng.Float64(); rng.Float64() < math.Pow(x, a-1)*math.Pow(1-x, b-1) {
			return x
		}
	}
}
