package sequential

import (
	"evolve/trials"
	"evolve/trials/stats"
)

// A Brief is as much of a Standing as a decision needs. It takes no longer to get
// as pairs accumulate.
type Brief struct {
	Finding  trials.Finding
	Evidence float64 // for the goal, to be set against Bar
	Bar      stats.Ratio

	Broken    []string
	Suspected []string // may be broken, and hold up a good finding
	Fallen    []string // those of Suspected that have fallen more often than they rose
	Unscored  []string // the baseline reached the task and the candidate never did, which blocks a good finding
}

// Brief returns where the test stands, in brief.
func (t *Test) Brief() Brief {
	b := Brief{Finding: t.Finding(), Evidence: t.strictSoFar().evidence(t.terms.Goal), Bar: t.terms.Bar()}
	for i := range t.cases {
		switch c := &t.cases[i]; {
		case c.broken:
			b.Broken = append(b.Broken, c.ID)
		case c.unscored():
			b.Unscored = append(b.Unscored, c.ID)
		case t.suspects(c):
			b.Suspected = append(b.Suspected, c.ID)
			if c.netFalls > 0 {
				b.Fallen = append(b.Fallen, c.ID)
			}
		}
	}
	return b
}

// suspects reports whether a case that has run may yet turn out to be broken.
func (t *Test) suspects(c *column) bool {
	return !c.broken && !c.unscored() && len(c.pairs) > 0 && c.toClear(t.terms.attempt()) > 0
}
