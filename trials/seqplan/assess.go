package seqplan

import (
	"fmt"
	"slices"

	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// Assess is Decide with all that explains it.
func (p *Progress) Assess(outside trials.Outside) trials.Assessment {
	s, d := p.test.Standing(), p.Decide(outside)
	a := trials.Assessment{
		Decision: d, Found: *d.Basis, Plan: p.plan.Summary(), Owed: p.Owed(trials.Budget{}), UnresolvedTrials: outside.UnresolvedTrials,
		Interval: s.Interval, Usage: p.usage, RunsToGo: s.RunsToGo, Carrier: s.CarriedBy, VoidRounds: s.VoidRounds,
	}
	describe(&a, s)
	return a
}

// describe adds what was measured, and the conditions.
func describe(a *trials.Assessment, s sequential.Standing) {
	a.Cases = s.Cases
	a.Groups = []trials.Group{{Title: "Cases", Cases: a.Cases}}
	for _, look := range s.Trace {
		look.Evidence, look.Harm = min(look.Evidence, mostEvidence), min(look.Harm, mostEvidence)
		a.Trace = append(a.Trace, look)
	}
	a.HarmBar = s.HarmBar.Float()
	for _, c := range s.Conditions {
		a.Conditions = append(a.Conditions, conditionOf(c, a.Plan.Margin))
	}
	a.Conditions = append(a.Conditions,
		trials.Condition{
			Key: "cases-cleared", Words: "every case that used to work, or that fell, has had enough runs to clear it",
			Holds: len(s.Suspected)+len(s.Broken) == 0, Cases: slices.Concat(s.Broken, s.Suspected),
		},
		trials.AllScored(s.Unscored))
}

func conditionOf(c sequential.Condition, margin stats.Ratio) trials.Condition {
	condition := trials.Condition{Key: c.Name, Words: c.Name, Holds: c.Holds, Evidence: min(c.Value, mostEvidence), Bar: c.Bar}
	switch c.Name {
	case sequential.WithinMargin:
		condition.Words = fmt.Sprintf("the mean score has not fallen by %.3g points", 100*margin.Float())
	case sequential.WinsMore:
		condition.Words = "the candidate wins more than it loses"
	case sequential.MeanFollows:
		condition.Words = "its mean score rises too"
	case sequential.RoundsAgree:
		condition.Words = "whole rounds agree, since the scores drift from round to round"
	case sequential.OutweighsLosses: // its value is a sum of scores, and no evidence
		condition.Words, condition.Evidence, condition.Bar = "its gains outweigh its losses", 0, 0
	}
	return condition
}
