package report

import (
	"slices"

	"evolve/internal/evals/compare"
	"evolve/trials"
	"evolve/trials/stats"
)

// Comparison explains a quick look at two arms, which go by the names given.
// The warnings are from reading the results.
func Comparison(c compare.Comparison, baseline, candidate string, warnings ...string) Document {
	top := comparisonBanner(c)
	top.subject = say("%v against %v", name(candidate), name(baseline))
	cases := comparedPoints(c)
	body := []block{
		top, slices.Concat(breakage(cases), whatWouldSettle(c), caveats(c), readingWarnings(warnings)),
		forPages{comparisonConsequence(c)}, heading("The evidence"),
	}
	if c.Verdict == compare.Worse || !c.Harmful() { // a gain is not shown off beside a broken case
		body = append(body, figures{c.Vote, c.Mean.Gain().Float(), c.Interval})
	}
	return Document{
		title: say("Eval results: %v", top.subject),
		intro: say("This compares two sets of test results: %v against %v. "+howItWasTested, inRole(candidate, "candidate"), inRole(baseline, "baseline")),
		body:  append(body, slices.Concat(comparisonFacts(c), caseFacts(c, cases)), chart{series: bySide(cases), gains: gainsOf(cases)}),
		footer: []block{
			aside(say("A quick look, not a decision: no plan was frozen before these results. %v", noAuthority())),
		},
	}
}

// inRole names an arm with its role, unless that is its name.
func inRole(arm, role string) line {
	if arm == role {
		return say("the %v", role)
	}
	return say("%v (the %v)", name(arm), role)
}

func readingWarnings(warnings []string) (read list) {
	for _, warning := range warnings {
		read = append(read, item{unclear, name(warning)})
	}
	return read
}

func comparisonBanner(c compare.Comparison) banner {
	b := banner{tone: unclear, verdict: string(c.Verdict)}
	if c.Harmful() || c.Verdict == compare.Better {
		b.tone = toneOf(!c.Harmful())
	}
	p := min(c.P, c.PWorse)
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
	if broken := len(c.Broken()); broken > 0 {
		b.summary = say("%v broke, by more than chance explains. %v", count(broken, "case"), b.summary)
	}
	return b
}

func comparisonConsequence(c compare.Comparison) (s consequence) {
	rare := often(c.Alpha)
	switch c.Verdict {
	case compare.Better:
		s.summary = say("Over all these cases the candidate scores higher. If the two were equally good, luck would give this verdict at most %v.", rare)
		s.next = say("This is one look at results that already existed. Before relying on it, confirm it on new runs, with %v.", command("evolve-lab try"))
	case compare.Worse:
		s.summary = say("Over all these cases the candidate scores lower. If the two were equally good, luck would give this verdict at most %v.", rare)
		s.next = say("Keep the baseline. Look at the cases that fell furthest, mend them and compare again.")
	default:
		s.summary = say("Over all these cases, luck could explain the difference. That does not show that the two are equally good.")
		s.next = say("Do not claim a gain from these results. %v runs both versions until it can tell.", command("evolve-lab try"))
	}
	if len(c.Broken()) > 0 {
		s.summary = say("The candidate does harm: gains elsewhere do not make up for a broken case. %v", s.summary)
		s.next = say("Keep the baseline until what broke is mended, and then compare again.")
	}
	return s
}

func comparisonFacts(c compare.Comparison) facts {
	f := facts{gainFact(c.Mean, c.Interval, c.Measured)}
	if c.Verdict != compare.Unclear && c.Interval != nil && c.Interval.Low <= 0 && c.Interval.High >= 0 {
		f = append(f, wideForOtherCases)
	}
	return slices.Concat(f, facts{runsFact(c)}, usageFacts(c.Usage))
}

// caseFacts names the cases that deserve a look.
func caseFacts(c compare.Comparison, cases []point) (f facts) {
	add := func(label, what string, cases []string) {
		if len(cases) > 0 {
			f = append(f, fact{label, say("%v%v: %v", count(len(cases), "case"), what, names(cases))})
		}
	}
	var worstFirst []string
	for _, pt := range cases {
		if pt.side <= lower {
			worstFirst = append(worstFirst, pt.name)
		}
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

func comparedPoints(c compare.Comparison) (all []point) {
	for _, one := range c.PerCase {
		all = append(all, comparedPoint(one))
	}
	inChartOrder(all)
	return all
}

var outcomeSides = map[compare.CaseStatus]side{compare.Loss: lower, compare.Win: higher, compare.Tie: same}

var whyUncompared = map[compare.CaseStatus]string{
	compare.BaselineOnly:  "only in the baseline",
	compare.CandidateOnly: "only in the candidate",
	compare.Unscored:      "no score on one arm, or on both",
	compare.Changed:       "differs between the arms",
}

// comparedPoint draws only what was measured. A case that lacks a score on an arm is drawn empty.
func comparedPoint(one compare.Case) point {
	side, compared := outcomeSides[one.Outcome]
	if !compared {
		return point{name: one.Name, side: uncompared, remark: whyUncompared[one.Outcome]}
	}
	pt := point{name: one.Name}
	if one.Measured() {
		both := func(pick func([]float64) float64) trials.Pair {
			return trials.Pair{Baseline: stats.FromFloat(pick(one.Baseline)), Candidate: stats.FromFloat(pick(one.Candidate))}
		}
		pt = newPoint(one.Name, one.Mean(), []trials.Pair{both(slices.Min), both(slices.Max)})
	}
	pt.side = side
	switch {
	case one.Failed > 0:
		pt.remark = count(one.Failed, "candidate run") + " failed with no score"
	case one.Flaky:
		pt.remark = "flaky"
	case one.Suspect:
		pt.remark = "suspect"
	}
	if one.Broken {
		pt.side = broke
	}
	return pt
}
