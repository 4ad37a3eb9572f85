package report

import (
	"cmp"
	"math"
	"slices"

	"evolve/internal/evals/compare"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

// Comparison explains a quick look at two arms, which go by the names given.
// The warnings are from reading the results.
func Comparison(c compare.Comparison, baseline, candidate string, warnings ...string) Document {
	top := comparisonBanner(c)
	top.subject = say("%v against %v", name(candidate), name(baseline))
	return Document{
		title: say("evolve compare"),
		body: []block{
			top, slices.Concat(breakage(c), whatWouldSettle(c), caveats(c), readingWarnings(warnings)),
			figures{c.Vote, c.Mean.Gain().Float(), c.Interval},
			slices.Concat(facts{gainFact(c.Mean, c.Interval, c.Measured), runsFact(c)}, usageFacts(c.Usage), caseFacts(c)),
			comparisonChart(c),
		},
		footer: []block{aside(say("A quick look, not a decision: no plan was frozen before these results. %v", noAuthority()))},
	}
}

func readingWarnings(warnings []string) (read list) {
	for _, warning := range warnings {
		read = append(read, item{unclear, line{{clip(plain.Safe(warning), 4*maxName), nameSpan}}})
	}
	return read
}

func comparisonBanner(c compare.Comparison) banner {
	b, p := banner{tone: unclear, verdict: string(c.Verdict)}, min(c.P, c.PWorse)
	if c.Verdict == compare.Better && !c.Harmful() {
		b.tone = good
	} else if c.Verdict != compare.Better && c.Harmful() {
		b.tone = bad
	}
	chance := Chance(stats.FromFloat(p))
	switch {
	case c.Ties == c.Cases():
		b.summary = say("The arms tied on every case.")
	case c.HeldBack:
		b.summary = say("The candidate %v, but %v of its runs have no score.", Tally(c.Vote), number(c.Candidate.Lost))
	case c.Charged > 0 && p == c.P:
		b.summary = say("The candidate %v; with its lost runs scored 0, %v.", Tally(c.Vote), chance)
	case max(c.Baseline.Scored, c.Candidate.Scored) > len(c.PerCase):
		b.summary = say("The candidate %v; counting every repeat, %v.", Tally(c.Vote), chance)
	default:
		b.summary = say("The candidate %v; %v.", Tally(c.Vote), chance)
	}
	return b
}

// caseFacts names the cases that deserve a look.
func caseFacts(c compare.Comparison) (f facts) {
	add := func(label, what string, cases []string) {
		if len(cases) > 0 {
			f = append(f, fact{label, say("%v%v: %v", count(len(cases), "case"), what, names(cases))})
		}
	}
	var worstFirst []string
	for _, pt := range moves(c, compare.Loss) {
		worstFirst = append(worstFirst, pt.name)
	}
	add("regressed", "", worstFirst)
	add("suspects", " worth running again", c.Suspects())
	add("flaky", " that one arm both passed and failed", c.Flaky())
	add("unpaired", " only in the baseline", c.Named(compare.BaselineOnly))
	add("unpaired", " only in the candidate", c.Named(compare.CandidateOnly))
	add("unpaired", " with no score on one arm, or on both", c.Named(compare.Unscored))
	add("unpaired", " whose content or checks differ between the arms", c.Named(compare.Changed))
	return f
}

// moves returns the cases with one outcome, those that moved furthest first.
func moves(c compare.Comparison, outcome compare.Outcome) (all []point) {
	for _, one := range c.PerCase {
		if one.Outcome != outcome {
			continue
		}
		all = append(all, comparedPoint(one))
	}
	slices.SortStableFunc(all, func(a, b point) int { return cmp.Compare(math.Abs(b.gain), math.Abs(a.gain)) })
	return all
}

// comparedPoint draws only what was measured. A case that lacks a score on an arm is drawn empty.
func comparedPoint(one compare.Case) point {
	pt := point{name: one.Name}
	if one.Measured() {
		both := func(pick func([]float64) float64) trials.Pair {
			return trials.Pair{Baseline: stats.FromFloat(pick(one.Baseline)), Candidate: stats.FromFloat(pick(one.Candidate))}
		}
		pt = newPoint(one.Name, one.Mean(), []trials.Pair{both(slices.Min), both(slices.Max)})
	}
	switch {
	case one.Broken:
		pt.remark = "broken"
	case one.Failed > 0:
		pt.remark = count(one.Failed, "candidate run") + " failed with no score"
	case one.Flaky:
		pt.remark = "flaky"
	}
	return pt
}

func comparisonChart(c compare.Comparison) (all chart) {
	add := func(title string, outcome compare.Outcome, inTerminal int) {
		if cases := moves(c, outcome); len(cases) > 0 {
			all = append(all, series{title + " " + count(len(cases), "case"), cases, inTerminal})
		}
	}
	add("Lost", compare.Loss, 10)
	add("Won", compare.Win, 10)
	add("Tied", compare.Tie, 3)
	return all
}
