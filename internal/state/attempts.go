package state

import (
	"cmp"
	"slices"

	"evolve/trials"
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

// chargedFor counts the skill's earlier attempts that a new plan for c pays for.
// Those at "better" count since the last that succeeded, and those at "no-worse"
// for each version. Reviewers' attempts are counted apart from authors' own.
func (s *State) chargedFor(attempts []Attempt, c Candidate, goal trials.Goal, independent bool) (n int) {
	var alike []Attempt
	var lastSuccess int64
	for _, a := range attempts {
		if a.Goal == goal && a.Independent == independent {
			alike = append(alike, a)
			lastSuccess = max(lastSuccess, s.provedBetterAt(a))
		}
	}
	for _, a := range alike {
		if a.Entry.Seq > lastSuccess && (goal == trials.GoalBetter || a.Candidate.Digest == c.Digest) {
			n++
		}
	}
	return n
}

// provedBetterAt returns the entry in which an attempt showed a gain, or 0. A
// sequential test does so with its last batch, and a fixed plan when it is accepted.
func (s *State) provedBetterAt(a Attempt) int64 {
	switch {
	case a.Sequential && s.FindingOf(a.Candidate, a.Plan) == trials.Better:
		return s.lastActive(a.Plan)
	case !a.Sequential && a.Decision.Outcome.Verdict == trials.ShadowAccepted:
		return a.Decision.Seq
	}
	return 0
}
