package report

import (
	"slices"

	"evolve/internal/state"
	"evolve/trials"
)

func (r RunReport) attempts() section {
	t := table{head: []string{"attempt", "goal", "candidate", "runs by", "bar", "outcome"}}
	verdicts := map[[2]string]line{} // by candidate, and the plan that its decision rests on
	for _, c := range r.Candidates {
		verdicts[[2]string{c.ID, c.Assessment.Plan.ID}] = verdictWord(r.standing(c).verdict())
	}
	for _, a := range slices.Backward(r.Attempts) {
		candidate, verdict := name(a.Candidate.ID), verdicts[[2]string{a.Candidate.ID, a.ID}]
		if a.Entry.Run != r.Run.Run {
			candidate, verdict = say("%v in %v", candidate, name(a.Entry.Run)), decisionElsewhere(a.Decision.Outcome)
		}
		bar := evidence(a.Limit.Inverse().Float())
		t.add(say("%v", a.Plan.Attempt), name(string(a.Goal)), candidate, runner(a.Plan.Plan), say("%v", bar), attemptOutcome(a, verdict))
	}
	note := say("Newest first. Luck reaches a bar of 32 at most once in 32 tests, and each retry has a higher one until an edit proves better. " +
		"An author's own attempts are counted apart from a reviewer's.")
	return tabled("Every attempt on this skill", t, aside(note))
}

// decisionElsewhere is in words, since the same version may have another verdict in this run.
func decisionElsewhere(d trials.Decision) line {
	switch d.Verdict {
	case trials.ShadowAccepted:
		return say("accepted there")
	case trials.Rejected:
		return say("rejected there")
	}
	return say("not settled there")
}

var findingWords = map[trials.Finding]string{
	trials.Better:  "the runs showed a gain",
	trials.NoWorse: "the runs showed that it is no worse",
	trials.Worse:   "the runs showed harm",
	trials.NoGain:  "the runs showed no gain",
	trials.Open:    "too few runs to tell",
}

// attemptOutcome says what the runs showed and, if the candidate's decision rests on them, its verdict.
func attemptOutcome(a state.AttemptView, verdict line) line {
	var showed line
	switch d := a.Decision.Outcome; {
	case a.Finding != "":
		showed = say(findingWords[a.Finding])
	case d.Final() && len(d.Vetoes) == 0 || d.Because(trials.Inconclusive):
		showed = say("%v", Tally(d.Vote))
	case len(verdict) == 0:
		showed = say("not finished")
	}
	return join([]line{verdict, showed}, "; ")
}
