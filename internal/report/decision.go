package report

import (
	"slices"

	"evolve/trials"
)

// Meaning says what a decision means, and who must do what next.
func Meaning(a trials.Assessment) string {
	means, next := meaning(a)
	return sentences(means, next).String()
}

func meaning(a trials.Assessment) (means, next line) {
	const mend = "The decision is final: do not ship this version. An edit that mends it is a new candidate, with a test of its own."
	const notOver = "The test is not over, so the edit is neither accepted nor rejected."
	who := runner(a.Plan)
	switch {
	case !a.Plan.Ready():
		return say("Nothing has been tested, so there is nothing to judge."), say("Someone must plan a test, and make its runs.")
	case a.Verdict == trials.ShadowAccepted:
		return say("The edit passed its test, on runs by someone independent of its author. “Shadow” means that evolve only records this, and ships nothing."),
			say("The decision is final, and no more runs are needed. Whether to ship the edit is for the skill's maintainers to say.")
	case a.Because(trials.NoImprovement):
		return say("The edit did not help: it won no more cases than it lost."), say("The decision is final: keep the baseline. A further edit is a new candidate.")
	case slices.ContainsFunc(a.Vetoes, trials.Veto.FromOutside):
		return say("Such a fault is a veto: it rejects the edit, whatever its scores."), say(mend)
	case brokeCases(a):
		return say("The edit does harm. Gains on other cases do not make up for one that it broke."), say(mend)
	case a.Verdict == trials.Rejected:
		return say("The edit does harm."), say(mend)
	case a.Because(trials.ReviewNeeded):
		return say("The edit passed its test, but the runs are by %v, and so count as its author's own.", who),
			say("To have it accepted, someone independent, such as CI or a colleague, must test the same edit in this ledger.")
	case a.Because(trials.PatternNeeded) && a.Tried() && a.Goal != trials.GoalBetter:
		return say("The edit passed its test, but nobody else's runs confirm how the baseline behaves."),
			say("To have it accepted, someone independent of %v, such as its author, must test it too: in this ledger, on the same model and runtime.", who)
	case a.Because(trials.PatternNeeded) && a.Goal == trials.GoalBetter:
		return say("No failure of the baseline has been seen by two independent producers, so nothing confirms that there was one to fix."),
			say("Someone independent of %v must run the baseline too, on the same model and runtime.", who)
	case a.Because(trials.PatternNeeded):
		return say("No two independent producers have seen the baseline do the same, so nothing confirms how it behaves."),
			say("Someone independent of %v must run it too, on the same model and runtime.", who)
	case a.Because(trials.Inconclusive):
		return say("The edit is neither accepted nor rejected: its lead may be luck, and this plan takes no more results."), nextPlan(a)
	case a.Finding == trials.Open && len(a.Unscored()) > 0:
		return say("The candidate has no score on %v, so the test cannot end.", names(a.Unscored())),
			say("The cause must be mended, and %v must run it again.", who)
	case noRoom(a):
		return say("The edit is neither accepted nor rejected: these cases cannot show a gain."),
			say("Add harder cases, which the baseline fails. If the edit was only meant to do no harm, test it with %v.", command("--goal no-worse"))
	case a.Because(trials.NoGainFound):
		return say("The edit is neither accepted nor rejected, and more runs are unlikely to change that."),
			say("The author must edit again or, if the edit was only meant to do no harm, test it with %v.", command("--goal no-worse"))
	case a.Finding == trials.Open && len(a.Owed) == 0:
		return say("The test has spent its budget of runs without an answer."),
			say("It stays open unless %v raises %v and makes more runs.", who, command("--max-runs"))
	case len(a.Owed) > 0 && a.Finding == "":
		return say(notOver), say("The reviewer must state the remaining outcomes, or the author may test the edit anew with %v.", command("evolve start"))
	case len(a.Owed) > 0 && a.Tried():
		return say(notOver), say("It goes on when %v repeats the %v command, with a higher limit if it stopped at one.", who, command("evolve-lab try"))
	case len(a.Owed) > 0:
		return say(notOver), say("More runs are owed by %v; %v lists them.", who, command("evolve plan --todo"))
	}
	return say("The runs are complete, but a blind trial of the edit is still open."), say("The reviewers of each open trial must resolve it.")
}

func runner(p trials.Plan) line {
	if p.Runner.ID == "" {
		return say("the reviewer")
	}
	return name(p.Runner.String())
}

func nextPlan(a trials.Assessment) line {
	if a.NextCases == 0 {
		return say("The author must edit again, since no plan of a sensible size is likely to show so slight a lead.")
	}
	return say("The author must plan again. The next plan needs about %v that the edit is aimed at, and as many fresh ones.", count(a.NextCases, "case"))
}

// voteSummary explains a verdict of rules 1, which have no finding.
func voteSummary(a trials.Assessment) line {
	switch {
	case !a.Plan.Ready():
		return say("The candidate has no READY plan: one with all the cases that its test needs.")
	case a.Vote.Cases() == 0:
		return say("The plan is frozen, and has no results yet.")
	case a.Verdict == trials.Rejected:
		return say("The candidate %v: no more wins than losses.", Tally(a.Vote))
	case a.Because(trials.Inconclusive):
		return say("Inconclusive. The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
	case a.Verdict == trials.NeedsEvidence:
		return say("The evidence is not complete. So far the candidate %v.", Tally(a.Vote))
	}
	return say("The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
}

func openTrials(a trials.Assessment) (todo list) {
	for _, id := range a.UnresolvedTrials {
		if !a.Final() {
			todo = append(todo, item{unclear, say("blind trial %v is sealed and not yet resolved by all of its reviewers", name(id))})
		}
	}
	return todo
}
