package report

import (
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/compare"
)

// breakage leads a comparison: a broken case matters whatever the verdict. It takes the cases in the chart's order.
func breakage(cases []point) (found list) {
	const most = 10 // the chart has them all, and the caveats must stay in view
	n := 0
	for n < len(cases) && cases[n].side == broke {
		n++
	}
	listed, rest := first(cases[:n], most)
	for _, pt := range listed {
		how := pt.remark
		if len(pt.pairs) > 0 {
			how = scores(pt.mean)
		}
		found = append(found, item{bad, say("%v broke: %v", name(pt.name), how)})
	}
	if rest > 0 {
		found = append(found, item{bad, say("and %v more", number(rest))})
	}
	return found
}

func whatWouldSettle(c compare.Comparison) list {
	var text line
	switch {
	case c.Verdict != compare.Unclear:
		return nil
	case c.HeldBack:
		text = say("it would be BETTER, but not with the candidate's lost runs scored 0; run those again, in place of the lost ones")
	case c.Split:
		text = say("most runs lean one way, but the mean does not follow: a few large moves outweigh many small ones")
	case 4*c.MissingPairs > c.Pairs:
		text = say("too many runs are lost to tell; make those runs again, in place of the lost ones")
	case c.MoreRepeats > 0:
		text = say("about %v of each case, on both arms, would probably settle it, if the lead is real", count(c.MoreRepeats, "more repeat"))
	case c.Ties == c.Cases():
		text = say("ties show nothing; add cases on which the arms could differ")
	default:
		text = say("the arms are so even that more repeats are unlikely to settle it")
	}
	if c.Drifted {
		drift := say("that is not enough here, since whole repeats of an arm rise and fall together by more than their runs explain")
		return list{{unclear, drift}, {unclear, text}}
	}
	return list{{unclear, text}}
}

func caveats(c compare.Comparison) (found list) {
	add := func(n int, noun, format string, args ...any) {
		if n > 0 {
			found = append(found, item{unclear, say(format, append([]any{count(n, noun)}, args...)...)})
		}
	}
	const moreThanTheSkill = " in %v (%v → %v), so this compares more than the skill"
	add(c.Models.Pairs, "pair", "the arms differ in model"+moreThanTheSkill, name(c.Models.Baseline), name(c.Models.Candidate))
	add(c.Runtimes.Pairs, "pair", "the arms differ in runtime"+moreThanTheSkill, name(c.Runtimes.Baseline), name(c.Runtimes.Candidate))
	rescored, checks := leftOutChecks(c)
	add(rescored, "case", "the checks changed in %v; only those that every run has are scored, and not %v", names(checks))
	arm := func(role string, runs compare.RunCounts) {
		add(runs.Lost-runs.Absent, role+" run", "%v never reached the task, as in a rate limit or an outage: lost, with no score")
		add(runs.Absent, role+" run", "%v that the other arm made did not appear: absent, and so lost")
		add(runs.Cached, role+" run", "%v came from a cache: a cached reply is not a fresh repeat, and its cost is left out")
		add(runs.Replayed, role+" row", "left out %v that nothing tells from a replay; %v", evals.HowToShowRuns)
	}
	arm("baseline", c.Baseline)
	arm("candidate", c.Candidate)
	add(c.Charged, "run", "the candidate lost %v more than the baseline; BETTER must also hold with a score of 0 for each")
	add(c.Baseline.Failed, "baseline run", "%v failed with no score, which earns the candidate no win")
	add(c.Candidate.Failed, "candidate run", "%v failed with no score, which the verdict counts as 0")
	add(c.SpareRows, "run", "left out %v on a model or runtime that the other arm did not use")
	return found
}

// leftOutChecks returns how many cases were scored on only some of their checks, and the other checks.
func leftOutChecks(c compare.Comparison) (cases int, checks []string) {
	for _, one := range c.PerCase {
		if len(one.LeftOutChecks) > 0 {
			cases++
			checks = append(checks, one.LeftOutChecks...)
		}
	}
	slices.Sort(checks)
	return cases, slices.Compact(checks)
}

// runsFact says how many runs each arm has, and how many it lost.
func runsFact(c compare.Comparison) fact {
	spell := func(runs compare.RunCounts) string {
		text := number(runs.Scored) + " scored, "
		if runs.Failed > 0 {
			text += number(runs.Failed) + " failed unscored, "
		}
		return text + number(runs.Lost) + " lost"
	}
	return fact{"runs", say("baseline %v; candidate %v", spell(c.Baseline), spell(c.Candidate))}
}
