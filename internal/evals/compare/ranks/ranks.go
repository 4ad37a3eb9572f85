// Package ranks is an exact rank test for two arms that ran the same cases.
//
// The runs of each case are ranked, and the candidate's ranks are added up over
// the cases. If the arms are alike, every way of dealing a case's runs to them was
// equally likely, and the p-value is the share of those ways with so large a sum.
// This is van Elteren's test. With one run an arm it is the sign test.
package ranks

import (
	"encoding/binary"
	"math"
	"slices"

	"evolve/trials/stats"
)

// A Case is the ranked runs of one case. The zero Case shows nothing.
type Case struct {
	ties []int // how many runs have each score, from the lowest score up
	// ranks are those scores' mean ranks, less the lowest, in units of step.
	ranks []int
	step  int // in half ranks

	runs, dealt int // on both arms, and on the candidate's
	sum         int // of the candidate's ranks
}

// Rank ranks the scores of one case.
func Rank(baseline, candidate []float64) Case {
	if len(baseline) == 0 || len(candidate) == 0 {
		return Case{}
	}
	all := slices.Concat(baseline, candidate)
	slices.Sort(all)
	c := Case{runs: len(all), dealt: len(candidate)}
	var scores []float64
	for i, score := range all {
		if i == 0 || score != all[i-1] {
			scores, c.ties = append(scores, score), append(c.ties, 0)
		}
		c.ties[len(c.ties)-1]++
	}
	if len(scores) == 1 {
		return Case{}
	}
	c.ranks = make([]int, len(scores))
	for i := 1; i < len(scores); i++ {
		c.ranks[i] = c.ranks[i-1] + c.ties[i-1] + c.ties[i]
		c.step = stats.GCD(c.step, c.ranks[i])
	}
	for i := range c.ranks {
		c.ranks[i] /= c.step
	}
	for _, score := range candidate {
		at, _ := slices.BinarySearch(scores, score)
		c.sum += c.ranks[at]
	}
	return c
}

// moments returns the mean and variance of the sum, if the arms are alike.
func (c Case) moments() (mean, variance float64) {
	var total, squares float64
	for i, rank := range c.ranks {
		total += float64(c.ties[i]) * float64(rank)
		squares += float64(c.ties[i]) * float64(rank) * float64(rank)
	}
	runs, dealt := float64(c.runs), float64(c.dealt)
	return dealt * total / runs, dealt * (runs - dealt) * (runs*squares - total*total) / (runs * runs * (runs - 1))
}

// Z returns by how many standard deviations the candidate's ranks are above chance.
func (c Case) Z() float64 {
	if c.runs == 0 {
		return 0
	}
	mean, variance := c.moments()
	return (float64(c.sum) - mean) / math.Sqrt(variance)
}

// LeastBelow returns the smallest Tails.Below that the case's scores could give:
// the chance that the candidate is dealt the very lowest.
func (c Case) LeastBelow() float64 {
	logChoose := func(n, k int) float64 {
		all, _ := math.Lgamma(float64(n + 1))
		in, _ := math.Lgamma(float64(k + 1))
		out, _ := math.Lgamma(float64(n - k + 1))
		return all - in - out
	}
	left := c.dealt
	for _, tied := range c.ties {
		if left <= tied {
			return math.Exp(logChoose(tied, left) - logChoose(c.runs, c.dealt))
		}
		left -= tied
	}
	return 1
}

// shape is the same for cases whose sums have the same distribution.
func (c Case) shape() string {
	key := binary.AppendUvarint(nil, uint64(c.dealt))
	for _, tied := range c.ties {
		key = binary.AppendUvarint(key, uint64(tied))
	}
	return string(key)
}

// Tails are what the test comes to.
type Tails struct {
	Above, Below float64 // the chance of ranks so high for the candidate, and of ranks so low
	Z            float64 // by how many standard deviations they are above chance
}

// AtMost reports whether a p-value reaches a bar. One that is just on it does,
// whatever the rounding.
func AtMost(p, bar float64) bool { return p <= bar*(1+1e-9) }

// Test tests the cases together. It is exact to within 1e-9, except for so many
// runs that the normal curve serves: see affordable.
func Test(cases []Case) Tails {
	terms := weigh(cases)
	if len(terms) == 0 {
		return Tails{Above: 1, Below: 1}
	}
	var sum int
	var lead, variance float64
	for _, t := range terms {
		mean, spread := t.moments()
		sum += t.weight * t.sum
		lead += float64(t.weight) * (float64(t.sum) - mean)
		variance += float64(t.weight) * float64(t.weight) * spread
	}
	r := Tails{Z: lead / math.Sqrt(variance)}
	if affordable(terms, variance) {
		r.Above, r.Below = distributionOf(terms).tails(sum)
		return r
	}
	tail := func(lead float64) float64 { return math.Erfc((lead-0.5)/math.Sqrt(2*variance)) / 2 }
	r.Above, r.Below = tail(lead), tail(-lead)
	return r
}
