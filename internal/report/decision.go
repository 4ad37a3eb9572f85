package report

import (
	"slices"

	"evolve/internal/text/terminal"
	"evolve/trials"
	"evolve/trials/stats"
)

// Decision prints a decision in plain words: the verdict, its reasons, and what
// is still to run.
func Decision(env terminal.Printer, a trials.Assessment) {
	env.Printf("%s", drawText(env.Paint, []block{verdictBanner(a), reasons(a), decisionFacts(a)}))
}

func verdictTone(v trials.Verdict) tone {
	if v == trials.NeedsEvidence {
		return unclear
	}
	return toneOf(v == trials.ShadowAccepted)
}

func verdictBanner(a trials.Assessment) banner {
	b := banner{tone: verdictTone(a.Verdict), verdict: string(a.Verdict), subject: name(a.CandidateID)}
	switch {
	case a.Plan == nil:
		b.summary = say("There is no READY plan, so there is nothing to judge yet.")
	case len(a.Vetoes) > 0 && a.Vote.Cases() == 0:
		b.summary = say("The candidate is vetoed.")
	case len(a.Vetoes) > 0:
		b.summary = say("The candidate is vetoed, whatever the vote (it %v).", Tally(a.Vote))
	case a.Vote.Cases() == 0:
		b.summary = say("The plan is frozen, and no case has voted yet.")
	case !voted(a):
		b.summary = say("The evidence is not complete. So far the candidate %v.", Tally(a.Vote))
	case a.Verdict == trials.Rejected:
		b.summary = say("The candidate %v: no more wins than losses.", Tally(a.Vote))
	case a.Inconclusive():
		b.summary = say("Inconclusive. The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
	default:
		b.summary = say("The candidate %v; %v.", Tally(a.Vote), Chance(a.P))
	}
	return b
}

// voted reports whether the rule got as far as the vote.
func voted(a trials.Assessment) bool {
	return a.Verdict == trials.ShadowAccepted || a.Inconclusive() || slices.Contains(a.Reasons, trials.NoImprovement)
}

// reasons lists what the verdict rests on, at the step of the rule that gave it.
func reasons(a trials.Assessment) (found list) {
	for _, veto := range a.Vetoes {
		found = append(found, item{bad, say("veto: %v", vetoWords(a, veto))})
	}
	if a.Plan == nil || a.Verdict == trials.Rejected {
		return found
	}
	if !voted(a) {
		return outstanding(a)
	}
	for _, c := range conditions(a) {
		found = append(found, item{toneOf(c.held), c.text})
	}
	if a.Inconclusive() {
		found = append(found, item{unclear, nextPlan(a)})
	}
	return found
}

func vetoWords(a trials.Assessment, v trials.Veto) line {
	subject := name(v.Subject)
	switch v.Reason {
	case trials.AttributableRegression:
		return say("the change made case %v worse%v", subject, caseScores(a, v.Subject))
	case trials.PreservationRegression:
		return say("case %v had to keep working, and did not%v", subject, caseScores(a, v.Subject))
	case trials.TrialCriticalVeto:
		return say("the reviewer of blind trial %v found a critical failure", subject)
	case trials.TrialRegression:
		return say("the candidate clearly lost blind trial %v", subject)
	case trials.LabVeto:
		return say("the lab found %v in the candidate, and not in the baseline", subject)
	}
	return say("%v (%v)", v.Reason, subject)
}

// caseScores spells all that was seen of a case, the extra pairs included.
func caseScores(a trials.Assessment, id string) line {
	for _, c := range a.Cases {
		if c.ID != id {
			continue
		}
		if all := slices.Concat(c.Pairs[trials.InitialPhase], c.Pairs[trials.ConfirmationPhase], c.Extra); len(all) > 0 {
			return say(" (%v over %v)", scores(trials.MeanPair(all)), count(len(all), "pair"))
		}
	}
	return nil
}

// outstanding lists what must still be run or resolved.
func outstanding(a trials.Assessment) (todo list) {
	for _, c := range a.Cases {
		if c.Suspected {
			todo = append(todo, item{unclear, say("case %v fell%v; more pairs will tell noise from a regression", name(c.ID), caseScores(a, c.ID))})
		}
	}
	for _, phase := range []trials.Phase{trials.InitialPhase, trials.ConfirmationPhase} {
		for _, why := range [][2]string{
			{trials.WhyPlanned, ""}, {trials.WhyRerun, " that gave no score"}, {trials.WhySuspected, " to check that fall"},
		} {
			pairs, cases := 0, []string{}
			for _, o := range a.Owed {
				if o.Phase == phase && o.Why == why[0] {
					pairs, cases = pairs+1, append(cases, o.TestID)
				}
			}
			if pairs > 0 {
				todo = append(todo, item{unclear, say("still to run, %v phase: %v%v, of %v", phase, count(pairs, "pair"), why[1], names(slices.Compact(cases)))})
			}
		}
	}
	for _, id := range a.UnresolvedTrials {
		todo = append(todo, item{unclear, say("blind trial %v is sealed and not yet resolved", name(id))})
	}
	return todo
}

// A condition is one of the four that acceptance needs.
type condition struct {
	key  string
	held bool
	text line
}

func conditions(a trials.Assessment) []condition {
	against := func(held bool, v stats.Vote, bar stats.Ratio) line {
		side := "within"
		if !held {
			side = "above"
		}
		return say("%v; p = %v, %v the bar of %v", Tally(v), pValue(v.P()), side, bar)
	}
	lead, gain := "more wins than losses", "positive"
	if !a.Conditions.Targeted {
		lead = "they need more wins than losses"
	}
	if !a.Conditions.Gain {
		gain = "not positive"
	}
	return []condition{
		{"vote", a.Conditions.Vote, say("the whole vote: %v", against(a.Conditions.Vote, a.Vote, a.Plan.VoteBar()))},
		{"confirmation", a.Conditions.Confirmation, say("fresh cases alone: %v", against(a.Conditions.Confirmation, a.Confirmation, a.Plan.ConfirmationBar()))},
		{"targeted", a.Conditions.Targeted, say("targeted cases: %v; %v", Tally(a.Targeted), lead)},
		{"gain", a.Conditions.Gain, say("the mean gain over all planned cases is %v", gain)},
	}
}

// pValue is exact while that is easy to read.
func pValue(p stats.Ratio) string {
	if exact := p.String(); len(exact) <= len("999/1024") {
		return exact
	}
	return amount(p.Float())
}

func nextPlan(a trials.Assessment) line {
	if cases, ok := a.NextCases(); ok {
		return say("this plan takes no more results; the next needs about %v targeted and %v fresh confirmation cases", cases, cases)
	}
	return say("this plan takes no more results, and no plan of a sensible size is likely to show so slight a lead")
}

// meanScores returns each arm's mean over the cases that have been run.
func meanScores(a trials.Assessment) (mean trials.Pair, cases int) {
	var means []trials.Pair
	for _, c := range a.Cases {
		if len(c.Pairs[trials.InitialPhase])+len(c.Pairs[trials.ConfirmationPhase]) > 0 {
			means = append(means, c.Mean)
		}
	}
	return trials.MeanPair(means), len(means)
}

func decisionFacts(a trials.Assessment) (f facts) {
	if mean, cases := meanScores(a); cases > 0 {
		f = append(facts{gainFact(mean, a.Interval, cases)}, usageFacts(a.Usage)...)
	}
	switch {
	case a.Attempt == 1:
		f = append(f, fact{"attempt", say("1 for this skill, so the bar is p ≤ %v", a.Plan.VoteBar())})
	case a.Attempt > 1:
		f = append(f, fact{"attempt", say("%v for this skill; retries are charged, so the bar is p ≤ %v instead of %v", a.Attempt, a.Plan.VoteBar(), a.Plan.Alpha)})
	}
	switch a.Provenance {
	case trials.Checked:
		f = append(f, fact{"provenance", say("checked: every row is dated after the plan and has its arm's skill digest")})
	case trials.Asserted:
		f = append(f, fact{"provenance", say("asserted: when the runs were made, and with which skill, is the reviewer's word")})
	}
	return append(f, fact{"authority", say("%v: this is evidence, not permission to ship", noAuthority())})
}
