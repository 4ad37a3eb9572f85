package compare

import (
	"cmp"
	"iter"
	"slices"

	"evolve/internal/evals"
)

// A Pair is one run of a case on each arm.
type Pair struct{ Baseline, Candidate *evals.Row }

// Matched is all the rows of one case.
type Matched struct {
	ID, Label           string
	Baseline, Candidate []*evals.Row // in repeat order
}

// ByCase yields the rows of two arms a case at a time, in order of appearance,
// and says how many cases there are. Only the case in hand is unpacked.
func ByCase(baseline, candidate evals.Rows) (iter.Seq[Matched], int) {
	type run struct{ of, index int32 } // the candidate's indexes follow the baseline's
	runs, cases := make([]run, baseline.Len()+candidate.Len()), map[string]int32{}
	row := func(i int) evals.Row {
		if i < baseline.Len() {
			return baseline.At(i)
		}
		return candidate.At(i - baseline.Len())
	}
	for i := range runs {
		id := caseOf(row(i))
		n, ok := cases[id]
		if !ok {
			n, cases[id] = int32(len(cases)), int32(len(cases))
		}
		runs[i] = run{n, int32(i)}
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(cmp.Compare(a.of, b.of), cmp.Compare(a.index, b.index)) })
	return func(yield func(Matched) bool) {
		var m Matched
		for i, at := range runs {
			r := row(int(at.index))
			if m.ID == "" {
				m.ID, m.Label = caseOf(r), cmp.Or(r.Label, caseOf(r))
			}
			if int(at.index) < baseline.Len() {
				m.Baseline = append(m.Baseline, &r)
			} else {
				m.Candidate = append(m.Candidate, &r)
			}
			if i+1 == len(runs) || runs[i+1].of != at.of {
				if !yield(m) {
					return
				}
				m = Matched{}
			}
		}
	}, len(cases)
}

func caseOf(r evals.Row) string {
	if r.Case == "" {
		return evals.CaseID(r.Label)
	}
	return r.Case
}

// A condition is what a run had besides its case and its skill.
type condition struct{ model, runtime string }

func conditionOf(r *evals.Row) condition { return condition{r.Model, r.Runtime} }

// Pairs matches the runs in repeat order, and leaves out those that one arm has
// too many of: with unequal repeats, even a placebo wins some kinds of case more
// often than it loses them. Where the arms share a model and runtime, only like
// is paired with like.
func (m Matched) Pairs() []Pair {
	pairs := make([]Pair, min(len(m.Baseline), len(m.Candidate)))
	for i := range pairs {
		pairs[i] = Pair{m.Baseline[i], m.Candidate[i]}
	}
	if !slices.ContainsFunc(pairs, func(p Pair) bool { return conditionOf(p.Baseline) != conditionOf(p.Candidate) }) {
		return pairs
	}
	waiting := map[condition][]*evals.Row{}
	for _, r := range m.Candidate {
		waiting[conditionOf(r)] = append(waiting[conditionOf(r)], r)
	}
	var alike []Pair
	for _, r := range m.Baseline {
		if queue := waiting[conditionOf(r)]; len(queue) > 0 {
			alike, waiting[conditionOf(r)] = append(alike, Pair{r, queue[0]}), queue[1:]
		}
	}
	if len(alike) > 0 {
		return alike
	}
	return pairs
}
