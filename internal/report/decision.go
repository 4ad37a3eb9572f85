package report

import (
	"slices"

	"evolve/internal/state"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

// Decision prints a decision in plain words: the finding and what it rests on,
// then the verdict and who must do what.
func Decision(env terminal.Printer, a trials.Assessment) {
	env.Printf("%s", drawText(env.Paint, explanation(a, name(a.CandidateID), verdictBanner(a), nil)))
}

// explanation leads with the finding. Without one, as under rules 1, it leads with the verdict.
func explanation(a trials.Assessment, subject line, verdict banner, warnings list) []block {
	verdict.subject = subject
	authority := fact{"authority", say("%v: this is evidence, not permission to ship", noAuthority())}
	if a.Finding == "" {
		return []block{verdict, slices.Concat(warnings, vetoes(a, a.Vetoes), grounds(a), openTrials(a)), append(findingFacts(a), authority)}
	}
	outside := slices.DeleteFunc(slices.Clone(a.Vetoes), func(v trials.Veto) bool { return !v.FromOutside() })
	return append(findingBlocks(a, subject), verdict, slices.Concat(warnings, vetoes(a, outside), openTrials(a)), facts{authority})
}

func verdictTone(v trials.Verdict) tone {
	if v == trials.NeedsEvidence {
		return unclear
	}
	return toneOf(v == trials.ShadowAccepted)
}

func verdictBanner(a trials.Assessment) banner {
	b := banner{tone: verdictTone(a.Verdict), verdict: string(a.Verdict), summary: meaning(a)}
	if a.Finding == "" && a.Plan.Ready() {
		b.summary = voteSummary(a)
	}
	return b
}

// Meaning says what a verdict means and, if it needs evidence, who must do what.
func Meaning(a trials.Assessment) string { return meaning(a).String() }

func meaning(a trials.Assessment) line {
	switch {
	case !a.Plan.Ready():
		return say("There is no READY plan, so there is nothing to judge yet.")
	case a.Verdict == trials.ShadowAccepted:
		return say("A reviewer independent of the proposer made these runs, and a pattern is eligible. This is final.")
	case a.Verdict == trials.Rejected && a.Finding == trials.Worse:
		return say("The change does harm. This is final; an edit that mends it is a new candidate.")
	case a.Because(trials.NoImprovement):
		return say("The candidate won no more cases than it lost. This is final.")
	case a.Verdict == trials.Rejected:
		return say("The candidate is vetoed, whatever its results. This is final.")
	case a.Because(trials.ReviewNeeded):
		return say("These runs are by %v, who is not independent of the proposer. Someone who is, such as CI or a colleague, must test the same edit.", runner(a.Plan))
	case a.Because(trials.PatternNeeded) && a.Goal == trials.GoalBetter:
		return say("No failure of the baseline has been seen by two producers. Someone independent of %v must run the baseline too, on the same model and runtime.", runner(a.Plan))
	case a.Because(trials.PatternNeeded):
		return say("The baseline has not been seen to do the same for two producers. Someone independent of %v must run it too, on the same model and runtime.", runner(a.Plan))
	case a.Because(trials.NoGainFound):
		return say("The author must edit again or, if the edit was only meant to do no harm, test it with the goal %v.", trials.GoalNoWorse)
	case a.Because(trials.Inconclusive):
		return say("This plan is spent. The author must plan again, with fresh cases.")
	case a.Finding == trials.Open && len(a.Unscored()) > 0:
		return say("The candidate has no score on %v: %v must mend the cause, and run it again.", names(a.Unscored()), runner(a.Plan))
	case a.Finding == trials.Open && len(a.Owed) == 0:
		return say("The test has spent its budget: %v may raise that and make more runs, or leave it open.", runner(a.Plan))
	case a.Finding == trials.Open:
		return say("The test is not over: %v must make more runs.", runner(a.Plan))
	}
	return say("The reviewer of each sealed blind trial must resolve it.")
}

func runner(p trials.Plan) line {
	if p.Runner.ID == "" {
		return say("the reviewer")
	}
	return name(p.Runner.String())
}

// voteSummary explains a verdict of rules 1, which have no finding.
func voteSummary(a trials.Assessment) line {
	switch {
	case len(a.Vetoes) > 0 && a.Vote.Cases() == 0:
		return say("The candidate is vetoed.")
	case len(a.Vetoes) > 0:
		return say("The candidate is vetoed, whatever the vote (it %v).", Tally(a.Vote))
	case a.Vote.Cases() == 0:
		return say("The plan is frozen, and no case has voted yet.")
	case a.Verdict == trials.Rejected:
		return say("The candidate %v: no more wins than losses.", Tally(a.Vote))
	case a.Because(trials.Inconclusive):
		return say("Inconclusive. The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
	case a.Verdict == trials.NeedsEvidence:
		return say("The evidence is not complete. So far the candidate %v.", Tally(a.Vote))
	}
	return say("The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
}

func vetoes(a trials.Assessment, all []trials.Veto) (found list) {
	for _, veto := range all {
		found = append(found, item{bad, say("veto: %v", vetoWords(a, veto))})
	}
	return found
}

func vetoWords(a trials.Assessment, v trials.Veto) line {
	subject := name(v.Subject)
	switch v.Reason {
	case trials.AttributableRegression, trials.CaseBroken:
		return say("the change made case %v worse%v", subject, caseScores(a, v.Subject))
	case trials.PreservationRegression:
		return say("case %v had to keep working, and did not%v", subject, caseScores(a, v.Subject))
	case trials.FoundWorse:
		return say("the scores fell across the suite, by more than chance explains")
	case trials.TrialCriticalVeto:
		return say("the reviewer of blind trial %v found a critical failure", subject)
	case trials.TrialRegression:
		return say("the candidate clearly lost blind trial %v", subject)
	case trials.LabVeto:
		return say("the lab found %v in the candidate, and not in the baseline", subject)
	}
	return say("%v (%v)", v.Reason, subject)
}

func openTrials(a trials.Assessment) (todo list) {
	for _, id := range a.UnresolvedTrials {
		if !a.Final() {
			todo = append(todo, item{unclear, say("blind trial %v is sealed and not yet resolved by all of its reviewers", name(id))})
		}
	}
	return todo
}

// DescribeBatch says in a few words what a recorded result holds.
func DescribeBatch(b state.Batch) string {
	what := count(b.Pairs, "pair") + " of scores imported"
	if b.Stated {
		what = count(b.Pairs, "outcome") + " stated"
	}
	if b.Phase != "" {
		what += " for the " + string(b.Phase) + " phase"
	}
	if arms := b.Arms; arms.Baseline != "" && arms.Candidate != "" {
		what += ", " + arms.Candidate + " against " + arms.Baseline
	}
	return what
}
