package evidence

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// A row with neither a run id nor a time gets a new id in each table that it is pasted into.
// Its score cannot tell it from a new run. But if it says what the run spent, and a whole
// round of cases spent and scored just what they did before, that round is the old one.

// mostMarked is how many rows a plan keeps the marks of.
const mostMarked = 10_000

// markOf returns what stands for such a row in any table, in the form of a row's id.
func markOf(caseID string, result trials.Score, spend trials.Spend) string {
	return schemas.Hash([]any{"evolve/spent/v1", caseID, result, spend})[:32]
}

func needsMark(row evals.Row) bool {
	return row.Anonymous && row.Time.IsZero() && row.Scored && row.Spend() != trials.Spend{}
}

// checkNotPasted refuses the pairs if either arm has a round that a plan was made from, or that this one has recorded.
func (c *collector) checkNotPasted(pairs []runPair) error {
	rounds := map[trials.Arm]map[int][]evals.Row{trials.BaselineArm: {}, trials.CandidateArm: {}}
	for _, pair := range pairs {
		for arm, row := range map[trials.Arm]evals.Row{trials.BaselineArm: pair.Baseline, trials.CandidateArm: pair.Candidate} {
			if needsMark(row) {
				rounds[arm][row.Repeat] = append(rounds[arm][row.Repeat], row)
			}
		}
	}
	recorded := c.traces(func(trials.Measurement) bool { return true })
	return cmp.Or(
		c.checkRounds(trials.BaselineArm, rounds[trials.BaselineArm], recorded.Baseline),
		c.checkRounds(trials.CandidateArm, rounds[trials.CandidateArm], recorded.Candidate))
}

func (c *collector) checkRounds(arm trials.Arm, rounds map[int][]evals.Row, recorded []evals.Trace) error {
	if len(rounds) == 0 {
		return nil
	}
	marks := map[string]bool{}
	for _, t := range recorded {
		marks[markOf(t.Case, t.Result, t.Spend)] = true
	}
	isNew := func(row evals.Row) bool {
		mark := markOf(row.Case, row.Result(), row.Spend())
		return !marks[mark] && (c.Rules.Chose == nil || !c.Rules.Chose(mark))
	}
	for _, repeat := range slices.Sorted(maps.Keys(rounds)) {
		rows := rounds[repeat]
		// A figure that is the same for every case was not measured.
		varies := slices.ContainsFunc(rows, func(row evals.Row) bool { return !reflect.DeepEqual(row.Spend(), rows[0].Spend()) })
		if varies && !slices.ContainsFunc(rows, isNew) {
			return fault.Refuse("rows-reused", "in repeat %d, the %s scored and spent on every case just what an earlier run did", repeat, arm).
				At(rows[0].File, rows[0].Line).WithHint("leave out the old rows; if they are new runs, give the table a run or time column")
		}
	}
	return nil
}
