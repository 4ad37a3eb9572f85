package sequential

import (
	"math"
	"slices"
	"sort"

	"evolve/trials"
	"evolve/trials/stats"
)

// measure describes the gain, from the pairs that the evidence rests on. Pairs
// that a case in doubt has run ahead of the others are left out, since it was
// chosen for its falls.
func (t *Test) measure(s *Standing) {
	var gains []float64
	var total, most stats.Ratio
	cases := 0
	for i := range t.cases {
		c := &t.cases[i]
		complete := t.read / len(t.cases)
		for _, p := range t.measured(c, complete) {
			gains = append(gains, p.Gain().Float())
		}
		if i < t.read%len(t.cases) {
			complete++
		}
		pairs := t.measured(c, complete)
		if len(pairs) == 0 {
			continue
		}
		gain := trials.MeanPair(pairs).Gain()
		cases, total = cases+1, total.Add(gain)
		if gain.Cmp(most) > 0 {
			most, s.CarriedBy = gain, c.ID
		}
	}
	if cases < 2 || total.Sign() <= 0 || most.Cmp(total.Scale(3, 4)) < 0 {
		s.CarriedBy = ""
	}
	if len(gains) > 0 {
		s.Interval = &stats.Interval{Low: lowestMean(gains, 1), High: -lowestMean(gains, -1)}
	}
}

// measured returns the case's pairs that have both scores, in the first rows but for void rounds.
func (t *Test) measured(c *column, rows int) []trials.Pair {
	var pairs []Pair
	for row, p := range c.pairs[:rows] {
		if !slices.Contains(t.void, row) {
			pairs = append(pairs, p)
		}
	}
	return scoresOf(pairs).Pairs
}

func scoresOf(pairs []Pair) (scores trials.CaseScores) {
	for _, p := range pairs {
		if p.Baseline.measured() && p.Candidate.measured() {
			scores.Pairs = append(scores.Pairs, trials.Pair{Baseline: *p.Baseline.Score, Candidate: *p.Candidate.Score})
		} else {
			scores.Unscored++
		}
	}
	return scores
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
