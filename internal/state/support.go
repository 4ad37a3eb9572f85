package state

import (
	"slices"

	"evolve/patterns"
	"evolve/trials"
)

// FindPatterns returns those of the ids that a candidate of the run can name. It
// reads receipts only for one that the compiles do not settle.
func (s *State) FindPatterns(run Run, ids []string) map[string]patterns.Pattern {
	found := map[string]patterns.Pattern{}
	look := func(among []patterns.Pattern, holds func(patterns.Pattern) bool) (done bool) {
		for _, p := range among {
			if _, known := found[p.ID]; !known && holds(p) && slices.Contains(ids, p.ID) {
				found[p.ID] = p
			}
		}
		return len(found) == len(ids)
	}
	if len(ids) == 0 {
		return found
	}
	// The id of a pattern of no case covers its evidence, so it means what it did in any compile.
	general := func(p patterns.Pattern) bool { return p.Signature.Case == "" }
	leading, _ := s.LeadingPatterns(run)
	current := s.Evidence(run).Compiled
	if look(leading.Patterns, func(p patterns.Pattern) bool { return current || general(p) }) {
		return found
	}
	for _, id := range s.runsBehind(run) {
		for r := range Compile.newestFirst(s, id) {
			if look(r.Outcome.Patterns, general) {
				return found
			}
		}
	}
	if run.Rules > 1 {
		look(s.Patterns(run).Patterns, func(patterns.Pattern) bool { return true })
	}
	return found
}

// Cited returns the patterns that a candidate cites, as they stood then, in rank order.
func (s *State) Cited(c Candidate) []patterns.Pattern {
	if c.Run.Rules == 1 {
		return ranked(s.FindPatterns(c.Run, c.PatternIDs))
	}
	return c.cited
}

// Support returns an eligible pattern that stands behind a plan's goal: for "better"
// one of failure, and for "no-worse" any. The candidate need not cite it. A fixed
// plan can rest on any that it does cite.
func (s *State) Support(c Candidate, p Plan) (patterns.Pattern, bool) {
	cited := s.Cited(c)
	if len(cited) > 0 && !p.Sequential {
		return cited[0], true
	}
	leading, _ := s.LeadingPatterns(c.Run) // which may spare a pass over the receipts
	if found, ok := firstServing(p.Goal, slices.Concat(cited, leading.Patterns)); ok {
		return found, true
	}
	return firstServing(p.Goal, s.Patterns(c.Run).Patterns)
}

func firstServing(goal trials.Goal, all []patterns.Pattern) (patterns.Pattern, bool) {
	for _, p := range all {
		if p.Status == patterns.Eligible && (goal == trials.GoalNoWorse || p.Signature.Outcome != patterns.Success) {
			return p, true
		}
	}
	return patterns.Pattern{}, false
}

// Fixes says what the candidate's leading plan measured of each failure that it cites.
// If it cites none of a case, they are the commonest failures of that plan's own baseline runs.
func (s *State) Fixes(c Candidate) []trials.Fix {
	return trials.Fixes(c.Skill, s.Cited(c), s.Measured(s.LeadingPlan(c)))
}
