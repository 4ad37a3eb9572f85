package ranks

import (
	"cmp"
	"slices"
	"strings"

	"evolve/trials/stats"
)

// A term is a case as it enters the sum.
type term struct {
	Case
	weight int
}

// weigh returns the cases that show anything, with those of one shape together.
// A case's weight falls with its runs, or one that was run more often would
// outweigh all the rest. Any weights keep the test exact, so they are whole numbers.
func weigh(cases []Case) (terms []term) {
	const finest = 64
	terms = make([]term, 0, len(cases))
	most, unit := 0, 0
	for _, c := range cases {
		if c.shape != nil {
			terms, most = append(terms, term{Case: c}), max(most, min(c.runs+1, finest))
		}
	}
	for i, t := range terms {
		terms[i].weight = t.step * max(1, (2*most+t.runs+1)/(2*(t.runs+1)))
		unit = stats.GCD(unit, terms[i].weight)
	}
	for i := range terms {
		terms[i].weight /= unit
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.sum, b.sum)) })
	return terms
}

// affordable reports whether the exact distribution takes at most about a second.
// That covers 2,000 cases of 10 runs an arm, and a million of one run.
func affordable(terms []term, variance float64) bool {
	const mostVariance, mostRuns, mostForOne, mostForAll = 1.5e6, 1000, 3e7, 1e9
	total := 0.0
	for i, t := range terms {
		if i > 0 && t.key == terms[i-1].key {
			continue
		}
		ties := slices.Sorted(slices.Values(t.ties))
		passes := t.runs - ties[len(ties)-1] - ties[len(ties)-2] + 1
		steps := float64(passes) * float64(t.dealt) * float64(t.dealt) * float64(t.ranks[len(t.ranks)-1])
		total += steps
		if t.runs > mostRuns || steps > mostForOne {
			return false
		}
	}
	return variance <= mostVariance && total <= mostForAll
}

// A distribution gives the weight of each sum from low up.
type distribution struct {
	low     int
	weights []float64
	cut     float64 // the chance of the sums that were too unlikely to keep
}

// add adds factor times other, moved up by shift.
func (d *distribution) add(other *distribution, shift int, factor float64) {
	low := other.low + shift
	if len(d.weights) == 0 {
		d.low = low
	} else if low < d.low {
		d.weights, d.low = append(make([]float64, d.low-low), d.weights...), low
	}
	if short := low - d.low + len(other.weights) - len(d.weights); short > 0 {
		d.weights = append(d.weights, make([]float64, short)...)
	}
	target := d.weights[low-d.low:][:len(other.weights)]
	for i, weight := range other.weights {
		target[i] += factor * weight
	}
}

// distribution counts the ways to deal the case's runs, one score at a time.
func (t term) distribution() *distribution {
	ways := make([]distribution, t.dealt+1) // by how many runs the candidate has so far
	ways[0].weights = []float64{1}
	left := t.runs
	for i, tied := range t.ties {
		left -= tied
		next := make([]distribution, t.dealt+1)
		for has := range ways {
			choices := 1.0 // of takes among tied
			for takes := 0; takes <= min(tied, t.dealt-has) && len(ways[has].weights) > 0; takes++ {
				if has+takes+left >= t.dealt {
					next[has+takes].add(&ways[has], takes*t.ranks[i], choices)
				}
				choices = choices * float64(tied-takes) / float64(takes+1)
			}
		}
		ways = next
	}
	counts, total := ways[t.dealt], 0.0
	for _, count := range counts.weights {
		total += count
	}
	d := &distribution{low: counts.low * t.weight, weights: make([]float64, (len(counts.weights)-1)*t.weight+1)}
	for i, count := range counts.weights {
		d.weights[i*t.weight] = count / total
	}
	return d
}

// distributionOf returns the distribution of the terms' sum. It adds them in
// pairs, then the pairs in pairs, and works out equal neighbours only once.
func distributionOf(terms []term) *distribution {
	all := make([]*distribution, len(terms))
	for i, t := range terms {
		if i > 0 && t.key == terms[i-1].key {
			all[i] = all[i-1]
		} else {
			all[i] = t.distribution()
		}
	}
	for len(all) > 1 {
		var sums []*distribution
		for i := 0; i < len(all); i += 2 {
			switch {
			case i+1 == len(all):
				sums = append(sums, all[i])
			case i > 0 && all[i] == all[i-2] && all[i+1] == all[i-1]:
				sums = append(sums, sums[len(sums)-1])
			default:
				sums = append(sums, convolve(all[i], all[i+1]))
			}
		}
		all = sums
	}
	return all[0]
}

// convolve returns the distribution of a's sum plus b's. A long one loses its far
// tails, and so grows only with the square root of the cases.
func convolve(a, b *distribution) *distribution {
	const long, negligible = 256, 1e-15
	sum := &distribution{low: a.low + b.low, weights: make([]float64, len(a.weights)+len(b.weights)-1), cut: a.cut + b.cut}
	for i, chance := range a.weights {
		if chance > 0 {
			sum.add(b, a.low+i, chance)
		}
	}
	for len(sum.weights) > long && sum.weights[0] < negligible {
		sum.cut, sum.low, sum.weights = sum.cut+sum.weights[0], sum.low+1, sum.weights[1:]
	}
	for last := len(sum.weights) - 1; last > long && sum.weights[last] < negligible; last-- {
		sum.cut, sum.weights = sum.cut+sum.weights[last], sum.weights[:last]
	}
	return sum
}

// tails returns the chance of a sum at least, and at most, so large. What was cut
// counts in both, so that neither is too small.
func (d *distribution) tails(sum int) (above, below float64) {
	above, below = d.cut, d.cut
	for i, chance := range d.weights {
		if d.low+i >= sum {
			above += chance
		}
		if d.low+i <= sum {
			below += chance
		}
	}
	return min(above, 1), min(below, 1)
}
