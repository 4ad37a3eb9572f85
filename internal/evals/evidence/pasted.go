package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/schemas"
	"evolve/trials"
)

// A row with neither a run id nor a time gets a new id in each table that it is pasted into.
// Its score cannot tell it from a new run. But if it says what the run spent, and a whole
// round of cases spent and scored just what they did before, that round is the old one.
// That holds only for figures that new runs would hardly repeat: not for whole seconds,
// nor for the size of a prompt.

// mostMarked is how many rows a plan keeps the marks of.
const mostMarked = 10_000

// markOf returns what stands for such a row in any table, in the form of a row's id.
func markOf(caseID string, result trials.Score, spend trials.Spend) string {
	return schemas.Hash([]any{"evolve/spent/v1", caseID, result, spend})[:32]
}

func needsMark(row evals.Row) bool {
	return row.Anonymous && row.Time.IsZero() && row.Scored && row.Spend() != trials.Spend{}
}

// A spending is what the runs of each case spent on each arm.
type spending map[[2]string][]string

func (s spending) add(arm, caseID string, spend trials.Spend) {
	if key := [2]string{arm, caseID}; spend != (trials.Spend{}) {
		s[key] = append(s[key], string(schemas.Canonical(spend)))
	}
}

// tellsRunsApart reports whether at most one rerun in ten spent what another run of its case did.
func (s spending) tellsRunsApart() bool {
	reruns, alike := 0, 0
	for _, spends := range s {
		reruns += len(spends) - 1
		alike += len(spends) - len(slices.Compact(slices.Sorted(slices.Values(spends))))
	}
	return 10*alike <= reruns
}

// A round is one arm's rows of one repeat.
type round struct {
	arm  trials.Arm
	rows []evals.Row
}

// roundsOf returns the rounds that the rows with no id of their own make.
func roundsOf(arm trials.Arm, rows []evals.Row) (rounds []round) {
	byRepeat := map[int][]evals.Row{}
	for _, row := range rows {
		if needsMark(row) {
			byRepeat[row.Repeat] = append(byRepeat[row.Repeat], row)
		}
	}
	for _, repeat := range slices.Sorted(maps.Keys(byRepeat)) {
		rounds = append(rounds, round{arm, byRepeat[repeat]})
	}
	return rounds
}

// isMeasured reports whether the round has two different figures of three digits or more.
func (r round) isMeasured() bool {
	long := map[string]bool{}
	for _, row := range r.rows {
		if spend := row.Spend(); isLong(spend.Tokens) || isLong(spend.Cost) || isLong(spend.Seconds) {
			long[string(schemas.Canonical(spend))] = true
		}
	}
	return len(long) > 1
}

func isLong(figure *float64) bool {
	if figure == nil {
		return false
	}
	digits, _, _ := strings.Cut(strconv.FormatFloat(*figure, 'e', -1, 64), "e")
	return len(digits) >= len("1.23")
}

// checkNotPasted refuses the pairs if either arm has a round that a plan was made from, or that this one has recorded.
func (c *collector) checkNotPasted(pairs []runPair) error {
	var baseline, candidate []evals.Row
	for _, pair := range pairs {
		baseline, candidate = append(baseline, pair.Baseline), append(candidate, pair.Candidate)
	}
	rounds := append(roundsOf(trials.BaselineArm, baseline), roundsOf(trials.CandidateArm, candidate)...)
	if len(rounds) == 0 {
		return nil
	}
	marks, spent := c.recordedSpending()
	var pasted *round
	for _, r := range rounds {
		isNew := func(row evals.Row) bool {
			mark := markOf(row.Case, row.Result(), row.Spend())
			return !marks[r.arm][mark] && (c.Rules.Chose == nil || !c.Rules.Chose(mark))
		}
		if r.isMeasured() && !slices.ContainsFunc(r.rows, isNew) {
			pasted = cmp.Or(pasted, &r)
			continue
		}
		for _, row := range r.rows {
			spent.add(string(r.arm), row.Case, row.Spend())
		}
	}
	if pasted == nil || !spent.tellsRunsApart() {
		return nil
	}
	first := pasted.rows[0]
	return fault.Refuse("rows-reused", "in repeat %d, the %s scored and spent on every case just what an earlier run did", first.Repeat, pasted.arm).
		At(first.File, first.Line).WithHint("leave out the old rows; if they are new runs, give the table a run or time column")
}

// recordedSpending returns the marks of each arm's recorded runs, and what they spent.
func (c *collector) recordedSpending() (map[trials.Arm]map[string]bool, spending) {
	recorded := c.traces(func(trials.Measurement) bool { return true })
	marks, spent := map[trials.Arm]map[string]bool{}, spending{}
	for arm, traces := range map[trials.Arm][]evals.Trace{trials.BaselineArm: recorded.Baseline, trials.CandidateArm: recorded.Candidate} {
		marks[arm] = map[string]bool{}
		for _, t := range traces {
			marks[arm][markOf(t.Case, t.Result, t.Spend)] = true
			spent.add(string(arm), t.Case, t.Spend)
		}
	}
	return marks, spent
}
