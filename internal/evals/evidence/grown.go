package evidence

import (
	"slices"

	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// skipRecounts drops a case's recorded runs from a source that has grown since.
//
// A source without a run id is known by its content, so one more row or one
// filled-in score gives all its rows new identities. Counting the old ones again
// would let a fall "reproduce" without a new run. They are known by saying just
// what was recorded, ahead of enough other runs for all that the case is owed.
// With fewer, they may as well be new runs with the same scores, and are kept.
func (c *Collector) skipRecounts(t trials.Test, phase trials.Phase, baseline, candidate []evals.Row) (_, _ []evals.Row) {
	var everyPhase, thisPhase []trials.MeasuredPair
	for _, r := range c.recorded[t.ID] {
		if everyPhase = append(everyPhase, r.pair); r.phase == phase {
			thisPhase = append(thisPhase, r.pair)
		}
	}
	pairs := min(len(baseline), len(candidate))
	for _, recorded := range [][]trials.MeasuredPair{everyPhase, thisPhase} {
		window := min(len(recorded), pairs)
		old, ok := find(recorded, baseline[:window], candidate[:window])
		if ok && pairs-len(old) >= max(1, c.owed[t.ID]) {
			c.LeftOut.Recorded += 2 * len(old)
			return without(baseline, old), without(candidate, old)
		}
	}
	return baseline, candidate
}

// find returns where the recorded pairs stand among the rows, if all those that
// counted do. A pair that had no scores may have been given some since.
func find(recorded []trials.MeasuredPair, baseline, candidate []evals.Row) (at []int, ok bool) {
	said := func(baseline, candidate trials.Run) string {
		baseline.Row, candidate.Row = "", ""
		return string(schemas.Canonical([]trials.Run{baseline, candidate}))
	}
	offered := make([]string, len(baseline))
	for i := range offered {
		offered[i] = said(runOf(baseline[i]), runOf(candidate[i]))
	}
	for _, pair := range recorded {
		if i := slices.Index(offered, said(pair.Baseline, pair.Candidate)); i >= 0 {
			at, offered[i] = append(at, i), ""
		} else if _, counted := trials.Match(pair.Baseline.Score, pair.Candidate.Score); counted {
			return nil, false
		}
	}
	return at, len(at) > 0
}

func without(rows []evals.Row, at []int) (kept []evals.Row) {
	for i, row := range rows {
		if !slices.Contains(at, i) {
			kept = append(kept, row)
		}
	}
	return kept
}
