package calibrate

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/sequential"
)

// fromTables is the sequential test as `evolve record` feeds it, from tables in
// which nothing but a repeat's number tells one run from another. Their refusal as
// replays ends the test, as does a batch of which nothing counts.
func fromTables(_ *rand.Rand, suite []evalCase) (end ending, _ error) {
	plan := seqplan.Plan{Goal: trials.GoalBetter, Margin: sequential.DefaultMargin}
	tests := map[string]trials.Test{}
	for i := range suite {
		test := trials.Test{ID: strconv.Itoa(i), ModelFamily: trials.Unknown, Runtime: trials.Unknown}
		plan.Tests, tests[test.ID] = append(plan.Tests, test), test
	}
	intake := trials.Intake{Plan: plan.Summary(), Progress: seqplan.NewProgress(plan), Tests: tests}
	for {
		owed := intake.Progress.Owed(trials.Budget{})
		if len(owed) == 0 {
			break
		}
		end.runs += 2 * len(owed)
		taken, err := evidence.Collect(intake, evidence.Offer{
			Baseline:  tableOf(owed, fmt.Sprint("baseline ", end.runs), func(i int) arm { return suite[i].baseline }),
			Candidate: tableOf(owed, fmt.Sprint("candidate ", end.runs), func(i int) arm { return suite[i].candidate }),
		})
		if fault.Is(err, "rows-reused") || err == nil && len(taken.Pairs) == 0 {
			break
		}
		if err != nil {
			return end, err
		}
		intake.Progress.Add(taken.Measurement)
		intake.Measured = append(intake.Measured, taken.Measurement)
	}
	finding := intake.Progress.Finding()
	end.accepted, end.worse = finding == trials.Better, finding == trials.Worse
	return end, nil
}

// tableOf makes one arm's runs of a batch. source stands for the table's digest.
func tableOf(owed []trials.Owed, source string, armOf func(caseIndex int) arm) evals.Arm {
	var rows evals.List
	for _, o := range owed {
		index, _ := strconv.Atoi(o.TestID)
		row := rowOf(o.TestID, o.Repeat, armOf(index))
		row.Run = source
		rows = append(rows, row)
	}
	return evals.Arm{Rows: rows}
}
