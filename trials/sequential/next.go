package sequential

import (
	"cmp"
	"math/bits"
	"slices"

	"evolve/trials"
)

// Budget returns the runs that the plan allows itself, besides reruns: 240 or
// three rounds, and more on later attempts, whose bar takes longer to reach.
func (t Terms) Budget() int {
	k := t.attempt()
	quarters := 2 + bits.Len(uint(k*(k+1)))
	return 2 * (max(120, 3*len(t.Cases)) * quarters / 4)
}

// Next returns the next batch. It is empty at a finding, at the budget, and when
// all that is left is a case that many reruns have not settled.
func (t *Test) Next(b trials.Budget) []trials.Owed {
	if t.finding.Final() || t.finding == trials.NoGain && !b.Resume || len(t.cases) == 0 {
		return nil
	}
	convinced := t.convinced()
	next := batch{asked: map[string]int{}}
	if t.rounds() > 0 {
		t.askReruns(&next, convinced, b.Width)
	}
	if !convinced {
		t.askPlanned(&next, b)
	}
	if b.MaxRuns > 0 {
		return next.owed[:min(len(next.owed), max(0, b.MaxRuns/2-t.pairs))]
	}
	return next.owed
}

type batch struct {
	owed  []trials.Owed
	asked map[string]int // by case
}

// rows returns how many pairs the case will have once the batch is run.
func (b *batch) rows(c *column) int { return len(c.pairs) + b.asked[c.ID] }

func (b *batch) ask(c *column, why string) {
	b.asked[c.ID]++
	b.owed = append(b.owed, trials.Owed{Phase: trials.InitialPhase, TestID: c.ID, Repeat: b.rows(c), Why: why})
}

// askReruns asks for pairs of the cases in doubt. One that has fallen twice goes
// first and alone, since a single broken case ends the test. The others wait until
// nothing else stands in the way of a good finding.
func (t *Test) askReruns(next *batch, convinced bool, width int) {
	var doubtful []*column
	for i := range t.cases {
		c := &t.cases[i]
		if t.falling[c.ID] || convinced && t.doubtful[c.ID] && t.ahead(c) < mostReruns {
			doubtful = append(doubtful, c)
		}
	}
	slices.SortStableFunc(doubtful, func(a, b *column) int { return cmp.Compare(b.netFalls, a.netFalls) })
	for _, c := range doubtful {
		for range t.rerunsOf(c, width/len(doubtful)) {
			next.ask(c, c.doubt(t.terms.attempt()))
		}
		if t.falling[c.ID] && len(next.owed) >= width {
			return
		}
	}
}

// ahead returns how many pairs of the case lie beyond the complete rounds.
func (t *Test) ahead(c *column) int { return len(c.pairs) - t.read/len(t.cases) }

// rerunsOf returns how many pairs to ask of a case in doubt, at most the fewest
// that could settle it either way. One pair often settles a case that has not
// fallen twice, so it gets more only if jobs would stand idle.
func (t *Test) rerunsOf(c *column, idleJobs int) int {
	toClear, breakBar := c.toClear(t.terms.attempt()), t.terms.breakBar()
	fewest := 0
	for falls := c.falls; fewest < toClear && !falls.reaches(breakBar); fewest++ {
		falls.add(one)
	}
	pairs := idleJobs
	if t.falling[c.ID] {
		pairs = max(pairs, fewest/2)
	}
	return max(1, min(pairs, fewest, mostReruns-t.ahead(c)))
}

// askPlanned fills the batch with the table's next empty cells.
func (t *Test) askPlanned(next *batch, b trials.Budget) {
	size, end := max(b.Width, t.batchSize()), t.terms.Budget()/2+len(t.void)*len(t.cases)
	if len(next.owed) > 0 {
		size = b.Width
	}
	if b.MaxRuns > 0 {
		end = b.MaxRuns / 2
	}
	for n := t.read; n < end && len(next.owed) < size; n++ {
		if c, row := t.cell(n); row >= next.rows(c) {
			next.ask(c, trials.WhyPlanned)
		}
	}
}

// batchSize weighs few batches against runs that the finding turns out not to need.
func (t *Test) batchSize() int {
	cases := len(t.cases)
	if t.rounds() == 0 {
		empty := 0
		for n := t.read; n < (len(t.void)+1)*cases; n++ {
			if c, row := t.cell(n); row >= len(c.pairs) {
				empty++
			}
		}
		return empty
	}
	most := max(4, cases/2)
	return min(most, max(2, min(t.pairsToGo(3*most)/3, t.pairsWithLuck(most))))
}
