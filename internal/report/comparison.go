package report

import (
	"cmp"
	"math"
	"slices"

	"evolve/internal/evals/compare"
	"evolve/internal/text/plain"
	"evolve/trials/stats"
)

// Comparison explains a quick look at two arms, which go by the names given.
// The warnings are from reading the results.
func Comparison(c compare.Comparison, baseline, candidate string, warnings ...string) Document {
	var read list
	for _, warning := range warnings {
		read = append(read, item{unclear, line{{clip(plain.Safe(warning), 4*maxName), nameSpan}}})
	}
	top := comparisonBanner(c)
	top.subject = say("%v against %v", name(candidate), name(baseline))
	return Document{
		title: say("evolve compare"),
		body: []block{
			top, slices.Concat(whatWouldSettle(c), caveats(c), read), figures{c.Vote, c.Mean.Gain().Float(), c.Interval},
			slices.Concat(facts{gainFact(c.Mean, c.Interval, c.Cases())}, usageFacts(c.Usage), caseFacts(c)),
			comparisonChart(c),
		},
		footer: []block{aside(say("A quick look, not a decision: no plan was frozen before these results. %v", noAuthority()))},
	}
}

func comparisonBanner(c compare.Comparison) banner {
	b, chance := banner{tone: unclear, verdict: string(c.Verdict)}, Chance(c.P)
	if c.Verdict != compare.Unclear {
		b.tone = toneOf(c.Verdict == compare.Better)
	}
	if c.Losses > c.Wins {
		chance = Chance(c.PWorse)
	}
	b.summary = say("The candidate %v; %v.", Tally(c.Vote), chance)
	if c.Ties == c.Cases() {
		b.summary = say("The arms tied on every case.")
	}
	return b
}

func whatWouldSettle(c compare.Comparison) (found list) {
	if c.Verdict != compare.Unclear {
		return nil
	}
	add := func(format string, args ...any) { found = append(found, item{unclear, say(format, args...)}) }
	fewest := stats.FewestCases(c.Alpha)
	if c.Cases() < fewest {
		add("%v can never be enough: even a clean sweep takes %v to reach p ≤ %v", count(c.Cases(), "case"), fewest, c.Alpha)
	}
	switch more := c.MoreCases(); {
	case c.Split():
		add("the vote is clear, but the mean does not follow it: a few large moves outweigh many small ones")
	case more > 0:
		add("about %v would probably settle it at p ≤ %v, if they split as these did", count(more, "more case"), c.Alpha)
	case c.Ties == c.Cases():
		add("ties show nothing; add cases on which the arms could differ")
	case c.Cases() >= fewest:
		add("the split is so even that more cases are unlikely to settle it")
	}
	return found
}

func caveats(c compare.Comparison) (found list) {
	add := func(n int, noun, format string, args ...any) {
		if n > 0 {
			found = append(found, item{unclear, say(format, append([]any{count(n, noun)}, args...)...)})
		}
	}
	add(c.Models.Pairs, "pair", "the arms differ in model in %v (%v → %v), so this compares more than the skill", name(c.Models.Baseline), name(c.Models.Candidate))
	add(c.Runtimes.Pairs, "pair", "the arms differ in runtime in %v (%v → %v), so this compares more than the skill", name(c.Runtimes.Baseline), name(c.Runtimes.Candidate))
	add(c.CachedBaseline, "baseline run", "%v came from a cache: a cached reply is not a fresh repeat, and its cost is left out")
	add(c.CachedCandidate, "candidate run", "%v came from a cache: a cached reply is not a fresh repeat, and its cost is left out")
	add(c.UnscoredCandidate, "candidate run", "%v had no score and counted as 0")
	add(c.UnscoredBaseline, "baseline run", "%v had no score, which makes a tie")
	add(c.MissingPairs, "pair", "left out %v in which neither run has a score, or the infrastructure failed")
	add(c.SpareRows, "run", "left out %v that the other arm has no repeat to pair with")
	return found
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
	add("flaky", " that one arm both passed and failed", c.Flaky())
	add("unpaired", " only in the baseline", c.Named(compare.BaselineOnly))
	add("unpaired", " only in the candidate", c.Named(compare.CandidateOnly))
	add("unpaired", " with no scored pair", c.Named(compare.Unscored))
	add("unpaired", " whose content differs between the arms", c.Named(compare.Changed))
	return f
}

// moves returns the cases with one outcome, those that moved furthest first.
func moves(c compare.Comparison, outcome compare.Outcome) (all []point) {
	for _, one := range c.PerCase {
		if one.Outcome != outcome {
			continue
		}
		pt := newPoint(one.Name, one.Mean, one.Pairs)
		if one.Flaky {
			pt.remark = "flaky"
		}
		all = append(all, pt)
	}
	slices.SortStableFunc(all, func(a, b point) int { return cmp.Compare(math.Abs(b.gain), math.Abs(a.gain)) })
	return all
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
