package try

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"evolve/internal/lab/run"
	"evolve/internal/report"
	"evolve/trials"
)

// Subject says what is tested against what.
func (t *Test) Subject() string {
	switch {
	case t.BaselineModel == "":
		return "your edit against " + t.Baseline.Name
	case t.Against == "":
		return fmt.Sprintf("%s against %s, with the same skill", t.Model, t.BaselineModel)
	}
	return fmt.Sprintf("your edit on %s against %s on %s", t.Model, t.Baseline.Name, t.BaselineModel)
}

// BaselineName heads the baseline's column.
func (t *Test) BaselineName() string {
	if t.Baseline.Snapshot == nil {
		return noSkill.Name
	}
	return cmp.Or(t.BaselineModel, t.Baseline.Name)
}

// Explain adds to the ledger's finding what only the lab knows: the words of the
// checks that moved, whether the skill was opened, and why runs gave no score.
func (t *Test) Explain(r Summary) report.Edit {
	cases := t.Runs(r.Assessment)
	edit := report.Edit{
		Skill: t.Title, Subject: t.Subject(), Cost: r.Cost,
		Test: r.Relabel(t.labels.Case), Decision: r.Decision.Assessment.Relabel(t.labels.Case), LateVetoes: r.Decision.LateVetoes,
	}
	for _, c := range movedChecks(CheckTallies(cases)) {
		edit.Checks = append(edit.Checks, report.MovedCheck{
			Case: c.Case, Check: c.Check, Baseline: c.Baseline.String(), Candidate: c.Candidate.String(),
		})
	}
	opened := Opened(cases...)
	if opened.Candidate.Of > 0 {
		edit.Opened = opened.Candidate.String() + " of the candidate's runs"
	}
	if opened.Baseline.Of > 0 && t.Baseline.Snapshot != nil {
		edit.Opened += ", and " + opened.Baseline.String() + " of the baseline's"
	}
	if opened.Candidate.Of > 0 && opened.Candidate.Yes+opened.Baseline.Yes == 0 {
		edit.Warnings = append(edit.Warnings, "no run opened the skill, so nothing in it was put to the test; see to its description first")
	}
	edit.Warnings = append(edit.Warnings, run.Unscored(Records(cases...))...)
	if r.IgnoresList && r.Finding == trials.Open {
		edit.Warnings = append(edit.Warnings, "the --run command ignores $EVOLVE_CASES, so each rerun of one case cost the whole suite")
	}
	if r.Capped {
		edit.Warnings = append(edit.Warnings, fmt.Sprintf("stopped at --max-cost %g", t.MaxCost))
	}
	return edit
}

// clearMove is a difference, in runs, that stands out from the one or two by which any noisy check varies.
const clearMove = 3

// movedChecks returns the checks whose pass rate moved by a quarter or more: falls first, and the
// largest first. Slight moves are left out where there are clearer ones, or they would pass for
// what the edit did. The rest say where to look, and prove nothing.
func movedChecks(tallies []CheckTally) []CheckTally {
	moved := slices.DeleteFunc(tallies, func(t CheckTally) bool { return math.Abs(t.Move()) < 0.25 })
	most := 0
	for _, t := range moved {
		most = max(most, t.runsMoved())
	}
	moved = slices.DeleteFunc(moved, func(t CheckTally) bool {
		turned := math.Abs(t.Move()) == 1 && t.runsMoved() > 1 // from always to never, or back
		return !turned && t.runsMoved() < min(most, clearMove)
	})
	slices.SortStableFunc(moved, func(a, b CheckTally) int {
		return cmp.Or(cmp.Compare(math.Copysign(1, a.Move()), math.Copysign(1, b.Move())), cmp.Compare(math.Abs(b.Move()), math.Abs(a.Move())))
	})
	return moved
}

// FilesOf returns the folder that holds what a run produced, if it produced anything.
func (t *Test) FilesOf(o run.Record) string { return t.journal.FilesOf(o.Slot) }

// BatchesDir returns the folder that holds what a Command wrote.
func (t *Test) BatchesDir() string { return filepath.Join(t.journal.Dir, "batches") }
