package evals

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"evolve/trials/stats"
)

// A CheckKey tells a check from the others of its case.
type CheckKey struct {
	words      string
	definition Fingerprint
	nth        int // among those of one run that are otherwise alike
}

// Keyed yields the place and key of each check of a run that was graded.
func Keyed(checks []Check) iter.Seq2[int, CheckKey] {
	return func(yield func(int, CheckKey) bool) {
		taken := make(map[CheckKey]bool, len(checks))
		for i, c := range checks {
			if !c.graded() {
				continue
			}
			key := CheckKey{words: c.words(), definition: c.Definition}
			for taken[key] {
				key.nth++
			}
			taken[key] = true
			if !yield(i, key) {
				return
			}
		}
	}
}

// scoreSharedChecks scores each run on the checks that all the runs of a case
// have, so that deleting a check that fails gains nothing. It returns the names
// of the others, and whether there are none to score on.
func scoreSharedChecks(baseline, candidate []Row) (leftOut []string, noneShared bool) {
	from, to := withChecks(baseline), withChecks(candidate)
	runs := slices.Concat(from, to)
	if len(from) == 0 || len(to) == 0 || !slices.ContainsFunc(runs, func(r *Row) bool { return !SameChecks(r.Checks, from[0].Checks) }) {
		return nil, false
	}
	checks, counts := make([]map[CheckKey]Check, len(runs)), map[CheckKey]int{}
	for i, run := range runs {
		checks[i] = make(map[CheckKey]Check, len(run.Checks))
		for at, key := range Keyed(run.Checks) {
			checks[i][key] = run.Checks[at]
			counts[key]++
		}
	}
	for _, own := range checks {
		for key, c := range own {
			if counts[key] < len(runs) {
				leftOut = append(leftOut, c.Name)
				delete(own, key)
			}
		}
	}
	slices.Sort(leftOut)
	leftOut = slices.Compact(leftOut)
	if len(leftOut) == 0 || len(checks[0]) == 0 {
		return leftOut, len(leftOut) > 0
	}
	for i, run := range runs {
		run.rescore(checks[i])
	}
	return leftOut, false
}

func withChecks(rows []Row) (found []*Row) {
	for i := range rows {
		if rows[i].Scored && slices.ContainsFunc(rows[i].Checks, Check.graded) {
			found = append(found, &rows[i])
		}
	}
	return found
}

// SameChecks reports whether two runs were graded on the very same checks, in the
// same order. It is quick, and true of nearly all the runs of a case.
func SameChecks(a, b []Check) bool {
	return slices.EqualFunc(a, b, func(x, y Check) bool {
		return x.Name == y.Name && x.Definition == y.Definition && x.graded() == y.graded()
	})
}

// rescore makes the row's score the weighted mean of some of its checks.
func (r *Row) rescore(checks map[CheckKey]Check) {
	var sum, weights stats.Ratio
	r.Checks = nil
	for _, c := range checks {
		weight := cmp.Or(c.Weight, 1)
		score := cmp.Or(c.Score, c.Verdict.Score())
		score.Part *= weight
		sum, weights = sum.Add(score.Ratio()), weights.Add(stats.FromFloat(weight))
		r.Checks = append(r.Checks, c)
	}
	slices.SortFunc(r.Checks, func(a, b Check) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), slices.Compare(a.Definition[:], b.Definition[:]), cmp.Compare(a.Verdict, b.Verdict))
	})
	r.Score = stats.FromFloat(min(1, max(0, sum.Float()/weights.Float())))
	r.Verdict, r.OutOf = NoVerdict, min(r.OutOf, len(checks)) // the tool's verdict was on all of them
}
