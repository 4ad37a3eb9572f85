// Package compare is the quick look at two arms' results: the vote of the
// decision rule, without its plan, its fresh cases or its vetoes. It is pure.
package compare

import (
	"slices"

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

// An Outcome is how one case came out, or why it has no vote.
type Outcome string

// The outcomes.
const (
	Win           Outcome = "win"
	Loss          Outcome = "loss"
	Tie           Outcome = "tie"
	BaselineOnly  Outcome = "baseline-only"
	CandidateOnly Outcome = "candidate-only"
	Unscored      Outcome = "unscored" // every pair is missing
	Changed       Outcome = "changed"  // the arms ran different content under its name
)

// Options are a comparison's settings. The zero value holds the defaults.
type Options struct {
	Alpha  stats.Ratio    // the bar for the vote, in each direction
	PassAt evals.PassMark // tells which cases are flaky, and nothing else
}

// A Case is one case of a comparison.
type Case struct {
	Name    string // the user's own text
	Outcome Outcome
	Pairs   []trials.Pair // none if it has no vote
	Mean    trials.Pair
	Flaky   bool // an arm both passed and failed it
}

// A Comparison is two arms, case by case.
type Comparison struct {
	Verdict Verdict
	stats.Vote
	Alpha     stats.Ratio
	P, PWorse stats.Ratio     // of so many wins, and of so many losses
	Mean      trials.Pair     // over the cases that vote
	Interval  *stats.Interval // of the mean gain; nil with fewer than two cases
	PerCase   []Case
	Usage     trials.Usage // leaves out cached runs
	Caveats
}

// Caveats are what a reader should know before believing a comparison.
type Caveats struct {
	Pairs             int `json:"pairs"`              // that count
	SpareRows         int `json:"spare_rows"`         // of paired cases, with no run on the other arm
	MissingPairs      int `json:"missing_pairs"`      // neither side has a score, or the infrastructure failed
	UnscoredBaseline  int `json:"unscored_baseline"`  // runs that made their pair a tie
	UnscoredCandidate int `json:"unscored_candidate"` // runs that scored 0
	CachedBaseline    int `json:"cached_baseline"`
	CachedCandidate   int `json:"cached_candidate"`

	Models   Mismatch `json:"model_mismatch,omitzero"`
	Runtimes Mismatch `json:"runtime_mismatch,omitzero"`
}

// A Mismatch counts the pairs whose sides differ in something, and gives the first.
type Mismatch struct {
	Pairs     int    `json:"pairs"`
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`
}

func (m *Mismatch) note(baseline, candidate string) {
	if !differ(baseline, candidate) {
		return
	}
	if m.Pairs++; m.Pairs == 1 {
		m.Baseline, m.Candidate = baseline, candidate
	}
}

// differ reports whether both are known, and are not the same.
func differ[S ~string](a, b S) bool { return a != "" && b != "" && a != b }

// Arms compares the rows of two arms. It refuses arms in which no case can vote.
func Arms(baseline, candidate evals.Rows, opt Options) (Comparison, error) {
	c := Comparison{Alpha: opt.Alpha}
	if c.Alpha.Sign() == 0 {
		c.Alpha = contracts.DefaultAlpha()
	}
	cases, n := ByCase(baseline, candidate)
	c.PerCase = make([]Case, 0, n)
	means, gains := make([]trials.Pair, 0, n), make([]stats.Ratio, 0, n)
	for m := range cases {
		c.PerCase = append(c.PerCase, Case{Name: m.Label, Flaky: flaky(m.Baseline, opt.PassAt) || flaky(m.Candidate, opt.PassAt)})
		one := &c.PerCase[len(c.PerCase)-1]
		if one.Pairs, one.Outcome = c.score(m); len(one.Pairs) == 0 {
			continue
		}
		one.Mean = trials.MeanPair(one.Pairs)
		gain := one.Mean.Gain()
		one.Outcome = [...]Outcome{Loss, Tie, Win}[gain.Sign()+1]
		c.Cast(gain)
		means, gains = append(means, one.Mean), append(gains, gain)
	}
	if len(means) == 0 {
		return Comparison{}, c.nothingPairs()
	}
	c.Mean, c.P, c.PWorse = trials.MeanPair(means), pValue(c.Vote), pValue(c.Reversed())
	if interval, ok := stats.MeanInterval(gains); ok {
		c.Interval = &interval
	}
	switch gain := c.Mean.Gain().Sign(); {
	case gain > 0 && c.P.Cmp(c.Alpha) <= 0:
		c.Verdict = Better
	case gain < 0 && c.PWorse.Cmp(c.Alpha) <= 0:
		c.Verdict = Worse
	default:
		c.Verdict = Unclear
	}
	return c, nil
}

// score returns the pairs of a case as they count and, for when there are none, why.
func (c *Comparison) score(m Matched) (counted []trials.Pair, whyNone Outcome) {
	pairs := m.Pairs()
	switch {
	case len(m.Candidate) == 0:
		return nil, BaselineOnly
	case len(m.Baseline) == 0:
		return nil, CandidateOnly
	case slices.ContainsFunc(pairs, func(p Pair) bool { return differ(p.Baseline.CaseDigest, p.Candidate.CaseDigest) }):
		return nil, Changed
	}
	c.SpareRows += len(m.Baseline) + len(m.Candidate) - 2*len(pairs)
	counted = make([]trials.Pair, 0, len(pairs))
	for _, p := range pairs {
		if pair, ok := trials.Match(p.Baseline.Result(), p.Candidate.Result()); ok {
			counted = append(counted, pair)
			c.note(p.Baseline, p.Candidate)
		} else {
			c.MissingPairs++
		}
	}
	return counted, Unscored
}

// note adds a pair that counts to the usage and the caveats.
func (c *Comparison) note(baseline, candidate *evals.Row) {
	tally := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	c.Pairs++
	tally(&c.UnscoredBaseline, !baseline.Scored)
	tally(&c.UnscoredCandidate, !candidate.Scored)
	tally(&c.CachedBaseline, baseline.Cached)
	tally(&c.CachedCandidate, candidate.Cached)
	c.Models.note(baseline.Model, candidate.Model)
	c.Runtimes.note(baseline.Runtime, candidate.Runtime)
	if !baseline.Cached && !candidate.Cached {
		c.Usage.Add(spend(baseline), spend(candidate))
	}
}

func spend(r *evals.Row) trials.Spend {
	return trials.Spend{Tokens: r.Tokens, Cost: r.Cost, Seconds: r.Seconds}
}

// flaky reports whether some of an arm's runs of a case passed and some failed.
// A run lost to the infrastructure did neither.
func flaky(rows []*evals.Row, mark evals.PassMark) bool {
	var passed, failed bool
	for _, r := range rows {
		if len(rows) > 1 && (r.Scored || !r.Error.Infrastructure()) {
			passes := r.Passes(mark)
			passed, failed = passed || passes, failed || !passes
		}
	}
	return passed && failed
}

func (c Comparison) nothingPairs() error {
	from, to := c.Named(BaselineOnly), c.Named(CandidateOnly)
	switch {
	case len(c.Named(Changed)) > 0:
		return fault.Refuse("no-pairs", "the arms ran different content under the same case names, such as %q", c.Named(Changed)[0]).
			WithHint("run both arms on the same version of the cases")
	case len(c.Named(Unscored)) > 0 || len(from) == 0 || len(to) == 0:
		return fault.Refuse("no-pairs", "no case has a pair of runs with a score").
			WithHint("`evolve results PATH` shows why the runs have none")
	}
	return fault.Refuse("no-pairs", "the arms have no case in common: the baseline has cases such as %q, the candidate such as %q", from[0], to[0]).
		WithHint("cases are matched by name; run both arms on the same cases")
}

// Named returns the names of the cases with any of the outcomes.
func (c Comparison) Named(outcomes ...Outcome) (names []string) {
	for _, one := range c.PerCase {
		if slices.Contains(outcomes, one.Outcome) {
			names = append(names, one.Name)
		}
	}
	return names
}

// Flaky returns the names of the cases that an arm both passed and failed.
func (c Comparison) Flaky() (names []string) {
	for _, one := range c.PerCase {
		if one.Flaky {
			names = append(names, one.Name)
		}
	}
	return names
}

// Split reports whether the vote passes one way while the mean does not follow.
func (c Comparison) Split() bool {
	return c.Verdict == Unclear && (c.P.Cmp(c.Alpha) <= 0 || c.PWorse.Cmp(c.Alpha) <= 0)
}

// MoreCases estimates how many more cases would settle an unclear result, if
// they split as these did. It is 0 if no sensible number would.
func (c Comparison) MoreCases() int {
	lead := c.Vote
	if lead.Losses > lead.Wins {
		lead = lead.Reversed()
	}
	if total, ok := lead.CasesToSettle(c.Alpha); ok && c.Verdict == Unclear && !c.Split() {
		return max(1, total-c.Cases())
	}
	return 0
}
