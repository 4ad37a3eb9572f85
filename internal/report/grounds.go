package report

import (
	"cmp"
	"slices"

	"evolve/trials"
)

// grounds lists what the finding rests on, or what it still lacks.
func grounds(a trials.Assessment) (found list) {
	waiting := a.Because(trials.ResultsIncomplete) || a.Because(trials.RegressionSuspected)
	switch {
	case !a.Plan.Ready() || a.Verdict == trials.Rejected:
		return nil
	case a.Plan.Sequential && a.Finding == trials.Better && a.Carrier != "":
		return list{{unclear, say("nearly all of the gain comes from one case, %v%v", name(a.Carrier), caseScores(a, a.Carrier))}}
	case a.Plan.Sequential && (a.Finding != trials.Open || a.Runs == 0):
		return nil
	case waiting && !a.Plan.Sequential:
		return append(suspects(a), stillToRun(a)...)
	}
	for _, c := range a.Conditions {
		it := item{toneOf(c.Holds), conditionWords(c)}
		if waiting && !c.Holds {
			it.tone = unclear
		}
		found = append(found, it)
	}
	return append(found, suspects(a)...)
}

func conditionWords(c trials.Condition) line {
	switch {
	case c.Vote != nil && c.Limit != nil:
		return say("%v: %v; %v, and the most allowed is %v", c.Words, Tally(*c.Vote), Chance(c.Vote.P()), often(*c.Limit))
	case c.Vote != nil:
		return say("%v: %v", c.Words, Tally(*c.Vote))
	case c.Bar > 0:
		return say("%v: evidence %v, of %v needed", c.Words, evidence(c.Evidence), evidence(c.Bar))
	case len(c.Cases) > 0:
		return say("%v; not yet: %v", c.Words, names(c.Cases))
	}
	return say("%v", c.Words)
}

// suspects lists the few suspected cases whose means fell furthest.
func suspects(a trials.Assessment) (found list) {
	const most = 3
	gain := func(c trials.CaseScores) float64 { return trials.MeanPair(c.Pairs).Gain().Float() }
	fell := slices.DeleteFunc(slices.Clone(a.Cases), func(c trials.CaseScores) bool { return !c.Suspected || gain(c) > 0 })
	slices.SortStableFunc(fell, func(a, b trials.CaseScores) int { return cmp.Compare(gain(a), gain(b)) })
	fell, _ = first(fell, most)
	for _, c := range fell {
		found = append(found, item{unclear, say("case %v fell%v; more pairs will tell noise from a regression", name(c.ID), scoresOf(c))})
	}
	return found
}

// stillToRun sums up what is owed, by phase and reason.
func stillToRun(a trials.Assessment) (todo list) {
	why := map[string]string{trials.WhyRerun: " that gave no score", trials.WhySuspected: " to check that fall"}
	var order []trials.Owed
	cases := map[trials.Owed][]string{}
	for _, o := range a.Owed {
		group := trials.Owed{Phase: o.Phase, Why: o.Why}
		if cases[group] == nil {
			order = append(order, group)
		}
		cases[group] = append(cases[group], o.TestID)
	}
	for _, group := range order {
		pairs := count(len(cases[group]), "pair")
		todo = append(todo, item{unclear, say("still to run, %v phase: %v%v, of %v", group.Phase, pairs, why[group.Why], names(slices.Compact(cases[group])))})
	}
	return todo
}
