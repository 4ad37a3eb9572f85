package state

import (
	"cmp"
	"slices"
)

// An Attempt is one READY plan, with its candidate.
type Attempt struct {
	Plan
	Candidate Candidate
}

// Attempts returns every READY plan for a skill, in any run, oldest first.
func (s *State) Attempts(skill string) (all []Attempt) {
	for _, run := range s.RunsOf(skill) {
		for _, c := range s.Candidates(run) {
			for _, p := range c.Plans {
				if p.Ready() {
					all = append(all, Attempt{p, c})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b Attempt) int { return cmp.Compare(a.Entry.Seq, b.Entry.Seq) })
	return all
}
