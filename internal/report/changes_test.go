package report

import (
	"testing"

	"evolve/trials"
)

func TestAGateThatPassesSaysWhyAnEditIsNotAccepted(t *testing.T) {
	const why = "NEEDS_EVIDENCE does not fail the gate"
	gateOf := func(verdict trials.Verdict, reasons ...string) string {
		edit := Edit{Test: improved(), Decision: improved()}
		edit.Decision.Verdict, edit.Decision.Reasons = verdict, reasons
		skill := ChangedSkill{Status: GatePassed, Path: "notes", Change: "edited", Check: "ACCEPT", Edit: &edit}
		return Changes{Status: GatePassed, Base: "main", Skills: []ChangedSkill{skill}}.Document().Markdown()
	}
	mustContain(t, gateOf(trials.NeedsEvidence, trials.PatternNeeded), why, "| static check |", "| BETTER | +75.0 points |")
	mustContain(t, gateOf(trials.NeedsEvidence, trials.ReviewNeeded), why)
	mustLack(t, gateOf(trials.ShadowAccepted), why)
}
