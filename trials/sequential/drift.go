package sequential

import (
	"evolve/trials"
	"evolve/trials/stats"
)

// roundsBar takes four rounds in the candidate's favour and none against it.
var roundsBar = whole(4)

// drift watches for whole rounds that move together, as under a judge who is
// lenient for an hour. Pairs are then not independent, and the bets on them
// overstate the evidence, so the rounds must agree too.
//
// For each arm it takes every case's change d from one round to the next. If the
// cases move independently, (Σd)² is about Σd². If they move together it is more.
type drift struct {
	lastRow  int         // the latest round that was not void
	together stats.Ratio // the sum of (Σd)²
	apart    stats.Ratio // the sum of Σd²
	steps    int         // how many Σd² were not 0
	rounds   bet         // on whether each round, as a whole, met the goal
}

// noteDrift takes in a round that has just been closed, and is not void.
func (t *Test) noteDrift(row int) {
	d := &t.drift
	if t.rounds() > 1 {
		d.step(t.cases, row, func(p Pair) Run { return p.Baseline })
		d.step(t.cases, row, func(p Pair) Run { return p.Candidate })
	}
	d.lastRow = row
	gain := t.round.gain
	if t.terms.Goal == trials.GoalNoWorse {
		gain = gain.Add(t.terms.Margin.Scale(t.round.usable, 1))
	}
	d.rounds.add(whole(gain.Sign()))
}

func (d *drift) step(cases []column, row int, arm func(Pair) Run) {
	var sum, squares stats.Ratio
	for _, c := range cases {
		before, after := arm(c.pairs[d.lastRow]), arm(c.pairs[row])
		if before.measured() && after.measured() {
			change := after.worth().Sub(before.worth())
			sum, squares = sum.Add(change), squares.Add(change.Mul(change))
		}
	}
	if squares.Sign() > 0 {
		d.together, d.apart = d.together.Add(sum.Mul(sum)), d.apart.Add(squares)
		d.steps++
	}
}

// seen reports whether together/apart is two standard deviations above 1. For
// independent cases its variance is about 2/steps.
func (d drift) seen() bool {
	excess := d.together.Sub(d.apart)
	return excess.Sign() > 0 && excess.Mul(excess).Scale(d.steps, 8).Cmp(d.apart.Mul(d.apart)) >= 0
}
