package try

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/trials"
)

// absent returns a lost run for each wanted case that an arm's rows lack.
func (c *commandRun) absent(b batch, arm run.Arm, rows evals.List) (lost evals.List) {
	reported, wanted := casesIn(rows), b.wanted(arm)
	for _, test := range c.standing.Plan.Tests {
		if !reported[test.ID] && slices.Contains(wanted, b.lineOf(test.ID)) {
			lost = append(lost, evals.Row{Case: test.ID, Label: c.Label(test.ID), CaseDigest: test.Case, Repeat: 1, Error: trials.Absent})
		}
	}
	return lost
}

// outageIn returns the error for a batch that has lost all its runs, or all of one arm's if those are several.
func outageIn(rows [2]evals.List) error {
	for i, own := range rows {
		if allLost(own) && (len(own) >= run.MaxLostInARow || allLost(rows[1-i])) {
			return fault.New(fault.System, "harness-"+string(own[0].Error), "stopped, because every run of the %s in a batch was lost (%s)",
				own[0].Arm, own[0].Error).
				WithHint("finished runs are kept, and the same command resumes")
		}
	}
	return nil
}

func allLost(rows evals.List) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row evals.Row) bool { return !row.Lost() })
}
