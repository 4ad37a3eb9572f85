package evidence

import (
	"cmp"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Survey is what baseline runs say about the cases.
type Survey struct {
	Cases    []trials.BaselineCase
	Unscored int // cases left out because no run of theirs has a score
	// Noise is the standard deviation of one run's score about its case's mean, or
	// 0 if the runs do not show any.
	Noise float64
}

// A plan is drawn from at most this many cases, of which this many are the best.
// The ledger keeps every one, and the largest plan takes a fifth as many.
const maxSurveyed, bestSurveyed = 10_000, 1_000

// NewSurvey sums up runs of the baseline, whose digest may be unknown.
func NewSurvey(rows evals.Rows, baseline contracts.Digest) (Survey, error) {
	byTest := map[trials.Test][]int{}
	for i := range rows.Len() {
		row := rows.At(i)
		if row.Skill != "" && baseline != "" && row.Skill != baseline {
			return Survey{}, fault.Refuse("skill-mismatch", "this row ran skill %s, but the baseline is %s", row.Skill.Short(), baseline.Short()).
				At(row.File, row.Line).WithHint("plan from runs of the unchanged skill")
		}
		t := trials.Test{ID: row.Case, Case: row.CaseDigest, ModelFamily: evals.Family(row.Model), Runtime: evals.RuntimeFamily(row.Runtime)}
		byTest[t] = append(byTest[t], i)
	}
	s := Survey{Cases: make([]trials.BaselineCase, 0, len(byTest))}
	var squares float64
	var freedom int
	for t, runs := range byTest {
		scores := scoresOf(rows, runs)
		if len(scores) == 0 {
			s.Unscored++
			continue
		}
		mean := stats.Mean(scores)
		for _, score := range scores {
			deviation := score.Sub(mean).Float()
			squares += deviation * deviation
		}
		freedom += len(scores) - 1
		t.Condition = contracts.DigestOf([]string{"evolve/condition/v1", t.ID, string(t.Case), t.ModelFamily, t.Runtime})
		s.Cases = append(s.Cases, trials.BaselineCase{Test: t, Mean: mean})
	}
	s.Cases, s.Noise = thin(s.Cases), math.Sqrt(squares/float64(max(1, freedom)))
	for i := range s.Cases {
		c := &s.Cases[i]
		t := c.Test
		t.Condition = ""
		for _, run := range byTest[t] {
			row := rows.At(run)
			if like, ok := likeness(row); ok {
				c.Rows = append(c.Rows, like)
			}
			c.Rows = append(c.Rows, rowID(row))
		}
		slices.Sort(c.Rows)
	}
	slices.SortFunc(s.Cases, func(a, b trials.BaselineCase) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Condition, b.Condition))
	})
	return s, nil
}

func scoresOf(rows evals.Rows, runs []int) (scores []stats.Ratio) {
	for _, run := range runs {
		if row := rows.At(run); row.Scored {
			scores = append(scores, row.Score)
		}
	}
	return scores
}

// thin keeps the best cases, and then those with room to improve in the order of
// their digests, which has nothing to do with their scores.
func thin(cases []trials.BaselineCase) []trials.BaselineCase {
	if len(cases) <= maxSurveyed {
		return cases
	}
	perfect := stats.NewRatio(1, 1)
	slices.SortFunc(cases, func(a, b trials.BaselineCase) int {
		return cmp.Or(b.Mean.Cmp(a.Mean), cmp.Compare(a.Condition, b.Condition))
	})
	slices.SortFunc(cases[bestSurveyed:], func(a, b trials.BaselineCase) int {
		return cmp.Or(a.Mean.Cmp(perfect)-b.Mean.Cmp(perfect), cmp.Compare(a.Condition, b.Condition))
	})
	return slices.Clone(cases[:maxSurveyed])
}
