package sequential

import (
	"math"
	"slices"
	"sort"

	"evolve/trials/stats"
)

// measure describes the gain, from the pairs that the evidence rests on. Pairs
// that a case in doubt has run ahead of the others are left out, since it was
// chosen for its falls.
func (t *Test) measure(s *Standing) {
	var means []Means
	var gains []float64
	var total, most stats.Ratio
	for i := range t.cases {
		c := &t.cases[i]
		complete := t.read / len(t.cases)
		for _, p := range measured(t.counted(c, complete)) {
			gains = append(gains, p.gain().Float())
		}
		if i < t.read%len(t.cases) {
			complete++
		}
		pairs := measured(t.counted(c, complete))
		if len(pairs) == 0 {
			continue
		}
		for _, p := range pairs {
			s.Vote.Cast(p.gain())
		}
		mean := *meansOf(pairs)
		means, total = append(means, mean), total.Add(mean.Gain())
		if mean.Gain().Cmp(most) > 0 {
			most, s.CarriedBy = mean.Gain(), c.ID
		}
	}
	if len(means) < 2 || total.Sign() <= 0 || most.Cmp(total.Scale(3, 4)) < 0 {
		s.CarriedBy = ""
	}
	if len(means) > 0 {
		s.Means = &Means{
			stats.MeanOf(means, func(m Means) stats.Ratio { return m.Baseline }),
			stats.MeanOf(means, func(m Means) stats.Ratio { return m.Candidate }),
		}
	}
	if len(gains) > 0 {
		s.Interval = &stats.Interval{Low: lowestMean(gains, 1), High: -lowestMean(gains, -1)}
	}
}

// counted returns the case's pairs in the first rows, but for void rounds.
func (t *Test) counted(c *column, rows int) (pairs []Pair) {
	for row, p := range c.pairs[:rows] {
		if !slices.Contains(t.void, row) {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// measured returns the pairs that have both scores.
func measured(pairs []Pair) []Pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return !p.Baseline.measured() || !p.Candidate.measured() })
}

func meansOf(pairs []Pair) *Means {
	if len(pairs) == 0 {
		return nil
	}
	return &Means{
		stats.MeanOf(pairs, func(p Pair) stats.Ratio { return p.Baseline.worth() }),
		stats.MeanOf(pairs, func(p Pair) stats.Ratio { return p.Candidate.worth() }),
	}
}

// intervalStakes go lower than the test's, so that the interval keeps narrowing.
var intervalStakes = [...]float64{1. / 64, 1. / 16, 1. / 4, 1. / 2, 7. / 8}

// lowestMean returns the lower end of a 95% interval for the mean of sign·gains,
// which holds however often one looks. A mean m is ruled out once bets that the
// gains exceed m have paid 40 to 1. The gains are of complete rounds: cases may
// then differ in their own means, since such bets do best when all are the same.
func lowestMean(gains []float64, sign float64) float64 {
	const steps, odds = 2000, 40
	mean := func(step int) float64 { return 2*float64(step)/steps - 1 }
	counts := map[float64]float64{}
	for _, gain := range gains {
		counts[sign*gain]++
	}
	firstPossible := sort.Search(steps, func(step int) bool {
		m, evidence := mean(step+1), 0.0
		for _, stake := range intervalStakes {
			var logMoney float64
			for gain, count := range counts {
				logMoney += count * math.Log1p(stake*(gain-m)/(1+m))
			}
			evidence += math.Exp(logMoney) / float64(len(intervalStakes))
		}
		return evidence < odds
	})
	return mean(firstPossible)
}
