package service

import (
	"cmp"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/patterns"
	"evolve/trials"
)

const (
	mostCited  = 64 // by one candidate
	firstCited = 10 // of the patterns of cases, by default
)

// toCite returns the patterns with these ids or, without any, the leading eligible failures.
func toCite(st *state.State, run state.Run, ids []string) ([]patterns.Pattern, error) {
	if len(ids) > 0 {
		return named(st, run, ids)
	}
	ranking, _ := st.LeadingPatterns(run)
	if run.Rules > 1 && !st.Evidence(run).Compiled {
		ranking = st.Patterns(run)
	}
	for _, outcome := range []patterns.Outcome{patterns.Failure, patterns.Recovered} {
		if cited := leading(ranking, func(s patterns.Signature) bool { return s.Outcome == outcome }); len(cited) > 0 {
			return cited, nil
		}
	}
	if run.Rules == 1 {
		return nil, state.ErrOldRules(run.Run, "a candidate that cites no eligible pattern")
	}
	return nil, nil
}

func named(st *state.State, run state.Run, ids []string) (cited []patterns.Pattern, err error) {
	known := st.FindPatterns(run, slices.Compact(slices.Sorted(slices.Values(ids))))
	for i, id := range ids {
		p, ok := known[id]
		if !ok {
			return nil, fault.Refuse("unsupported-candidate", "--pattern number %d is no pattern of this version of %s", i+1, run.Contract.Skill)
		}
		cited = append(cited, p)
	}
	return cited, nil
}

func leading(all patterns.Ranking, wanted func(patterns.Signature) bool) []patterns.Pattern {
	eligible := slices.DeleteFunc(slices.Clone(all.Patterns), func(p patterns.Pattern) bool {
		return p.Status != patterns.Eligible || !wanted(p.Signature)
	})
	return patterns.Leading(eligible, firstCited, mostCited)
}

// claim makes c cite the patterns, and claim what they show.
func claim(c *trials.Candidate, cited []patterns.Pattern) error {
	c.PatternIDs = nil
	for _, p := range cited {
		c.ExpectedBehavior = cmp.Or(c.ExpectedBehavior, p.Signature.ExpectedBehavior)
		if p.Signature.ExpectedBehavior != c.ExpectedBehavior {
			return fault.Refuse("unsupported-candidate", "the patterns are about different behaviours, %s and %s",
				c.ExpectedBehavior, p.Signature.ExpectedBehavior).
				WithHint("choose those about one with --pattern; `evolve compile --all` lists them")
		}
		c.PatternIDs = append(c.PatternIDs, p.ID)
		c.ModelFamilies, c.Runtimes = append(c.ModelFamilies, p.Signature.ModelFamily), append(c.Runtimes, p.Signature.Runtime)
	}
	for _, list := range []*[]string{&c.PatternIDs, &c.ModelFamilies, &c.Runtimes} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return nil
}

// cite gives a start's candidate its patterns. found is as much of it as the ledger has.
func (r StartRequest) cite(st *state.State, found Target, c *trials.Candidate) error {
	if found.Candidate != "" {
		return r.checkCited(st, found)
	}
	run, err := st.Run(found.Run)
	if err != nil { // it is yet to be opened
		run = state.Run{Stamp: state.Stamp{Rules: state.Rules}, Contract: r.contract()}
	}
	cited, err := named(st, run, r.PatternIDs)
	if err != nil {
		return err
	}
	if len(cited) == 0 && r.Goal != trials.GoalNoWorse {
		cited = r.failuresOfCases(st.Patterns(run))
	}
	if err := claim(c, cited); err != nil {
		return err
	}
	return c.CheckSupport(st.FindPatterns(run, c.PatternIDs))
}

// failuresOfCases returns the leading failures of the request's cases, of those that expect one behaviour.
func (r StartRequest) failuresOfCases(all patterns.Ranking) []patterns.Pattern {
	tested := map[string]bool{}
	for _, c := range r.Cases {
		tested[c.ID] = true
	}
	cited := leading(all, func(s patterns.Signature) bool { return s.Outcome == patterns.Failure && tested[s.Case] })
	return slices.DeleteFunc(slices.Clone(cited), func(p patterns.Pattern) bool {
		return p.Signature.ExpectedBehavior != cited[0].Signature.ExpectedBehavior
	})
}

func (r StartRequest) checkCited(st *state.State, t Target) error {
	c, err := st.Candidate(t.Run, t.Candidate)
	for _, id := range r.PatternIDs {
		if err == nil && !slices.Contains(c.PatternIDs, id) {
			return fault.Refuse("duplicate-candidate", "%s is registered already, and does not cite %s", c.ID, id).
				WithHint("what a candidate means to fix is settled before its first run: leave out --pattern")
		}
	}
	return err
}
