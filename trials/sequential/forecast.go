package sequential

import (
	"math"
	"sort"

	"evolve/trials"
)

// PassFailNoise is the noise of a case that passes or fails like a coin. Nothing
// is noisier, so it is what to assume of cases that have never been run.
const PassFailNoise = 0.5

// An Outlook is what a test is likely to cost, and what it can show. Its figures
// are estimates for people, and must not be stored.
type Outlook struct {
	Budget     int        `json:"budget"`      // runs, besides reruns
	FewestRuns int        `json:"fewest_runs"` // to a good finding, if every pair is a whole win
	Scenarios  []Scenario `json:"scenarios"`   // by rising gain; the goal no-worse has one, with no gain
	// SmallestGain is the true gain on every case that has an even chance of a good
	// finding within the budget. Below 0, an unchanged skill has a better chance than that.
	SmallestGain float64 `json:"smallest_gain"`
}

// A Scenario is the likely cost of a good finding, if every case truly gains so much.
type Scenario struct {
	Gain float64 `json:"gain"`
	Runs int     `json:"runs"` // 0 if the test is more likely to end without it
}

// Fits reports whether a good finding is likely within so many runs.
func (s Scenario) Fits(runs int) bool { return s.Runs > 0 && s.Runs <= runs }

// Forecast estimates a test's course before any run. noise is the standard
// deviation of one run's score about its case's mean.
// It looks as far as the plan's budget, or maxRuns if that is more.
func Forecast(terms Terms, noise float64, maxRuns int) Outlook {
	runs := max(maxRuns, terms.Budget())
	o := Outlook{Budget: terms.Budget(), FewestRuns: terms.likelyRuns(1, 0, runs)}
	gains := []float64{0.1, 0.25, 0.5}
	if terms.Goal == trials.GoalNoWorse {
		gains = []float64{0}
	}
	for _, gain := range gains {
		o.Scenarios = append(o.Scenarios, Scenario{gain, terms.likelyRuns(gain, noise, runs)})
	}
	points := sort.Search(200, func(n int) bool { return terms.likelyRuns(float64(n-100)/100, noise, runs) > 0 })
	o.SmallestGain = float64(points-100) / 100
	return o
}

// likelyRuns returns the runs to a good finding, or 0 if they exceed most.
func (t Terms) likelyRuns(gain, noise float64, most int) int {
	gains, bar, margin := likelyGains(gain, noise), t.Bar().Float(), t.Margin.Float()
	pairs := pairsToReach(bar, gains, func(g float64) float64 { return g + margin })
	if t.Goal != trials.GoalNoWorse {
		pairs = max(pairs,
			pairsToReach(bar, gains, func(g float64) float64 { return max(-1, min(1, winScale*g)) }),
			pairsToReach(meanBar.Float(), gains, func(g float64) float64 { return g }))
	}
	if 2*pairs > most {
		return 0
	}
	cases := max(1, len(t.Cases))
	pairs = max(pairs, cases)
	// A guard takes k+2 pairs. Of cases never run, about a third turn out to be guards.
	guards := 0.0
	for _, c := range t.Cases {
		if (&column{Case: c}).guard() {
			guards++
		} else if c.Known.Runs == 0 && gain < 1 {
			guards += 1. / 3
		}
	}
	reruns := guards * max(0, float64(t.attempt()+2)-float64(pairs)/float64(cases))
	return 2 * (pairs + int(math.Round(reruns)))
}

// A chance is one gain that a pair may have, and how often.
type chance struct{ gain, share float64 }

// likelyGains models a pair's gain. Very noisy cases pass or fail, at rates on
// either side of a half. Otherwise the gain is normal, taken at sixteen quantiles.
func likelyGains(gain, noise float64) (chances []chance) {
	const quantiles, passFailAbove = 16, 0.35
	if noise > passFailAbove {
		up, down := (1+gain)*(1+gain)/4, (1-gain)*(1-gain)/4
		return []chance{{1, up}, {-1, down}, {0, 1 - up - down}}
	}
	for q := range quantiles {
		deviation := 2 * noise * math.Erfinv((2*float64(q)+1)/quantiles-1)
		chances = append(chances, chance{max(-1, min(1, gain+deviation)), 1. / quantiles})
	}
	return chances
}

// pairsToReach returns the pairs after which a bet on outcome(g) has an even chance
// of having reached level. A bettor's log money is a random walk, whose highest
// point so far lies about half a standard deviation above its expected course.
func pairsToReach(level float64, gains []chance, outcome func(float64) float64) int {
	const never = 1 << 28
	var growth, variance [len(stakes)]float64
	for i, stake := range stakeFloats {
		for _, c := range gains {
			step := math.Log1p(stake * outcome(c.gain))
			growth[i] += c.share * step
			variance[i] += c.share * step * step
		}
		variance[i] = max(0, variance[i]-growth[i]*growth[i])
	}
	return sort.Search(never, func(pairs int) bool {
		n, evidence := float64(pairs), 0.0
		for i := range stakes {
			if growth[i] > 0 {
				evidence += math.Exp(n*growth[i]+math.Sqrt(n*variance[i])/2) / float64(len(stakes))
			}
		}
		return evidence >= level
	})
}
