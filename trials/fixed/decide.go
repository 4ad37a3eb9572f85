package fixed

import (
	"slices"

	"evolve/trials"
	"evolve/trials/stats"
)

// Assess applies the decision rule.
func (p *Progress) Assess(outside trials.Outside) trials.Assessment {
	t := p.count(nil)
	a := trials.Assessment{
		Plan: p.Plan.Summary(), Owed: p.Owed(trials.Budget{}), UnresolvedTrials: outside.UnresolvedTrials,
		Usage: p.usage, VoidRounds: p.excuses.outages,
	}
	a.Decision = trials.Decision{
		CandidateID: p.Plan.CandidateID, PlanID: p.Plan.ID, Attempt: p.Plan.Attempt,
		Vote: t.all, P: t.all.P(), Targeted: t.targeted, Confirmation: t.confirmation, MeanGain: stats.Mean(t.gains),
		Vetoes: slices.Concat(p.vetoes, outside.Vetoes), PairsOwed: len(a.Owed),
	}
	if p.asserted {
		a.Provenance = trials.Asserted
	} else if len(t.gains) > 0 {
		a.Provenance = trials.Checked
	}
	a.Conditions = t.conditions(p.Plan)
	if p.Plan.Capped {
		a.Conditions = append(a.Conditions, p.cappedConditions()...)
	}
	p.describe(&a)
	a.Verdict, a.Reasons = p.judge(a)
	if a.Verdict == trials.NeedsEvidence && len(waitingFor(a)) == 0 && !allHold(a.Conditions) {
		a.NextCases = p.Plan.nextCases(a.Vote)
	}
	a.Found = p.found(a)
	if p.Plan.Capped {
		a.Basis, a.MeanGain = new(a.Found), trials.MeanPair(trials.CaseMeans(a.Cases)).Gain() // of measurements alone
	}
	return a
}

// Decide applies the decision rule. A fixed plan has only so many results to explain.
func (p *Progress) Decide(outside trials.Outside) trials.Decision { return p.Assess(outside).Decision }

// Finding returns what the results show. Under rules 1 there is no such thing.
func (p *Progress) Finding() trials.Finding { return p.Assess(trials.Outside{}).Finding }

// judge is the rule itself. The first match wins.
func (p *Progress) judge(a trials.Assessment) (trials.Verdict, []string) {
	if len(a.Vetoes) > 0 {
		return trials.Rejected, trials.VetoReasons(a.Vetoes)
	}
	waiting := waitingFor(a)
	if len(a.UnresolvedTrials) > 0 {
		waiting = append(waiting, trials.TrialUnresolved)
	}
	switch {
	case len(waiting) > 0:
		return trials.NeedsEvidence, waiting
	case a.Wins+p.votesLost() <= a.Losses:
		return trials.Rejected, []string{trials.NoImprovement}
	case allHold(a.Conditions):
		return trials.ShadowAccepted, []string{trials.EvidenceAccepted}
	}
	return trials.NeedsEvidence, []string{trials.Inconclusive}
}

// waitingFor returns the reason codes of results that are still to come.
func waitingFor(a trials.Assessment) (reasons []string) {
	if slices.ContainsFunc(a.Owed, func(o trials.Owed) bool { return o.Why != trials.WhySuspected }) {
		reasons = append(reasons, trials.ResultsIncomplete)
	}
	if slices.ContainsFunc(a.Cases, func(c trials.CaseScores) bool { return c.Suspected }) {
		reasons = append(reasons, trials.RegressionSuspected)
	}
	return reasons
}

// A tally is one vote from each targeted and confirmation case that has a pair.
type tally struct {
	all, targeted, confirmation stats.Vote
	gains                       []stats.Ratio // of every case that has a pair
}

// count takes the vote, with any further pairs that cases are charged.
func (p *Progress) count(charged map[string][]trials.Pair) (t tally) {
	for _, c := range p.cases {
		pairs := append(c.voting(), charged[c.ID]...)
		if len(pairs) == 0 {
			continue
		}
		gain := trials.MeanPair(pairs).Gain()
		t.gains = append(t.gains, gain)
		switch c.Kind {
		case Targeted:
			t.all.Cast(gain)
			t.targeted.Cast(gain)
		case Confirmation:
			t.all.Cast(gain)
			t.confirmation.Cast(gain)
		}
	}
	return t
}

// conditions are the four that acceptance needs under any rules.
func (t tally) conditions(plan Plan) []trials.Condition {
	passes := func(key, words string, vote stats.Vote, limit stats.Ratio) trials.Condition {
		return trials.Condition{Key: key, Words: words, Holds: vote.Passes(limit), Vote: &vote, Limit: &limit}
	}
	return []trials.Condition{
		passes("vote", "the whole vote", t.all, plan.VoteBar()),
		passes("confirmation", "fresh cases alone", t.confirmation, plan.ConfirmationBar()),
		{Key: "targeted", Words: "more wins than losses on the targeted cases", Holds: t.targeted.Wins > t.targeted.Losses, Vote: &t.targeted},
		{Key: "gain", Words: "a positive mean gain over all planned cases", Holds: stats.Mean(t.gains).Sign() > 0},
	}
}

func allHold(conditions []trials.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c trials.Condition) bool { return !c.Holds })
}

// found states the results as a finding. The evidence is 1/p, which chance alone
// reaches no more often than a sequential test's.
func (p *Progress) found(a trials.Assessment) trials.Found {
	f := trials.Found{
		Finding: trials.NoGain, Goal: trials.GoalBetter, Scope: p.Plan.Scope,
		Evidence: 1 / max(a.P.Float(), 1e-300), Bar: 1 / p.Plan.VoteBar().Float(), Runs: p.runs, Lost: p.excuses.lost,
	}
	for _, c := range a.Cases {
		if c.Broken {
			f.Broken = append(f.Broken, c.ID)
		}
	}
	switch {
	case !p.Plan.Capped:
		f.Finding = ""
	case len(f.Broken) > 0:
		f.Finding = trials.Worse
	case len(waitingFor(a)) > 0:
		f.Finding = trials.Open
	case allHold(a.Conditions):
		f.Finding = trials.Better
	}
	return f
}

// nextCases estimates how many targeted cases, and as many confirmation cases,
// the plan after an inconclusive one needs. It is 0 if no plan of a sensible
// size is likely to pass.
func (p Plan) nextCases(vote stats.Vote) int {
	p.Attempt++
	all, okAll := vote.CasesToSettle(p.VoteBar())
	confirmation, okConfirmation := vote.CasesToSettle(p.ConfirmationBar())
	if !okAll || !okConfirmation {
		return 0
	}
	return max((all+1)/2, confirmation, p.fewestCases(), p.Cases)
}
