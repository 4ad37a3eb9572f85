package seqplan

import (
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// mostEvidence is the most that a decision states. JSON has no infinity, and no
// bar comes near.
const mostEvidence = 1e15

// Decide returns the finding, and the verdict that the people behind it allow.
// Whether a pattern is eligible is for the caller to add.
func (p *Progress) Decide(outside trials.Outside) trials.Decision {
	brief := p.test.Brief()
	found := trials.Found{
		Finding: p.Finding(), Goal: p.plan.Goal, Scope: p.plan.Scope, Evidence: min(brief.Evidence, mostEvidence), Bar: brief.Bar.Float(),
		Runs: p.runs, Broken: brief.Broken, Lost: p.lost,
	}
	d := trials.Decision{
		CandidateID: p.plan.CandidateID, Basis: &found, PlanID: p.plan.ID, Attempt: p.plan.Attempt,
		P: stats.NewRatio(1, max(1, int64(found.Evidence))), Vetoes: append(p.vetoes(brief), outside.Vetoes...), Provenance: p.provenance,
	}
	var gains []stats.Ratio
	for _, t := range p.plan.Tests {
		if gain := p.gains[t.ID]; gain.pairs > 0 {
			gains = append(gains, gain.sum.Scale(1, gain.pairs))
			d.Cast(gain.sum)
		}
	}
	d.MeanGain = stats.Mean(gains)
	switch lacks := p.lacks(brief, outside); {
	case len(d.Vetoes) > 0:
		d.Verdict, d.Reasons = trials.Rejected, trials.VetoReasons(d.Vetoes)
	case len(lacks) > 0:
		d.Verdict, d.Reasons = trials.NeedsEvidence, lacks
	default:
		d.Verdict, d.Reasons = trials.ShadowAccepted, []string{trials.EvidenceAccepted}
	}
	return d
}

// vetoes are never empty at WORSE.
func (p *Progress) vetoes(brief sequential.Brief) (vetoes []trials.Veto) {
	for _, id := range brief.Broken {
		vetoes = append(vetoes, trials.Veto{Reason: trials.CaseBroken, Subject: id})
	}
	if brief.Finding == trials.Worse && len(vetoes) == 0 {
		vetoes = append(vetoes, trials.Veto{Reason: trials.FoundWorse, Subject: p.plan.ID})
	}
	return vetoes
}

// lacks returns the reason codes of what keeps the candidate from acceptance.
func (p *Progress) lacks(brief sequential.Brief, outside trials.Outside) (reasons []string) {
	switch {
	case brief.Finding == trials.NoGain:
		reasons = []string{trials.NoGainFound}
	case brief.Finding == trials.Open && len(brief.Fallen) > 0:
		reasons = []string{trials.ResultsIncomplete, trials.RegressionSuspected}
	case brief.Finding == trials.Open:
		reasons = []string{trials.ResultsIncomplete}
	case !p.plan.Independent:
		reasons = []string{trials.ReviewNeeded}
	}
	if len(outside.UnresolvedTrials) > 0 {
		reasons = append(reasons, trials.TrialUnresolved)
	}
	return reasons
}
