package compare

import (
	"slices"

	"evolve/internal/evals/compare/ranks"
)

// A case collapses if every run of the candidate's is below every run of the baseline's,
// and its mean falls by 50 points or more. At three repeats chance does that to a case
// whose scores allow it once in 20, so one collapse shows little, and ranks see no more in
// it than in the least of falls. But few cases' scores allow it, and several together are clear.

// rareCollapse is the most often that chance may collapse a case that is to count.
const rareCollapse = 1.0 / 16

// collapse reports whether some way of dealing the case's runs to the arms is a collapse,
// and whether the way that they fell is.
func (r reading) collapse() (possible, happened bool) {
	happened = true
	for _, s := range r {
		if len(s.baseline) == 0 || len(s.candidate) == 0 {
			continue
		}
		all := slices.Concat(s.baseline, s.candidate)
		slices.Sort(all)
		low, high := all[:len(s.candidate)], all[len(s.candidate):]
		if low[len(low)-1] == high[0] || sign(mean(high)-mean(low)-0.5) < 0 {
			return false, false
		}
		happened = happened && slices.Max(s.candidate) < high[0]
	}
	return true, happened
}

// collapsedTogether reports whether chance collapses so many cases at most so often.
// They must also be four times as many as it collapses on average, so that few of them are its doing.
func collapsedTogether(falls []fall, often float64) bool {
	var chances []float64
	collapsed, expected := 0, 0.0
	for _, f := range falls {
		if f.mayCollapse {
			chances, expected = append(chances, f.least), expected+f.least
		}
		if f.collapsed {
			collapsed++
		}
	}
	return collapsed > 1 && float64(collapsed) >= 4*expected && ranks.AtMost(chanceOfAtLeast(collapsed, chances), often)
}

// chanceOfAtLeast returns the chance that n or more of some independent events happen.
// Past 200 it is that of 200, which is no smaller, so that the time does not grow by the square.
func chanceOfAtLeast(n int, chances []float64) float64 {
	n = min(n, 200)
	atLeast := make([]float64, n+1)
	atLeast[0] = 1
	for _, chance := range chances {
		for k := n; k > 0; k-- {
			atLeast[k] += chance * (atLeast[k-1] - atLeast[k])
		}
	}
	return atLeast[n]
}
