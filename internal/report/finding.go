package report

import (
	"math"
	"slices"

	"evolve/internal/text/terminal"
	"evolve/trials"
)

// Finding prints what a plan's results show, and what that rests on. It prints
// nothing under rules 1, which have no findings.
func Finding(env terminal.Printer, a trials.Assessment) {
	if a.Finding != "" {
		env.Printf("%s", drawText(env.Paint, findingBlocks(a, name(a.CandidateID))))
	}
}

func findingBlocks(a trials.Assessment, subject line) []block {
	own := slices.DeleteFunc(slices.Clone(a.Vetoes), trials.Veto.FromOutside)
	top := banner{tone: unclear, verdict: string(a.Finding), subject: subject, summary: findingSummary(a)}
	if a.Finding.Final() {
		top.tone = toneOf(a.Finding.Good())
	}
	if a.Finding != trials.Worse && len(a.Vetoes) > len(own) {
		top.tone, top.summary = bad, say("%v But it is vetoed.", top.summary)
	}
	return []block{top, slices.Concat(vetoes(a, own), grounds(a)), findingFacts(a)}
}

func findingSummary(a trials.Assessment) line {
	basis := say("on these %v, after %v", count(len(a.Cases), "case"), count(a.Runs, "run"))
	if len(a.Cases) == 1 {
		basis = say("on this one case, after %v", count(a.Runs, "run"))
	}
	switch {
	case a.Finding == trials.Better:
		return say("The candidate is better than the baseline %v.", basis)
	case a.Finding == trials.NoWorse:
		return say("The candidate is no worse than the baseline, to within %v points, %v.", amount(100*a.Plan.Margin.Float()), basis)
	case len(a.Broken) > 0:
		return say("The candidate broke %v. That showed after %v.", names(a.Broken), count(a.Runs, "run"))
	case a.Finding == trials.Worse:
		return say("The candidate is worse than the baseline %v.", basis)
	case a.Finding == trials.NoGain && a.Interval != nil && a.Interval.High > 0:
		return say("No gain was shown %v. One of up to %v points could still be there.", basis, amount(math.Ceil(100*a.Interval.High)))
	case a.Finding == trials.NoGain:
		return say("No gain was shown %v.", basis)
	case a.Runs == 0:
		return say("The test is frozen, and has no runs yet.")
	case len(a.Owed) == 0 && a.RunsToGo > 0:
		return say("Too close to tell %v, and the budget is spent. About %v more might settle it.", basis, number(a.RunsToGo))
	case a.RunsToGo > 0:
		return say("Too early to tell %v. At this rate it needs about %v more.", basis, number(a.RunsToGo))
	case len(a.Owed) == 0 && !a.Final():
		return say("Too close to tell %v, and the budget is spent.", basis)
	}
	return say("Too early to tell %v.", basis)
}

func findingFacts(a trials.Assessment) (f facts) {
	if !a.Plan.Ready() {
		return nil
	}
	if a.Finding != "" && a.Finding != trials.Worse && a.Runs > 0 && a.Plan.Sequential {
		f = append(f, fact{"evidence", say("%v, against a bar of %v that chance reaches at most once in %v tests", evidence(a.Evidence), evidence(a.Bar), evidence(a.Bar))})
	}
	if means := trials.CaseMeans(a.Cases); len(means) > 0 {
		f = append(f, gainFact(trials.MeanPair(means), a.Interval, len(means)))
	}
	f = append(f, usageFacts(a.Usage)...)
	if a.Runs > 0 {
		f = append(f, fact{"lost runs", lostRuns(a)})
	}
	f = append(f, fact{"attempt", attemptWords(a.Plan)})
	switch a.Scope {
	case trials.Unseen:
		f = append(f, fact{"scope", say("unseen: the ledger had met none of these cases before this test")})
	case trials.Seen:
		f = append(f, fact{"scope", say("seen: the edit may have been made to suit these cases")})
	}
	switch {
	case a.Provenance == trials.Checked && a.Finding == "":
		f = append(f, fact{"provenance", say("checked: every row is dated after the plan and has its arm's skill digest")})
	case a.Provenance == trials.Checked:
		f = append(f, fact{"provenance", say("checked: the lab hashed both versions and made every run itself")})
	case a.Provenance == trials.Asserted:
		f = append(f, fact{"provenance", say("asserted: when the runs were made, and with which skill, is the word of %v", runner(a.Plan))})
	}
	return f
}

func lostRuns(a trials.Assessment) line {
	if a.Lost == (trials.Lost{}) {
		return say("none")
	}
	lost := say("%v of the baseline's and %v of the candidate's never reached the task, or are absent", number(a.Lost.Baseline), number(a.Lost.Candidate))
	if a.VoidRounds > 0 {
		return say("%v; %v void, as an outage", lost, count(a.VoidRounds, "round"))
	}
	return lost
}

func attemptWords(p trials.Plan) line {
	switch {
	case p.Sequential && p.Attempt == 1:
		return say("1, with the goal %v", p.Goal)
	case p.Sequential:
		return say("%v, with the goal %v; each retry has a higher bar", p.Attempt, p.Goal)
	case p.Attempt == 1:
		return say("1 for this skill, so the bar is p ≤ %v", p.Limit)
	}
	return say("%v for this skill; retries are charged, so the bar is p ≤ %v instead of %v", p.Attempt, p.Limit, p.Alpha)
}
