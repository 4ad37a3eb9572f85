package evals

import (
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// dropCopies leaves out the rows that an earlier source has already given, so
// that a copy of a file is not one more repeat.
func (set *Set) dropCopies() error {
	sources := map[string]int{}
	for _, s := range set.sheets {
		runs := map[string]bool{}
		for _, of := range s.Settings {
			runs[of.Run] = true
		}
		for run := range runs {
			sources[run]++
		}
	}
	first := map[contracts.Digest]*record{}
	for n, s := range set.sheets {
		if slices.ContainsFunc(s.Settings, func(of Setting) bool { return sources[of.Run] > 1 }) {
			if err := set.dropCopiesFrom(n, first); err != nil {
				return err
			}
		}
	}
	return nil
}

func (set *Set) dropCopiesFrom(n int, first map[contracts.Digest]*record) error {
	s := set.sheets[n]
	var fresh []record
	for at, row := range set.placed(n, n+1) {
		r, id := &s.records[at.record], row.ID()
		switch earlier, ok := first[id]; {
		case !ok:
			first[id], fresh = r, append(fresh, *r)
		case earlier.part != r.part || earlier.whole != r.whole:
			return fault.Refuse("duplicate-row", "has the same run, case, arm and repeat as a row of an earlier file, and another score").
				At(row.File, row.Line).WithHint("name only the file that is right, or give each run its own id")
		}
	}
	if copies := len(s.records) - len(fresh); copies > 0 {
		advice := ""
		if s.Format == "table" {
			advice = "; if it is another run with the same results, say so in a run column"
		}
		set.Warnings = append(set.Warnings, fmt.Sprintf("%s: left out %d of its rows, which an earlier file also has%s", s.Path, copies, advice))
	}
	s.records = fresh
	return nil
}

// checkGrown refuses two sources with no run id if one may be the other with more
// repeats. To read both would count the earlier runs twice.
func (set *Set) checkGrown() error {
	runs := map[int]map[numberedRun]bool{}
	runsOf := func(n int) map[numberedRun]bool {
		if runs[n] == nil {
			runs[n] = map[numberedRun]bool{}
			for _, row := range set.placed(n, n+1) {
				runs[n][numberedRunOf(row)] = true
			}
		}
		return runs[n]
	}
	for i, early := range set.sheets {
		for j, late := range set.sheets {
			if early.Len() == 0 || early.Len() >= late.Len() || early.Cases() != late.Cases() {
				continue
			}
			within := true
			for _, row := range set.placed(i, i+1) {
				within = row.Anonymous && row.Numbered && runsOf(j)[numberedRunOf(row)]
				if !within {
					break
				}
			}
			if within {
				return fault.Refuse("duplicate-row", "has every case, arm and repeat of %s too, and nothing shows that they are other runs", early.Path).
					At(late.Path, 0).WithHint("if it grew from that file, give it alone; %s", HowToShowRuns)
			}
		}
	}
	return nil
}

// A numberedRun is all that a row with no run id says.
type numberedRun struct {
	arm, slot, score string
	marks
}

func numberedRunOf(r Row) numberedRun {
	return numberedRun{arm: r.Arm, slot: r.Slot(), score: r.Score.String(), marks: marksOf(r)}
}
