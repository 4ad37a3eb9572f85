package compare

import (
	"math"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/compare/ranks"
	"evolve/trials/stats"
)

// A tally gathers the cases under one reading.
type tally struct {
	cases []ranks.Case
	gains []float64
}

func (t *tally) add(r reading, ranked []ranks.Case) {
	if gain, ok := r.gain(); ok {
		t.cases, t.gains = append(t.cases, ranked...), append(t.gains, gain)
	}
}

// leans returns the sign of the mean gain.
func (t *tally) leans() int { return sign(mean(t.gains)) }

// tests gathers what the verdicts are judged on.
type tests struct {
	ranker     ranks.Ranker
	even, wary tally
	differ     bool // the two are not the same
	excuses    excuses
	drift      drift
	falls      []fall // one for each case
}

func (t *tests) add(m evals.Matched, r readings) {
	even := r.even.ranked(&t.ranker)
	wary := even
	if !slices.EqualFunc(r.even, r.wary, func(a, b sample) bool { return len(a.baseline) == len(b.baseline) }) {
		wary, t.differ = r.wary.ranked(&t.ranker), true
	}
	t.even.add(r.even, even)
	t.wary.add(r.wary, wary)
	t.excuses.add(m, r, wary)
	t.falls = append(t.falls, newFall(r.even, even))
}

// judge sets the verdict. A good one must also hold with the candidate's lost runs
// scored 0, as far as they outnumber the baseline's. A bad one must hold without them.
func (c *Comparison) judge(t *tests) {
	even := ranks.Test(t.even.cases)
	wary := even
	if t.differ {
		wary = ranks.Test(t.wary.cases)
	}
	c.P, c.PWorse = wary.Above, even.Below
	strict, charged := t.excuses.charge(&t.ranker)
	lead := wary.Z
	if charged > 0 {
		unexcused := ranks.Test(strict.cases)
		c.Charged, c.P, lead = charged, max(c.P, unexcused.Above), min(lead, unexcused.Z)
	}

	alpha, widening := c.Alpha.Float(), t.drift.widening()
	bar := math.Erfc(widening*stats.Quantile(1-alpha)/math.Sqrt2) / 2
	ahead, behind := ranks.AtMost(wary.Above, bar), ranks.AtMost(even.Below, bar)
	better := ahead && t.wary.leans() > 0
	c.Verdict = Unclear
	switch {
	case better && ranks.AtMost(c.P, bar) && (charged == 0 || strict.leans() > 0):
		c.Verdict = Better
	case better:
		c.HeldBack = true
	case behind && t.even.leans() < 0:
		c.Verdict = Worse
	case ahead || behind:
		c.Split = true
	default:
		c.Drifted = ranks.AtMost(min(wary.Above, even.Below), alpha)
		c.forecast(max(lead, -even.Z) / widening)
	}
}

// forecast estimates what would settle a lead of z standard deviations four times
// in five, if it is real. A real lead grows with the square root of the runs.
func (c *Comparison) forecast(z float64) {
	const mostRepeats, mostCases = 100, 10_000
	if z <= 0 {
		return
	}
	needed := (stats.Quantile(1-c.Alpha.Float()) + stats.Quantile(0.8)) / z
	more, cases := needed*needed-1, float64(c.Cases())
	if repeats := math.Ceil(more * float64(c.Pairs) / cases); repeats <= mostRepeats {
		c.MoreRepeats = max(1, int(repeats))
	}
	if added := math.Ceil(more * cases); added <= mostCases {
		c.MoreCases = max(1, int(added))
	}
}
