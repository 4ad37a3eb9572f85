package try

import (
	"strconv"

	"evolve/contracts/fault"
	"evolve/internal/lab/run"
)

// A spend is what a test's runs have cost, their judging included.
type spend struct {
	dollars  float64
	priced   int // runs that gave a cost
	unpriced int // runs that have a score, and gave none
	scored   int
}

func (s *spend) add(o run.Record) {
	if o.AwaitsJudge { // it is counted once it is judged
		return
	}
	if o.JudgeCost != nil {
		s.dollars += *o.JudgeCost
	}
	s.addRun(o.Cost, o.Error == "")
}

func (s *spend) addRun(cost *float64, scored bool) {
	if scored {
		s.scored++
	}
	switch {
	case cost != nil && (scored || *cost > 0): // a lost run that cost nothing says nothing of the price
		s.dollars += *cost
		s.priced++
	case scored:
		s.unpriced++
	}
}

// known returns the dollars spent, or nil if no run has said.
func (s spend) known() *float64 {
	if s.priced == 0 {
		return nil
	}
	return &s.dollars
}

func (s spend) perRun() float64 { return s.dollars / float64(max(1, s.priced)) }

// allows reports whether more runs, beside those running, are likely to stay within
// the limit, if there is one. Until a price is known, it lets nothing start beside anything.
func (s spend) allows(limit float64, running, more int) bool {
	if limit == 0 || s.priced == 0 {
		return limit == 0 || running == 0
	}
	return s.dollars+float64(running+more)*s.perRun() <= limit
}

// check refuses to go on under a limit that cannot be kept.
func (s spend) check(limit float64) error {
	if limit == 0 || s.priced > 0 || s.unpriced == 0 {
		return nil
	}
	return fault.Refuse("cost-unknown", "stopped, because the runs do not report their cost, so --max-cost cannot be kept").
		WithHint("bound the test with --max-runs; it goes on from here")
}

// priceMemo holds what a run cost the last time that this skill was tried in this way.
func (t *Test) priceMemo() memo {
	return memo{"prices", []any{t.name, t.Runner.Suite.Source, t.makers()}}
}

func (t *Test) otherPriceMemo() memo { return memo{"prices", t.makers()} }

// priceIn returns the dollars that a memo holds, or 0.
func priceIn(m memo) float64 {
	price, _ := strconv.ParseFloat(m.read(), 64)
	return price
}

func (t *Test) rememberPrice(s spend) {
	if s.priced == 0 {
		return
	}
	for _, m := range []memo{t.priceMemo(), t.otherPriceMemo()} {
		_ = m.write(strconv.FormatFloat(s.perRun(), 'g', -1, 64)) // only a forecast depends on it
	}
}
