package seqplan

import (
	"fmt"
	"slices"

	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// mostEvidence is the most that a decision states. JSON has no infinity, and no
// bar comes near.
const mostEvidence = 1e15

// Assess returns the finding, and the decision that the people behind it allow.
// Whether a pattern is eligible is for the caller to add.
func (p *Progress) Assess(outside trials.Outside) trials.Assessment {
	s := p.test.Standing()
	a := trials.Assessment{
		Plan: p.plan.Summary(), Owed: p.Owed(trials.Budget{}), UnresolvedTrials: outside.UnresolvedTrials,
		Interval: s.Interval, Usage: p.usage, RunsToGo: s.RunsToGo, Carrier: s.CarriedBy, VoidRounds: s.VoidRounds,
	}
	a.Found = trials.Found{
		Finding: p.Finding(), Goal: p.plan.Goal, Scope: p.plan.Scope, Evidence: min(s.Evidence, mostEvidence), Bar: s.Bar.Float(),
		Runs: p.runs, Broken: s.Broken, Lost: trials.Lost(s.Lost),
	}
	a.Decision = trials.Decision{
		CandidateID: p.plan.CandidateID, Basis: new(a.Found), PlanID: p.plan.ID, Attempt: p.plan.Attempt,
		P: stats.NewRatio(1, max(1, int64(a.Evidence))), Vetoes: append(p.vetoes(s), outside.Vetoes...), Provenance: p.provenance,
	}
	describe(&a, s)
	a.Verdict, a.Reasons = p.judge(a)
	return a
}

func (p *Progress) vetoes(s sequential.Standing) (vetoes []trials.Veto) {
	for _, id := range s.Broken {
		vetoes = append(vetoes, trials.Veto{Reason: trials.CaseBroken, Subject: id})
	}
	if s.Finding == sequential.Worse && len(vetoes) == 0 {
		vetoes = append(vetoes, trials.Veto{Reason: trials.FoundWorse, Subject: p.plan.ID})
	}
	return vetoes
}

func (p *Progress) judge(a trials.Assessment) (trials.Verdict, []string) {
	if len(a.Vetoes) > 0 {
		return trials.Rejected, trials.VetoReasons(a.Vetoes)
	}
	var lacks []string
	switch {
	case a.Finding == trials.NoGain:
		lacks = append(lacks, trials.NoGainFound)
	case a.Finding == trials.Open:
		lacks = append(lacks, trials.ResultsIncomplete)
		if slices.ContainsFunc(a.Cases, func(c trials.CaseScores) bool { return c.Suspected }) {
			lacks = append(lacks, trials.RegressionSuspected)
		}
	case !p.plan.Independent:
		lacks = append(lacks, trials.ReviewNeeded)
	}
	if len(a.UnresolvedTrials) > 0 {
		lacks = append(lacks, trials.TrialUnresolved)
	}
	if len(lacks) > 0 {
		return trials.NeedsEvidence, lacks
	}
	return trials.ShadowAccepted, []string{trials.EvidenceAccepted}
}

// describe adds what was measured, and the conditions.
func describe(a *trials.Assessment, s sequential.Standing) {
	suspected, broken := setOf(s.Suspected), setOf(s.Broken)
	for _, c := range s.Cases {
		scores := trials.CaseScores{ID: c.ID, Suspected: suspected[c.ID] && c.NetFalls > 0, Broken: broken[c.ID]}
		for _, pair := range c.Pairs {
			scores.Add(trials.Score{Value: pair.Baseline.Score}, trials.Score{Value: pair.Candidate.Score})
		}
		a.Cases = append(a.Cases, scores)
	}
	a.Groups = []trials.Group{{Title: "Cases", Cases: a.Cases}}
	means := trials.CaseMeans(a.Cases)
	for _, mean := range means {
		a.Cast(mean.Gain())
	}
	a.MeanGain = trials.MeanPair(means).Gain()
	for i, step := range s.Trace {
		a.Trace = append(a.Trace, trials.Look{Pairs: i + 1, Evidence: min(step.Evidence, mostEvidence), Harm: min(step.Harm, mostEvidence)})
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

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
