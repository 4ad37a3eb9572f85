package compare

import (
	"slices"

	"evolve/internal/evals/compare/ranks"
)

// A fall is what one case shows against the candidate, by itself.
type fall struct {
	ranked []ranks.Case // nil unless its mean fell, and its ranks by a standard deviation
	far    bool         // its mean fell by 20 points or more
	least  float64      // the smallest p-value that its scores could give

	mayCollapse, collapsed bool
}

func newFall(r reading, ranked []ranks.Case) fall {
	f, lowest := fall{least: 1}, 0.0
	for _, group := range ranked {
		f.least, lowest = f.least*group.LeastBelow(), min(lowest, group.Z())
	}
	if gain, _ := r.gain(); sign(gain) < 0 && sign(lowest+1) <= 0 {
		f.ranked, f.far = ranked, sign(gain+0.2) <= 0
	}
	if ranks.AtMost(f.least, rareCollapse) {
		f.mayCollapse, f.collapsed = r.collapse()
	}
	return f
}

// findBroken marks the broken and the suspected cases. Chance alone breaks any at
// most a quarter as often as it gives a verdict. Each case has a share of that for
// its own fall, and what they cannot use serves for those that collapse together.
func (c *Comparison) findBroken(falls []fall) {
	unspent := c.Alpha.Float() / 4
	bar := barForEach(falls, unspent)
	for _, f := range falls {
		if ranks.AtMost(f.least, bar) {
			unspent -= bar
		}
	}
	together := collapsedTogether(falls, unspent)
	for i, f := range falls {
		alone := f.ranked != nil && ranks.AtMost(f.least, bar) && ranks.AtMost(ranks.Test(f.ranked).Below, bar)
		one := &c.PerCase[i]
		one.Broken = alone || together && f.collapsed
		one.Suspect = f.far && !one.Broken
	}
}

// barForEach divides a chance among the cases. One whose runs vary too little ever
// to reach the bar takes no share, which is Tarone's form of Bonferroni's rule.
func barForEach(falls []fall, chance float64) float64 {
	least := make([]float64, len(falls))
	for i, f := range falls {
		least[i] = f.least
	}
	slices.Sort(least)
	shares := 1
	for shares < len(least) && ranks.AtMost(least[shares], chance/float64(shares)) {
		shares++
	}
	return chance / float64(shares)
}
