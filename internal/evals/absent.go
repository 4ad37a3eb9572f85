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
// again, alone, raises nobody's due. Numbered repeats say more: an arm that has
// repeats 1 and 3 of one case, and 2 and 3 of another, was run three times.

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
	if len(own) >= len(other) || s.usual == nil {
		return nil
	}
	has := map[int]int{}
	for _, row := range own {
		has[row.Repeat]++
	}
	var skipped, rest []Row // the other arm's runs that have no mate
	rounds, seen := s.rounds[len(other)], map[int]int{}
	for _, mate := range other {
		seen[mate.Repeat]++
		switch nth := seen[mate.Repeat]; {
		case nth <= has[mate.Repeat]:
		case nth <= rounds[mate.Repeat]:
			skipped = append(skipped, mate)
		default:
			rest = append(rest, mate)
		}
	}
	due := min(len(other), max(s.usual[len(other)], len(own)+len(skipped)))
	for _, mate := range append(skipped, rest...)[:max(0, due-len(own))] {
		absent = append(absent, absentBeside(mate))
	}
	return absent
}

// numberedRounds returns how many runs of a case the side is due under each number of a
// repeat, by how many runs the other arm has of that case. It is due the numbers from its
// own lowest to its highest, if the other arm has them for most cases: so not those of a
// source that numbers its rows straight through.
func (s *side) numberedRounds(other *side) map[int]map[int]int {
	short := map[int]bool{}
	for i, runs := range other.runs {
		if len(s.runs[i]) < len(runs) {
			short[len(runs)] = true
		}
	}
	alike := map[int][]int{}
	for i, runs := range other.runs {
		if short[len(runs)] {
			alike[len(runs)] = append(alike[len(runs)], i)
		}
	}
	rounds := map[int]map[int]int{}
	for n, cases := range alike {
		own := s.repeatsOf(cases)
		if len(own) == 0 {
			continue
		}
		numbers := slices.Sorted(maps.Keys(own))
		rounds[n] = map[int]int{}
		for repeat, theirs := range other.repeatsOf(cases) {
			if numbers[0] <= repeat && repeat <= numbers[len(numbers)-1] && 2*theirs.cases > len(cases) {
				rounds[n][repeat] = max(1, own[repeat].mostRuns)
			}
		}
	}
	return rounds
}

// A repeatUse says how many cases have a repeat's number, and the most runs that one has under it.
type repeatUse struct{ cases, mostRuns int }

func (s *side) repeatsOf(cases []int) map[int]repeatUse {
	uses, runs := map[int]repeatUse{}, map[int]int{}
	for _, i := range cases {
		clear(runs)
		for _, at := range s.runs[i] {
			if row := s.rows.At(int(at)); row.Numbered {
				runs[row.Repeat]++
			}
		}
		for repeat, n := range runs {
			uses[repeat] = repeatUse{uses[repeat].cases + 1, max(uses[repeat].mostRuns, n)}
		}
	}
	return uses
}

// absentBeside returns the run that should have stood beside mate.
func absentBeside(mate Row) Row {
	return Row{
		Case: mate.Case, Label: mate.Label, Repeat: mate.Repeat, Phase: mate.Phase, Error: trials.Absent,
		Run: "absent beside " + string(mate.ID()), File: mate.File, Line: mate.Line,
	}
}
