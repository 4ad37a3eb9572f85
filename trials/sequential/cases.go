package sequential

import (
	"evolve/trials"
	"evolve/trials/stats"
)

var (
	leastMove   = stats.NewRatio(1, 5)  // of one pair, to be a fall or a rise
	reliableAt  = stats.NewRatio(9, 10) // a baseline with this mean makes its case a guard
	unsteadyAt  = stats.NewRatio(1, 2)  // one known to be below this is no guard for a lucky run
	knownEnough = 3                     // earlier runs that make a guard by themselves
)

const (
	// pairsPerFall is how many more pairs each net fall costs a case before it clears.
	pairsPerFall = 4
	// mostReruns is how far a case is run ahead of the others before it is left unsettled.
	mostReruns = 40
	// mostTries is how often a case is tried whose baseline runs keep getting lost.
	mostTries = 3
)

// A column is one case with its pairs. It asks whether the change broke this one
// case, which a gain on the others would hide.
type column struct {
	Case
	pairs []Pair

	usable       int         // pairs with no lost run
	baselineSum  stats.Ratio // over the usable pairs
	candidateSum stats.Ratio // likewise
	netFalls     int         // falls less rises
	falls        bet         // on +1 for a fall and -1 for a rise

	baselineRan, candidateRan bool // some run of the arm was not lost
	broken                    bool
}

func (c *column) add(p Pair) {
	c.pairs = append(c.pairs, p)
	c.baselineRan = c.baselineRan || !p.Baseline.Lost
	c.candidateRan = c.candidateRan || !p.Candidate.Lost
	if p.lost() {
		return
	}
	c.usable++
	c.baselineSum = c.baselineSum.Add(p.Baseline.worth())
	c.candidateSum = c.candidateSum.Add(p.Candidate.worth())
	gain := p.gain()
	size := gain.Scale(gain.Sign(), 1)
	if c.MustKeep || size.Cmp(leastMove) >= 0 {
		c.netFalls -= gain.Sign()
		c.falls.add(whole(-gain.Sign()))
	}
}

// guard reports whether the case worked before, and so must be shown to work still.
func (c *column) guard() bool {
	switch known := c.Known; {
	case c.MustKeep, c.BrokeBefore:
		return true
	case known.Runs >= knownEnough && known.Mean.Cmp(reliableAt) >= 0:
		return true
	case known.Runs > 1 && known.Mean.Cmp(unsteadyAt) < 0:
		return false
	}
	return c.usable > 0 && c.baselineSum.Cmp(reliableAt.Scale(c.usable, 1)) >= 0
}

// toClear returns how many more level pairs would clear the case of suspicion. A
// guard takes three at the first attempt, and one more at each later attempt.
func (c *column) toClear(attempt int) int {
	if c.netFalls <= 0 && !c.guard() {
		return 0
	}
	return max(0, pairsPerFall*c.netFalls+attempt+2-c.usable)
}

// unscored reports whether the baseline reached the task and the candidate never did.
func (c *column) unscored() bool { return c.baselineRan && !c.candidateRan }

// unseen reports whether the case has not yet had the chance to show a break: it
// has no usable pair, or only one, in which both arms came to nothing. A reliable
// case whose baseline was unlucky once looks just so when it is broken.
func (c *column) unseen() bool {
	if c.usable == 0 {
		return len(c.pairs) < mostTries
	}
	bothNothing := c.baselineSum.Sign() == 0 && c.candidateSum.Sign() == 0
	return c.usable == 1 && bothNothing && c.Known.Runs < 2 && len(c.pairs) < mostTries
}

// doubt says why the case holds up a good finding, or "" if it does not.
func (c *column) doubt(attempt int) string {
	switch {
	case c.unscored():
		return trials.WhyRerun
	case c.toClear(attempt) > 0:
		return trials.WhySuspected
	case c.unseen():
		return trials.WhyRerun
	}
	return ""
}
