package evidence

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// likeness is what still tells a row after it has been copied into another table,
// if it has neither a run id nor a time. A plan keeps it beside the row's identity.
func likeness(row evals.Row) (string, bool) {
	if !row.Anonymous || !row.Time.IsZero() || !row.Scored {
		return "", false
	}
	return schemas.Hash([]any{"evolve/likeness/v1", row.Case, row.Repeat, row.Score})[:32], true
}

// fewestNoisy is how many cases must vary between repeats before it is beyond
// belief that new runs matched old ones score for score.
const fewestNoisy = 3

// checkCopied refuses baseline rows that all say just what the rows that chose the
// cases said. An eval with no noise does that honestly, and biases nothing.
func checkCopied(guard trials.Guard, taken [][]evals.Row) error {
	noisy := 0
	for _, rows := range taken {
		for _, row := range rows {
			if like, ok := likeness(row); row.Scored && (!ok || !guard.Chose[like]) {
				return nil
			}
		}
		if slices.ContainsFunc(rows, func(row evals.Row) bool { return row.Scored && rows[0].Scored && !row.Score.Equal(rows[0].Score) }) {
			noisy++
		}
	}
	if noisy < fewestNoisy {
		return nil
	}
	first := slices.Concat(taken...)[0]
	return fault.Refuse("rows-chose-cases", "the baseline's rows repeat, score for score, the runs that chose the plan's cases").At(first.File, first.Line).
		WithHint("run the baseline again too; if these really are new runs, give the table a `run` or `time` column")
}
