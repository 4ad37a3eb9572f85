package sequential

import (
	"slices"

	"evolve/trials/stats"
)

// A Standing is a test's finding, with all that it takes to explain it. Its
// floats are the same on every processor, but for Interval and RunsToGo, which
// are estimates for people and must not be stored.
type Standing struct {
	Brief
	Harm       float64 // against the change, to be set against HarmBar
	HarmBar    stats.Ratio
	Conditions []Condition // of the suite as a whole
	Trace      []Step      // after each pair read

	Runs       int
	Rounds     int // complete, and not void
	VoidRounds int
	Lost       Counts // runs that never reached the task
	Failed     Counts // runs that gave no score in a way that the skill can cause

	// The rest rests on measurements alone: no failure or lost run stands in as a 0.
	Cases []CaseStanding
	// Vote counts the pairs that the evidence rests on, and Means averages them
	// by case and then over the cases. It is nil without any.
	Vote      stats.Vote
	Means     *Means
	Interval  *stats.Interval // of the mean gain; nil before a complete round
	CarriedBy string          // the case, of several, that gave three quarters of the gain or more
	RunsToGo  int             // about how many more an OPEN test needs; 0 if no finding is in sight
}

// A Step is the evidence after one more pair.
type Step struct {
	Evidence float64 `json:"evidence"`
	Harm     float64 `json:"harm"`
}

// Counts has a number for each arm.
type Counts struct {
	Baseline  int `json:"baseline"`
	Candidate int `json:"candidate"`
}

// Means has a mean score for each arm.
type Means struct{ Baseline, Candidate stats.Ratio }

// Gain returns candidate minus baseline.
func (m Means) Gain() stats.Ratio { return m.Candidate.Sub(m.Baseline) }

// A CaseStanding is one case so far.
type CaseStanding struct {
	ID       string
	Pairs    []Pair // all of them, by round
	Means    *Means // over those with both scores; nil without any
	Guard    bool
	NetFalls int
}

// Standing returns where the test stands.
func (t *Test) Standing() Standing {
	s := Standing{
		Brief:      t.Brief(),
		Harm:       t.reading.harm.evidence(),
		HarmBar:    t.terms.HarmBar(),
		Conditions: t.conditions(t.strictSoFar()),
		Trace:      slices.Clone(t.trace),
		Runs:       2 * t.pairs,
		Rounds:     t.rounds(),
		VoidRounds: len(t.void),
	}
	for i := range t.cases {
		s.addCase(&t.cases[i])
	}
	t.measure(&s)
	if s.Finding == Open {
		s.RunsToGo = t.runsToGo()
	}
	return s
}

func (s *Standing) addCase(c *column) {
	for _, p := range c.pairs {
		s.Lost.count(p.Baseline.Lost, p.Candidate.Lost)
		s.Failed.count(p.Baseline.failed(), p.Candidate.failed())
	}
	s.Cases = append(s.Cases, CaseStanding{
		ID: c.ID, Pairs: slices.Clip(c.pairs), Means: meansOf(measured(c.pairs)), Guard: c.guard(), NetFalls: c.netFalls,
	})
}

func (c *Counts) count(baseline, candidate bool) {
	if baseline {
		c.Baseline++
	}
	if candidate {
		c.Candidate++
	}
}

// runsToGo adds to the suite's own need what the cases in doubt will take.
func (t *Test) runsToGo() int {
	if t.rounds() == 0 {
		return 0
	}
	outOfSight := 5 * t.terms.Budget()
	pairs := t.pairsToGo(outOfSight)
	if pairs == outOfSight {
		return 0
	}
	reruns, inDoubt := 0, t.doubtful
	if t.reading.strict.evidence(t.terms.Goal) < 1 {
		inDoubt = t.falling // the guards are only rerun before a good finding
	}
	for id := range inDoubt {
		reruns += max(0, max(1, t.byID[id].toClear(t.terms.attempt()))-pairs/len(t.cases))
	}
	return 2 * max(1, pairs+reruns)
}
