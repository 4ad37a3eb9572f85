package evidence

import (
	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// rowID is as much of a row's identity as plans and measurements keep.
func rowID(row evals.Row) string { return string(row.ID()[:32]) }

// mostChecks is how many of one run's checks the ledger keeps.
const mostChecks = 1000

// stored returns a row as the ledger keeps it.
func stored(row evals.Row) trials.Row {
	kept := observed(row, evals.PassMark{})
	kept.ID, kept.Slot, kept.Spend = rowID(row), row.Slot(), row.Spend()
	kept.Model, kept.Runtime, kept.Skill = row.Model, row.Runtime, row.Skill
	kept.Time, kept.Cached = row.Time.UTC(), row.Cached
	return kept
}

// observed returns the part of a stored row that a receipt is made from.
func observed(row evals.Row, mark evals.PassMark) trials.Row {
	kept := trials.Row{Score: row.Result(), Symptom: row.Symptom, Case: row.CaseDigest}
	if passed := row.Passes(mark); passed != kept.Passes() {
		kept.Passed = &passed
	}
	if row.Model != "" {
		kept.ModelFamily = evals.Family(row.Model)
	}
	if row.Runtime != "" {
		kept.RuntimeFamily = evals.RuntimeFamily(row.Runtime)
	}
	for _, check := range row.Checks[:min(len(row.Checks), mostChecks)] {
		if check.Verdict == evals.NoVerdict {
			continue
		}
		if kept.Checks == nil {
			kept.Checks = map[string]bool{}
		}
		id := check.ID()
		others, repeated := kept.Checks[id]
		kept.Checks[id] = check.Verdict == evals.Pass && (others || !repeated)
	}
	return kept
}

// absentBeside returns the run that was due beside mate, and was not reported.
func absentBeside(mate trials.Row) trials.Row {
	return trials.Row{ID: schemas.Hash([]string{"evolve/absent/v1", mate.ID})[:32], Score: trials.Score{Error: trials.Absent}}
}
