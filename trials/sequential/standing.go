package sequential

import (
	"slices"

	"evolve/trials"
	"evolve/trials/stats"
)

// A Standing is a test's finding, with all that it takes to explain it. Its
// floats are the same on every processor, but for Interval and RunsToGo, which
// are estimates for people and must not be stored.
type Standing struct {
	Brief
	HarmBar    stats.Ratio
	Conditions []Condition   // of the suite as a whole
	Trace      []trials.Look // after each pair read
	VoidRounds int

	// The rest rests on measurements alone: no failure or lost run stands in as a 0.
	Cases     []trials.CaseScores
	Interval  *stats.Interval // of the mean gain; nil before a complete round
	CarriedBy string          // the case, of several, that gave three quarters of the gain or more
	RunsToGo  int             // about how many more an OPEN test needs; 0 if no finding is in sight
}

// Standing returns where the test stands.
func (t *Test) Standing() Standing {
	s := Standing{
		Brief:      t.Brief(),
		HarmBar:    t.terms.HarmBar(),
		Conditions: t.conditions(t.strictSoFar()),
		Trace:      slices.Clone(t.trace),
		VoidRounds: len(t.void),
	}
	for i := range t.cases {
		c := &t.cases[i]
		scores := scoresOf(c.pairs)
		scores.ID, scores.Broken, scores.Suspected = c.ID, c.broken, t.suspects(c) && c.netFalls > 0
		s.Cases = append(s.Cases, scores)
	}
	t.measure(&s)
	if s.Finding == trials.Open {
		s.RunsToGo = t.runsToGo()
	}
	return s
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
