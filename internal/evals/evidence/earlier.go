package evidence

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials"
)

// matchFresh pairs the offer's rows, but for those that the plan has recorded.
//
// A row with no run id is known by its case and repeat. Tables given for different
// phases may each number their repeats from 1, so the rows of another phase count
// as these rows only if the offer holds them all, unchanged: it is that table, grown.
func (c *collector) matchFresh() (*evals.Matching, error) {
	taken := map[string]bool{}
	for _, m := range c.Measured {
		for _, pair := range m.Pairs {
			taken[pair.Baseline.ID], taken[pair.Candidate.ID] = true, true
		}
	}
	for _, id := range c.relabelled() {
		taken[id] = true
	}
	baseline, candidate := c.unrecorded(c.offer.Baseline, taken), c.unrecorded(c.offer.Candidate, taken)
	if err := c.checkBothRan(baseline, candidate); err != nil {
		return nil, err
	}
	all, thisPhase := c.traces(func(trials.Measurement) bool { return true }), c.traces(c.samePhase)
	if len(all.Baseline) > len(thisPhase.Baseline) && holdsAll(baseline, all.Baseline) && holdsAll(candidate, all.Candidate) {
		thisPhase = all
	}
	matching, again, err := evals.MatchNew(baseline, candidate, thisPhase)
	c.LeftOut.Recorded += again
	return matching, err
}

// checkBothRan refuses an offer of which one arm is all new, and the other all recorded.
// With no run id that may be new runs with the old scores, which must not be passed over.
func (c *collector) checkBothRan(freshBaseline, freshCandidate evals.Rows) error {
	stale, role := c.offer.Baseline, trials.BaselineArm
	switch {
	case !c.Plan.Sequential || c.offer.Candidate.Len() == 0 || c.offer.Baseline.Len() == 0:
		return nil
	case freshCandidate.Len() == 0 && freshBaseline.Len() == c.offer.Baseline.Len():
		stale, role = c.offer.Candidate, trials.CandidateArm
	case freshBaseline.Len() > 0 || freshCandidate.Len() < c.offer.Candidate.Len():
		return nil
	}
	return fault.Refuse("rows-reused", "every row of the %s has been counted before, and none of the other arm's", role).
		At(stale.At(0).File, 0).WithHint("a batch is new runs of both arms; %s", evals.HowToShowRuns)
}

// samePhase reports whether a batch was given for the offer's phase. In a
// sequential test, a batch or an offer that names none goes with any.
func (c *collector) samePhase(m trials.Measurement) bool {
	return m.Phase == c.Phase || m.Phase == "" || c.Phase == ""
}

// unrecorded leaves out the rows that the plan knows by their ids, and those that
// a fixed plan's table marks for its other phase.
func (c *collector) unrecorded(arm evals.Arm, taken map[string]bool) evals.Rows {
	return evals.Keep(arm, func(row evals.Row) bool {
		switch {
		case !c.Plan.Sequential && row.Phase != "" && row.Phase != string(c.Phase):
			c.LeftOut.OtherPhase++
		case taken[rowID(row)]:
			c.LeftOut.Recorded++
		default:
			return true
		}
		return false
	})
}

func (c *collector) traces(wanted func(trials.Measurement) bool) (recorded evals.Recorded) {
	for _, m := range c.Measured {
		if !wanted(m) {
			continue
		}
		for _, pair := range m.Pairs {
			recorded.Baseline = append(recorded.Baseline, traceOf(pair.TestID, pair.Baseline))
			recorded.Candidate = append(recorded.Candidate, traceOf(pair.TestID, pair.Candidate))
		}
	}
	return recorded
}

func traceOf(testID string, r trials.Row) evals.Trace {
	return evals.Trace{Case: testID, Slot: r.Slot, Result: r.Score, Spend: r.Spend, Time: r.Time}
}

// holdsAll reports whether each scored run that left a trace has a row in its slot, with its score.
func holdsAll(rows evals.Rows, traces []evals.Trace) bool {
	bySlot := map[string]evals.Row{}
	for row := range rows.All() {
		bySlot[row.Slot()] = row
	}
	return !slices.ContainsFunc(traces, func(t evals.Trace) bool {
		row, ok := bySlot[t.Slot]
		return t.Result.Value != nil && (t.Slot == "" || !ok || !row.Scored || !row.Score.Equal(*t.Result.Value))
	})
}
