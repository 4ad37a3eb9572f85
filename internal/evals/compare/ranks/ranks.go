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
)

// A Case is the ranked runs of one case. The zero Case shows nothing.
type Case struct {
	*shape
	sum int // of the candidate's ranks
}

// A Ranker ranks cases. Many have the same shape, which it works out once.
type Ranker struct {
	shapes map[string]*shape
	sorted []float64
	ties   []int
}

// Rank ranks the scores of one case.
func (r *Ranker) Rank(baseline, candidate []float64) Case {
	if len(baseline) == 0 || len(candidate) == 0 {
		return Case{}
	}
	r.sorted, r.ties = append(append(r.sorted[:0], baseline...), candidate...), r.ties[:0]
	slices.Sort(r.sorted)
	for i, score := range r.sorted {
		if i == 0 || score != r.sorted[i-1] {
			r.ties = append(r.ties, 0)
		}
		r.ties[len(r.ties)-1]++
	}
	if len(r.ties) == 1 {
		return Case{}
	}
	c, scores := Case{shape: r.shapeOf(len(candidate))}, slices.Compact(r.sorted)
	for _, score := range candidate {
		at, _ := slices.BinarySearch(scores, score)
		c.sum += c.ranks[at]
	}
	return c
}

func (r *Ranker) shapeOf(dealt int) *shape {
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(dealt))
	for _, tied := range r.ties {
		key = binary.AppendUvarint(key, uint64(tied))
	}
	if r.shapes == nil {
		r.shapes = map[string]*shape{}
	}
	s := r.shapes[string(key)]
	if s == nil {
		s = newShape(string(key), slices.Clone(r.ties), dealt)
		r.shapes[s.key] = s
	}
	return s
}

// Z returns by how many standard deviations the candidate's ranks are above chance.
func (c Case) Z() float64 {
	if c.shape == nil {
		return 0
	}
	return (float64(c.sum) - c.mean) / math.Sqrt(c.variance)
}

// LeastBelow returns the smallest Tails.Below that the case's scores could give:
// the chance that the candidate is dealt the very lowest.
func (c Case) LeastBelow() float64 {
	if c.shape == nil {
		return 1
	}
	return c.least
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
		sum += t.weight * t.sum
		lead += float64(t.weight) * (float64(t.sum) - t.mean)
		variance += float64(t.weight) * float64(t.weight) * t.variance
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
