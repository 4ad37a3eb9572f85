package main

import (
	"fmt"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
	"evolve/trials/blind"
)

func printTrialResult(env *cli.Env, r *blind.Resolution) {
	colour := map[trials.Verdict]terminal.Colour{trials.ShadowAccepted: terminal.Green, trials.Rejected: terminal.Red, trials.NeedsEvidence: terminal.Yellow}
	env.Printf("%s  %s of %s, reviewed by %s\n", env.Paint(colour[r.Decision], string(r.Decision)), r.TrialID, r.Skill, reviewedBy(r))
	env.Printf("%s (%s)\n\n", trialReason(r), r.Reasons[0])
	switch {
	case r.Wins > r.Losses:
		env.Printf("The candidate %s; %s.\n", report.Tally(r.Vote), report.Chance(r.Vote.P()))
	case r.Wins < r.Losses:
		env.Printf("The candidate %s; %s.\n", report.Tally(r.Vote), report.Chance(r.Reversed().P()))
	default:
		env.Printf("The candidate %s.\n", report.Tally(r.Vote))
	}
	if m := r.Metrics; m.Abstained+m.Identical < m.Cases {
		env.Printf("Mean score: baseline %.2f, candidate %.2f (%+.2f).\n", m.BaselineMean, m.CandidateMean, m.Delta)
	}
	env.Printf("\n")
	printPanel(env, r.Panel)
	printTrialCases(env, r)
	env.Printf("\nThis is evidence, not a release: release_authority=false.\n")
}

func trialReason(r *blind.Resolution) string {
	switch {
	case r.VetoReason != nil:
		return "Whatever the scores, " + *r.VetoReason + "."
	case r.Regression:
		return "The candidate is worse, by more than chance explains."
	case r.Metrics.Abstained == r.Metrics.Cases:
		return "No case was judged, so nothing speaks for the candidate, or against it."
	case r.Decision == trials.Rejected:
		return "The candidate won no more cases than it lost."
	case r.Decision == trials.ShadowAccepted:
		return "The candidate is better, by more than chance explains."
	case r.Metrics.Delta <= 0:
		return "The candidate won more cases than it lost, but its mean score is no higher."
	}
	return "The candidate is ahead, but chance could explain it. Run a new trial with more cases."
}

// printTrialCases lists the cases. Of a long trial it shows first those that
// speak against the candidate.
func printTrialCases(env *cli.Env, r *blind.Resolution) {
	const shown = 20
	outcomes := outcomeRemarks(r.Outcome)
	grounds := map[string]string{}
	for _, failure := range r.Failures {
		grounds[failure.CaseID] = failure.Notes
	}
	var vetoes, doubts, rest [][]string
	for _, c := range r.Cases {
		remarks := append(caseRemarks(c, grounds[c.CaseID]), outcomes[c.CaseID]...)
		row := []string{c.CaseID, c.Type, trialScore(c.BaselineScore), trialScore(c.CandidateScore), strings.Join(remarks, "; ")}
		switch {
		case len(r.Cases) <= shown:
			rest = append(rest, row)
		case c.CandidateCritical:
			vetoes = append(vetoes, row)
		case outcomes[c.CaseID] != nil || !c.Abstained && *c.CandidateScore < *c.BaselineScore:
			doubts = append(doubts, row)
		default:
			rest = append(rest, row)
		}
	}
	rows := slices.Concat([][]string{{"case", "type", "baseline", "candidate", "remarks"}}, vetoes, doubts, rest)
	plain.Table(env.Stdout, "  ", rows[:min(len(rows), 1+shown)])
	if len(r.Cases) > shown {
		env.Printf("  and %d more; --json and --output list them all\n", len(r.Cases)-shown)
	}
}

func trialScore(score *float64) string {
	if score == nil {
		return "-"
	}
	return fmt.Sprintf("%.4g", *score)
}

func caseRemarks(c blind.CaseResult, grounds string) (remarks []string) {
	if v := c.Votes; v != nil && max(v.Wins, v.Losses, v.Ties) < v.Cases() {
		remarks = append(remarks, fmt.Sprintf("split: %d for, %d against, %d tied", v.Wins, v.Losses, v.Ties))
	}
	if c.Abstained {
		remarks = append(remarks, "not judged")
	}
	if c.Identical {
		remarks = append(remarks, "same answer, so a tie")
	}
	if c.BaselineCritical {
		remarks = append(remarks, "baseline failed critically")
	}
	if c.CandidateCritical {
		remarks = append(remarks, strings.TrimSuffix(fmt.Sprintf("CRITICAL: %.100s", grounds), ": "))
	}
	return remarks
}

func outcomeRemarks(o blind.OutcomeReport) map[string][]string {
	remarks := map[string][]string{}
	add := func(remark string, cases []string) {
		for _, id := range cases {
			remarks[id] = append(remarks[id], remark)
		}
	}
	add("outcome incomplete", o.Incomplete)
	for id, a := range o.Artifacts {
		if otherArtifact(a.Baseline, a.ObservedBaseline) || otherArtifact(a.Candidate, a.ObservedCandidate) {
			add("another artifact was examined", []string{id})
		}
	}
	add("discovery false", o.FalseDiscovery)
	add("action false", o.FalseAction)
	add("correctness false", o.FalseCorrectness)
	return remarks
}

func otherArtifact(frozen, observed *contracts.Digest) bool {
	return frozen != nil && observed != nil && *frozen != *observed
}
