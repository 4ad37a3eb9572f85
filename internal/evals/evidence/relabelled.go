package evidence

import (
	"slices"
	"time"

	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// relabelled returns the new ids of recorded rows whose table has since grown, and may have
// gained a run or time column, as the refusal of a replay asks. The offer is that table only
// if it holds every recorded run of both arms, unchanged, and further repeats.
func (c *collector) relabelled() []string {
	if !c.Plan.Sequential || len(c.Measured) == 0 {
		return nil
	}
	baseline, grew := c.foundAgain(c.offer.Baseline, func(p trials.MeasuredPair) trials.Row { return p.Baseline })
	if !grew {
		return nil
	}
	candidate, grew := c.foundAgain(c.offer.Candidate, func(p trials.MeasuredPair) trials.Row { return p.Candidate })
	if !grew {
		return nil
	}
	return slices.Concat(baseline, candidate)
}

// foundAgain looks for one arm's recorded runs among its rows, by id, else by case and
// repeat, else by a time or spend that no other row of the case has.
func (c *collector) foundAgain(arm evals.Arm, ofArm func(trials.MeasuredPair) trials.Row) (ids []string, grew bool) {
	known, byPlace, rowsOfCase := map[string]bool{}, map[string][]int{}, rowsByCase(arm)
	for i := range arm.Len() {
		row := arm.At(i)
		known[rowID(row)] = true
		place := row.Place()
		if !row.Numbered {
			place = markedPlace(row.Case, row.Time, row.Spend())
		}
		if place != "" {
			byPlace[place] = append(byPlace[place], i)
		}
	}
	found := map[string]int{} // by case
	for _, m := range c.Measured {
		for _, pair := range m.Pairs {
			run := ofArm(pair)
			at := byPlace[run.Slot]
			if at == nil {
				at = byPlace[markedPlace(pair.TestID, run.Time, run.Spend)]
			}
			switch {
			case known[run.ID]:
			case len(at) == 1 && traceOf(pair.TestID, run).Became(arm.At(at[0])):
				row := arm.At(at[0])
				ids = append(ids, rowID(row))
				found[row.Case]++
			case run.Value != nil:
				return nil, false
			}
		}
	}
	for id, n := range found {
		grew = grew || rowsOfCase[id] > n
	}
	return ids, grew
}

// markedPlace returns "" for a run that shows neither its time nor its spend.
func markedPlace(caseID string, when time.Time, spend trials.Spend) string {
	if when.IsZero() && spend == (trials.Spend{}) {
		return ""
	}
	return schemas.Hash([]any{caseID, when.UTC(), spend})
}
