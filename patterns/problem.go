package patterns

import (
	"cmp"
	"slices"
)

// A Problem is one thing to fix: a check, in all the cases where it fails, or a case
// that fails as a whole. It is for showing, and no rule reads it.
type Problem struct {
	Check string
	Case  string // only if Check is empty
	// Gain is how far the mean score over all cases, from 0 to 1, would rise if it were fixed.
	Gain     float64
	Patterns []Pattern // the costliest first
}

// Problems gathers the failures of cases, and returns the costliest first.
func (r Ranking) Problems() (all []Problem) {
	runs, counted := map[string]int{}, map[Signature]bool{} // a case may have run on several models, or been edited
	for _, p := range r.Patterns {
		if setting := p.Signature.setting(); !counted[setting] {
			counted[setting] = true
			runs[setting.Case] += p.CaseRuns
		}
	}
	gain := func(p Pattern) float64 { return r.Gain(p) * float64(p.CaseRuns) / float64(runs[p.Signature.Case]) }
	failures := slices.DeleteFunc(slices.Clone(r.Patterns), func(p Pattern) bool {
		return p.Signature.Case == "" || p.Signature.Outcome == Success
	})
	slices.SortStableFunc(failures, func(a, b Pattern) int {
		return cmp.Or(cmp.Compare(gain(b), gain(a)), cmp.Compare(a.Signature.Case, b.Signature.Case))
	})
	places := map[Signature]int{}
	for _, p := range failures {
		key := Signature{Check: p.Signature.Check}
		if key.Check == "" {
			key.Case = p.Signature.Case
		}
		if _, met := places[key]; !met {
			places[key] = len(all)
			all = append(all, Problem{Check: key.Check, Case: key.Case})
		}
		problem := &all[places[key]]
		problem.Gain += gain(p)
		problem.Patterns = append(problem.Patterns, p)
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return cmp.Compare(b.Gain, a.Gain) })
	return all
}
