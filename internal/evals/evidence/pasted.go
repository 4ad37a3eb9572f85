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

// A spending counts the runs of each case, on each arm, by what they spent.
type spending map[[2]string]map[string]int

func (s spending) add(arm, caseID string, spend trials.Spend) {
	if spend == (trials.Spend{}) {
		return
	}
	key := [2]string{arm, caseID}
	if s[key] == nil {
		s[key] = map[string]int{}
	}
	s[key][string(schemas.Canonical(spend))]++
}

func (s spending) has(arm, caseID string, spend trials.Spend) bool {
	return s[[2]string{arm, caseID}][string(schemas.Canonical(spend))] > 0
}

// reruns counts the runs after each case's first, and those of them that spent what another run of the case did.
func (s spending) reruns() (all, alike int) {
	for _, counts := range s {
		for _, runs := range counts {
			all, alike = all+runs, alike+runs-1
		}
		all--
	}
	return all, alike
}

// tellsRunsApart reports whether at most one rerun in ten spent what another run of its case did.
func (s spending) tellsRunsApart() bool {
	all, alike := s.reruns()
	return 10*alike <= all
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

// checkNotPasted refuses the pairs if either arm has a round twice, or one that a plan was made from or that this one has recorded.
func (c *collector) checkNotPasted(pairs []runPair) error {
	var baseline, candidate []evals.Row
	for _, pair := range pairs {
		baseline, candidate = append(baseline, pair.Baseline), append(candidate, pair.Candidate)
	}
	rounds := append(roundsOf(trials.BaselineArm, baseline), roundsOf(trials.CandidateArm, candidate)...)
	if len(rounds) == 0 {
		return nil
	}
	pasted := c.knownRuns().firstCopy(rounds)
	if pasted == nil {
		return nil
	}
	first := pasted.rows[0]
	return fault.Refuse("rows-reused", "in repeat %d, the %s spent on every case just what an earlier run did", first.Repeat, pasted.arm).
		At(first.File, first.Line).WithHint("leave out the old rows; if they are new runs, give the table a run or time column")
}

// knownRuns are those that a plan was made from, and those that it has recorded.
type knownRuns struct {
	chose func(mark string) bool // may be nil
	marks map[trials.Arm]map[string]bool
	spent spending
}

func (c *collector) knownRuns() *knownRuns {
	recorded := c.traces(func(trials.Measurement) bool { return true })
	k := &knownRuns{chose: c.Rules.Chose, marks: map[trials.Arm]map[string]bool{}, spent: spending{}}
	for arm, traces := range map[trials.Arm][]evals.Trace{trials.BaselineArm: recorded.Baseline, trials.CandidateArm: recorded.Candidate} {
		k.marks[arm] = map[string]bool{}
		for _, t := range traces {
			k.add(arm, t.Case, t.Result, t.Spend)
		}
	}
	return k
}

func (k *knownRuns) add(arm trials.Arm, caseID string, result trials.Score, spend trials.Spend) {
	k.marks[arm][markOf(caseID, result, spend)] = true
	k.spent.add(string(arm), caseID, spend)
}

// hasAll reports whether a round is measured, and all its runs are known ones: by their marks, or if
// bySpending, by what they spent alone.
func (k *knownRuns) hasAll(r round, bySpending bool) bool {
	for _, row := range r.rows {
		mark := markOf(row.Case, row.Result(), row.Spend())
		known := k.marks[r.arm][mark] || k.chose != nil && k.chose(mark) || bySpending && k.spent.has(string(r.arm), row.Case, row.Spend())
		if !known {
			return false
		}
	}
	return r.isMeasured()
}

// firstCopy returns an offered round that copies known runs or another of them, or nil. It takes the others in.
func (k *knownRuns) firstCopy(offered []round) (copied *round) {
	// Recorded reruns speak first, since partial copies in the offer would make the figures look coarse.
	if reruns, alike := k.spent.reruns(); reruns > 0 && k.spent.tellsRunsApart() {
		neverAlike := alike == 0 // so even a run whose score was corrected can be known
		if at := slices.IndexFunc(offered, func(r round) bool { return k.hasAll(r, neverAlike) }); at >= 0 {
			return &offered[at]
		}
	}
	for _, r := range offered {
		if k.hasAll(r, false) {
			copied = cmp.Or(copied, &r)
			continue
		}
		for _, row := range r.rows {
			k.add(r.arm, row.Case, row.Result(), row.Spend())
		}
	}
	if !k.spent.tellsRunsApart() {
		return nil
	}
	return copied
}
