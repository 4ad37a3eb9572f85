package fixed

import (
	"cmp"
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// A selector gives cases their kinds. No case is chosen twice, and only tests
// on a model and runtime that the candidate claims are chosen at all.
type selector struct {
	candidate trials.Candidate
	past      Past
	chosen    map[trials.Kind][]trials.Test
	taken     map[string]bool
}

func newSelector(c trials.Candidate, past Past) *selector {
	return &selector{candidate: c, past: past, chosen: map[trials.Kind][]trials.Test{}, taken: map[string]bool{}}
}

// fromCatalog takes each kind's tests in order of id.
func (s *selector) fromCatalog(catalog Catalog, cases int) {
	pools := map[trials.Kind][]trials.Test{}
	for _, t := range catalog.Tests {
		relevant := t.Kind == Preservation || !s.candidate.Cites() || t.ExpectedBehavior == s.candidate.ExpectedBehavior
		if relevant && s.candidate.Claims(t.Test) {
			pools[t.Kind] = append(pools[t.Kind], t.Test)
		}
	}
	for _, pool := range pools {
		slices.SortFunc(pool, func(a, b trials.Test) int { return cmp.Compare(a.ID, b.ID) })
	}
	s.cover(Targeted, pools[Targeted], cases)
	s.fill(Targeted, pools[Targeted], cases)
	s.fill(Preservation, pools[Preservation], PreservationCases)
	fresh := s.fresh(pools[Confirmation])
	s.cover(Confirmation, fresh, cases)
	s.fill(Confirmation, fresh, cases)
}

// fromBaseline preserves the best cases and splits those with room to improve
// by a draw that the seed fixes. It returns the size wanted.
func (s *selector) fromBaseline(baseline trials.Baseline, cases, most int) int {
	type drawn struct {
		trials.BaselineCase
		lot contracts.Digest
	}
	var all []drawn
	for _, c := range baseline.Cases {
		if s.candidate.Claims(c.Test) {
			all = append(all, drawn{c, baseline.Lot(c.Test)})
		}
	}
	tests := func(keep func(drawn) bool) (pool []trials.Test) {
		for _, c := range all {
			if keep(c) {
				pool = append(pool, c.Test)
			}
		}
		return pool
	}
	slices.SortStableFunc(all, func(a, b drawn) int { return cmp.Or(b.Mean.Cmp(a.Mean), cmp.Compare(a.lot, b.lot)) })
	s.fill(Preservation, tests(func(drawn) bool { return true }), PreservationCases)

	slices.SortStableFunc(all, func(a, b drawn) int { return cmp.Compare(a.lot, b.lot) })
	perfect := stats.NewRatio(1, 1)
	room := tests(func(c drawn) bool { return c.Mean.Cmp(perfect) < 0 && s.free(c.Test) })
	fresh := s.fresh(room)
	cases = cmp.Or(cases, max(minDefaultCases, min(distinct(room)/2, distinct(fresh), most)))
	s.cover(Confirmation, fresh, cases)
	s.cover(Targeted, room, cases)
	s.fill(Confirmation, fresh, cases)
	s.fill(Targeted, room, cases)
	return cases
}

// fresh returns the tests never planned for this candidate digest, those least
// used for the skill first.
func (s *selector) fresh(pool []trials.Test) []trials.Test {
	pool = slices.DeleteFunc(slices.Clone(pool), func(t trials.Test) bool { return known(t, s.past.Planned.spent[s.candidate.Digest]) })
	uses := func(t trials.Test) (most int) {
		for _, name := range namesOf(t) {
			most = max(most, s.past.Planned.uses[name])
		}
		return most
	}
	slices.SortStableFunc(pool, func(a, b trials.Test) int { return uses(a) - uses(b) })
	return pool
}

// cover starts a universal candidate's tests of one kind with the earliest few
// that span two model families and two runtimes, if the pool has such.
func (s *selector) cover(kind trials.Kind, pool []trials.Test, most int) {
	pool = slices.DeleteFunc(slices.Clone(pool), func(t trials.Test) bool { return !s.free(t) })
	if !s.candidate.Universal() || !trials.SpanTwoOfEach(pool) {
		return
	}
	for _, first := range pool {
		few, used := []trials.Test{first}, map[string]bool{}
		mark(first, used)
		for _, t := range pool {
			models, runtimes := trials.Spans(few)
			widens := !models && t.ModelFamily != first.ModelFamily || !runtimes && t.Runtime != first.Runtime
			if widens && !known(t, used) {
				few = append(few, t)
				mark(t, used)
			}
		}
		if trials.SpanTwoOfEach(few) && len(few) <= most {
			s.fill(kind, few, most)
			return
		}
	}
}

// fill takes free tests from the pool, in order, until the kind has enough.
func (s *selector) fill(kind trials.Kind, pool []trials.Test, enough int) {
	for _, t := range pool {
		if len(s.chosen[kind]) < enough && s.free(t) {
			t.Kind = kind
			s.chosen[kind] = append(s.chosen[kind], t)
			mark(t, s.taken)
		}
	}
	slices.SortFunc(s.chosen[kind], func(a, b trials.Test) int { return cmp.Compare(a.ID, b.ID) })
}

func (s *selector) free(t trials.Test) bool { return !known(t, s.taken) }

func (s *selector) ids(kind trials.Kind) (ids []string) {
	for _, t := range s.chosen[kind] {
		ids = append(ids, t.ID)
	}
	return ids
}

// shortfalls returns the reason codes of a deficient plan, in order.
func (s *selector) shortfalls(cases int) (reasons []string) {
	for kind, wanted := range map[trials.Kind]int{Targeted: cases, Preservation: PreservationCases, Confirmation: cases} {
		if len(s.chosen[kind]) < wanted {
			reasons = append(reasons, string(kind)+"-tests-missing")
		}
		if kind != Preservation && s.candidate.Universal() && !trials.SpanTwoOfEach(s.chosen[kind]) {
			reasons = append(reasons, string(kind)+"-coverage-missing")
		}
	}
	slices.Sort(reasons)
	return reasons
}

// namesOf lists what a case is known by: renaming one does not make it new.
func namesOf(t trials.Test) []string {
	if t.Case == "" {
		return []string{t.ID}
	}
	return []string{t.ID, "sha256:" + string(t.Case)}
}

func known(t trials.Test, names map[string]bool) bool {
	return slices.ContainsFunc(namesOf(t), func(name string) bool { return names[name] })
}

func mark(t trials.Test, names map[string]bool) {
	for _, name := range namesOf(t) {
		names[name] = true
	}
}

// distinct counts the cases among tests; one case may run under several conditions.
func distinct(tests []trials.Test) (n int) {
	seen := map[string]bool{}
	for _, t := range tests {
		if !known(t, seen) {
			n++
			mark(t, seen)
		}
	}
	return n
}

func indexed(list string, i int, field string) string {
	return fmt.Sprintf("%s[%d].%s", list, i, field)
}
