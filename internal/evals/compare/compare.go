// Package compare is one look at two arms' results that already exist: a rank
// test of all their runs, with no plan and no count of how often one has looked.
// It is pure.
package compare

import (
	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Verdict is what a comparison shows. It is never a decision.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "BETTER"
	Worse   Verdict = "WORSE"
	Unclear Verdict = "NO_CLEAR_DIFFERENCE"
)

// Options are a comparison's settings. The zero value holds the defaults.
type Options struct {
	Alpha  stats.Ratio    // how often chance alone may give a verdict, in each direction
	PassAt evals.PassMark // tells which cases are flaky, and nothing else
}

// A Comparison is two arms, case by case.
type Comparison struct {
	Verdict Verdict
	stats.Vote
	Alpha     stats.Ratio
	P, PWorse float64 // the chance of a lead so large for the candidate, and for the baseline

	// Why an unclear result is unclear.
	Split    bool // the ranks are clear, but the mean does not follow them
	Drifted  bool // the ranks would be clear, but whole rounds differ by as much
	HeldBack bool // it would be BETTER, but for the candidate's lost runs
	// About how many more repeats of each case, or else how many more cases, would
	// settle it. They are 0 if no sensible number would.
	MoreRepeats, MoreCases int

	Mean     trials.Pair     // of the measured scores, over the cases that have some on both arms
	Measured int             // those cases
	Interval *stats.Interval // of the mean gain; nil with fewer than two
	PerCase  []Case
	Usage    trials.Usage // leaves out cached and lost runs
	Caveats
}

// Arms compares the rows of two arms. It refuses arms that no case has a score on.
func Arms(baseline, candidate evals.Rows, opt Options) (Comparison, error) {
	if err := evals.CheckAlive(baseline, trials.BaselineArm); err != nil {
		return Comparison{}, err
	}
	if err := evals.CheckAlive(candidate, trials.CandidateArm); err != nil {
		return Comparison{}, err
	}
	matching := evals.Match(baseline, candidate)
	c := Comparison{Alpha: opt.Alpha, PerCase: make([]Case, 0, matching.Len())}
	if c.Alpha.Sign() == 0 {
		c.Alpha = contracts.DefaultAlpha()
	}
	tests := tests{falls: make([]fall, 0, matching.Len())}
	for m := range matching.Cases() {
		groups := m.Alike()
		r := read(groups)
		c.PerCase = append(c.PerCase, newCase(m, r, opt.PassAt))
		c.count(m, groups)
		addUsage(&c.Usage, groups)
		tests.add(m, r)
		tests.drift.add(groups, r.measured)
	}
	c.sumUp()
	if c.Measured == 0 {
		return Comparison{}, c.nothingPairs()
	}
	c.judge(&tests)
	c.findBroken(tests.falls)
	return c, nil
}

// sumUp counts the cases' outcomes and takes their means.
func (c *Comparison) sumUp() {
	var from, to []float64
	var gains []stats.Ratio
	for _, one := range c.PerCase {
		switch one.Outcome {
		case Win:
			c.Wins++
		case Loss:
			c.Losses++
		case Tie:
			c.Ties++
		}
		if one.Measured() {
			from, to = append(from, one.BaselineMean), append(to, one.CandidateMean)
			gains = append(gains, stats.FromFloat(one.CandidateMean-one.BaselineMean))
		}
	}
	c.Measured, c.Mean = len(gains), pairOf(mean(from), mean(to))
	if interval, ok := stats.MeanInterval(gains); ok {
		c.Interval = &interval
	}
}

// Harmful reports whether the candidate is worse, on the whole or on some case.
func (c Comparison) Harmful() bool { return c.Verdict == Worse || len(c.Broken()) > 0 }

func (c Comparison) nothingPairs() error {
	from, to, changed := c.Named(BaselineOnly), c.Named(CandidateOnly), c.Named(Changed)
	switch {
	case len(changed) > 0 && len(c.ChecksChanged()) > 0:
		return fault.Refuse("no-pairs", "the arms have no check in common on cases such as %q", c.ChecksChanged()[0]).
			WithHint("grade both arms on the same checks, in the same words")
	case len(changed) > 0:
		return fault.Refuse("no-pairs", "the arms ran different content under the same case names, such as %q", changed[0]).
			WithHint("run both arms on the same version of the cases")
	case len(from)+len(to) < len(c.PerCase) || len(from) == 0 || len(to) == 0:
		return fault.Refuse("no-pairs", "no case has a score on both arms").
			WithHint("`evolve results PATH` shows why the runs have none")
	}
	return fault.Refuse("no-pairs", "the arms have no case in common: the baseline has cases such as %q, the candidate such as %q", from[0], to[0]).
		WithHint("cases are matched by content, or else by name; run both arms on the same cases")
}
