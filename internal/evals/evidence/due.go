package evidence

import (
	"slices"

	"evolve/internal/evals"
	"evolve/trials"
)

// dues are how many runs of a case each arm must report, or be absent from.
type dues struct{ baseline, candidate int }

// dueOf returns the dues of a case. A run that was reported is never absent, though it
// was left out as a replay or was recorded before: as when one arm alone is made again.
func (c *collector) dueOf(t trials.Test, m *evals.Matched) dues {
	if m.Baseline.Replays+m.Candidate.Replays > 0 {
		return dues{}
	}
	dueOfArm := func(runs *evals.Runs, own, other int) int {
		someRecorded := own > reported(runs.Rows...)
		if !someRecorded || own < other {
			return c.owed[t.ID]
		}
		runs.Rows = slices.DeleteFunc(runs.Rows, func(row evals.Row) bool { return row.Error == trials.Absent })
		return 0
	}
	baseline, candidate := c.offered.baseline[m.ID], c.offered.candidate[m.ID]
	return dues{dueOfArm(&m.Baseline, baseline, candidate), dueOfArm(&m.Candidate, candidate, baseline)}
}

func rowsByCase(arm evals.Arm) map[string]int {
	rows := map[string]int{}
	for row := range arm.All() {
		rows[row.Case] += reported(row)
	}
	return rows
}

// unfilled reports whether a row is a line of a table that nobody has run yet.
func unfilled(row evals.Row) bool {
	blank := row.Error == trials.Ungraded && row.Time.IsZero() && row.Spend() == trials.Spend{}
	return blank && (row.Anonymous || row.Phase != "")
}

// unfilledTodo reports whether that table is the to-do table, which states a phase. Beside
// a run of the other arm such a line is absent: as a failure, half a table would be WORSE.
func unfilledTodo(row evals.Row) bool { return unfilled(row) && row.Phase != "" }
