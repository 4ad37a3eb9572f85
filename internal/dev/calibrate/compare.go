package calibrate

import (
	"math/rand/v2"
	"strconv"

	"evolve/internal/evals"
	"evolve/internal/evals/compare"
)

// oneLook is `evolve compare` on so many repeats. It calls a change worse where
// --fail-on worse would fail it.
func oneLook(repeats int) rule {
	return func(_ *rand.Rand, suite []evalCase) (ending, error) {
		var baseline, candidate evals.List
		for i, c := range suite {
			for repeat := 1; repeat <= repeats; repeat++ {
				baseline = append(baseline, rowOf(strconv.Itoa(i), repeat, c.baseline))
				candidate = append(candidate, rowOf(strconv.Itoa(i), repeat, c.candidate))
			}
		}
		c, err := compare.Arms(baseline, candidate, compare.Options{})
		if err != nil {
			return ending{}, err
		}
		return ending{c.Verdict == compare.Better, c.Harmful(), len(baseline) + len(candidate)}, nil
	}
}

// rowOf makes one run, and reports it as a plain table with no run column would.
func rowOf(caseID string, repeat int, arm arm) evals.Row {
	score := scoreOf(arm(repeat))
	row := evals.Row{Case: caseID, Label: caseID, Repeat: repeat, Numbered: true, Anonymous: true, Error: score.Error}
	if score.Value != nil {
		row.Score, row.Scored = *score.Value, true
	}
	return row
}
