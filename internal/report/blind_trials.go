package report

import (
	"fmt"

	"evolve/internal/state"
	"evolve/trials"
	"evolve/trials/blind"
)

// trials tells each trial's outcome in words, since a verdict there would read as a second one on the candidate.
func (r RunReport) trials(candidates []state.CandidateView) section {
	t := table{head: []string{"trial", "candidate", "outcome", "cases", "mark of 10"}}
	notes := []block{aside(say("A reviewer marks both versions' answers without knowing which is whose. " +
		"That can veto a candidate, but does not replace its test."))}
	for _, c := range candidates {
		for _, trial := range c.Trials {
			id := name(trial.TrialID)
			if trial.Seal.Run != r.Run.Run {
				id = say("%v in %v", id, name(trial.Seal.Run))
			}
			if trial.Result == nil {
				t.add(id, name(c.ID), say("sealed, not resolved"), nil, nil)
				continue
			}
			v := trial.Result.Outcome
			if v.Panel != nil {
				notes = append(notes, aside(say("The panel of %v: %v.", id, v.Panel.Agreement.String())))
			}
			marks := fmt.Sprintf("%.1f → %.1f", v.Means.Baseline.Float(), v.Means.Candidate.Float())
			t.add(id, name(c.ID), trialOutcome(v), say("%v; %v", Tally(v.Vote), Chance(v.P)), say("%v", marks))
		}
	}
	return tabled("Blind trials", t, notes...)
}

func trialOutcome(v blind.Verdict) line {
	switch {
	case v.Veto:
		return verdictWord("found a critical failure", bad)
	case v.Regression:
		return verdictWord("clearly favoured the baseline", bad)
	case v.Decision == trials.ShadowAccepted:
		return say("favoured the candidate")
	}
	return say("showed no clear gain (%v)", names(v.Reasons))
}
