package evals

import "slices"

// A Group is runs of one case that differ only in their arm.
type Group struct{ Baseline, Candidate []Row }

// Alike groups the runs by model and runtime, and leaves out those that only one
// arm used. If the arms have none in common, all their runs are one group.
// A changed case has no groups.
func (m Matched) Alike() []Group {
	if m.Changed {
		return nil
	}
	type condition struct{ model, runtime string }
	of := func(r Row) condition { return condition{r.Model, r.Runtime} }
	var shared []condition
	for _, b := range m.Baseline.Rows {
		if b.Scored && !slices.Contains(shared, of(b)) && slices.ContainsFunc(m.Candidate.Rows, func(c Row) bool { return of(c) == of(b) }) {
			shared = append(shared, of(b))
		}
	}
	unlike := func(r Row) bool { return of(r) != shared[0] }
	if len(shared) == 0 || !slices.ContainsFunc(m.Baseline.Rows, unlike) && !slices.ContainsFunc(m.Candidate.Rows, unlike) {
		return []Group{{m.Baseline.Rows, m.Candidate.Rows}}
	}
	groupOf := func(r Row) int {
		at := slices.Index(shared, of(r))
		if at < 0 && !r.Scored && r.Model == "" { // it ended before it could name its model
			return 0
		}
		return at
	}
	groups := make([]Group, len(shared))
	for _, r := range m.Baseline.Rows {
		if at := groupOf(r); at >= 0 {
			groups[at].Baseline = append(groups[at].Baseline, r)
		}
	}
	for _, r := range m.Candidate.Rows {
		if at := groupOf(r); at >= 0 {
			groups[at].Candidate = append(groups[at].Candidate, r)
		}
	}
	return groups
}
