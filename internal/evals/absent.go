package evals

import (
	"maps"
	"slices"

	"evolve/trials"
)

// A harness that writes no row for a run that went badly would otherwise show
// only its good ones. But arms may differ in their repeats on purpose: ten old
// runs against three new ones. So an arm is due as many runs of a case as it has
// of any other, and no more than the other arm has. A case that both arms ran
// again, alone, raises nobody's due.

// usualRuns returns the most runs that an arm has of a case, among the cases of
// which the other arm has at most a given number.
func usualRuns(own, other [][]int32) map[int]int {
	usual := map[int]int{}
	for i := range own {
		if n := len(other[i]); n > 0 {
			usual[n] = max(usual[n], len(own[i]))
		}
	}
	most := 1
	for _, n := range slices.Sorted(maps.Keys(usual)) {
		most = max(most, usual[n])
		usual[n] = most
	}
	return usual
}

// absent returns a row for each run of a case that the side was due to report and did not.
func (s *side) absent(own, other []Row) (absent []Row) {
	missing := min(len(other), s.usual[len(other)]) - len(own)
	if missing <= 0 {
		return nil
	}
	has := map[int]int{}
	for _, row := range own {
		has[row.Repeat]++
	}
	for _, mate := range other {
		if has[mate.Repeat] > 0 {
			has[mate.Repeat]--
		} else if len(absent) < missing {
			absent = append(absent, absentBeside(mate))
		}
	}
	return absent
}

// absentBeside returns the run that should have stood beside mate.
func absentBeside(mate Row) Row {
	return Row{
		Case: mate.Case, Label: mate.Label, Repeat: mate.Repeat, Phase: mate.Phase, Error: trials.Absent,
		Run: "absent beside " + string(mate.ID()), File: mate.File, Line: mate.Line,
	}
}
