package evals

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"evolve/internal/evals/scalar"
	"evolve/trials/stats"
)

// A checkKey tells a check from the others of its case.
type checkKey struct {
	words      string
	definition Fingerprint
	nth        int // among those of one run that are otherwise alike
}

// keyed returns the checks of a run that were graded. A model that copies a
// check's words into its grading may change their case, quotes or full stop.
func keyed(checks []Check) map[checkKey]Check {
	all := make(map[checkKey]Check, len(checks))
	for _, c := range checks {
		if !c.graded() {
			continue
		}
		words := strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’", r) {
				return -1
			}
			return r
		}, scalar.Keyword(c.Name))
		key := checkKey{words: strings.TrimSuffix(words, "."), definition: c.Definition}
		for _, taken := all[key]; taken; _, taken = all[key] {
			key.nth++
		}
		all[key] = c
	}
	return all
}

// scoreSharedChecks scores each run on the checks that all the runs of a case
// have, so that deleting a check that fails gains nothing. It returns the names
// of the others, and whether there are none to score on.
func scoreSharedChecks(baseline, candidate []Row) (leftOut []string, noneShared bool) {
	from, to := withChecks(baseline), withChecks(candidate)
	runs := slices.Concat(from, to)
	if len(from) == 0 || len(to) == 0 || !slices.ContainsFunc(runs, func(r *Row) bool { return !sameChecks(r.Checks, from[0].Checks) }) {
		return nil, false
	}
	checks, counts := make([]map[checkKey]Check, len(runs)), map[checkKey]int{}
	for i, run := range runs {
		checks[i] = keyed(run.Checks)
		for key := range checks[i] {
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

// sameChecks is the quick test that nearly every case passes.
func sameChecks(a, b []Check) bool {
	return slices.EqualFunc(a, b, func(x, y Check) bool {
		return x.Name == y.Name && x.Definition == y.Definition && x.graded() == y.graded()
	})
}

// rescore makes the row's score the weighted mean of some of its checks.
func (r *Row) rescore(checks map[checkKey]Check) {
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
