package sequential

import (
	"math"
	"slices"

	"evolve/trials"
	"evolve/trials/stats"
)

// A tally is the evidence for a change, from a series of gains g.
type tally struct {
	withinMargin bet // on g + margin
	wins         bet // on win(g)
	mean         bet // on g

	gained        stats.Ratio // the sum of g
	lossesSquared stats.Ratio // the sum of g², where g < 0
}

func (t *tally) add(gain, margin stats.Ratio) {
	t.withinMargin.add(gain.Add(margin))
	t.wins.add(win(gain))
	t.mean.add(gain)
	t.gained = t.gained.Add(gain)
	if gain.Sign() < 0 {
		t.lossesSquared = t.lossesSquared.Add(gain.Mul(gain))
	}
}

// winScale makes a gain of a quarter, one check in four, a whole win.
const winScale = 4

// win returns 4g, kept within ±1. Betting on it finds small steady gains sooner.
func win(gain stats.Ratio) stats.Ratio {
	scaled := gain.Scale(winScale, 1)
	switch {
	case scaled.Cmp(one) > 0:
		return one
	case scaled.Cmp(minusOne) < 0:
		return minusOne
	}
	return scaled
}

// A Condition is one thing that a good finding needs: a value that reaches a bar.
type Condition struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Bar   float64 `json:"bar"`
	Holds bool    `json:"holds"`
}

// The names of the conditions. The goal no-worse has only the first and the last.
const (
	WithinMargin    = "within-margin"    // the mean has not fallen by the margin
	WinsMore        = "wins-more"        // the candidate wins more than it loses
	MeanFollows     = "mean-follows"     // its mean score rises too
	OutweighsLosses = "outweighs-losses" // its wins do not hide a few large losses
	RoundsAgree     = "rounds-agree"     // asked only where whole rounds drift
)

// meanBar is low, since wins-more carries the guarantee. It stops a change that
// wins often by a little and loses seldom by a lot.
var meanBar = whole(4)

// lossMultiple is how many times the total gain must hold the size of the losses,
// which is the root of the sum of their squares. Pass/fail cases that reach the
// bar within the first budget all but always meet it too.
const lossMultiple = 5

func (t tally) conditions(goal trials.Goal, bar stats.Ratio) []Condition {
	withinMargin := t.withinMargin.condition(WithinMargin, bar)
	if goal == trials.GoalNoWorse {
		return []Condition{withinMargin}
	}
	return []Condition{withinMargin, t.wins.condition(WinsMore, bar), t.mean.condition(MeanFollows, meanBar), t.outweighsLosses()}
}

func (b bet) condition(name string, bar stats.Ratio) Condition {
	return Condition{Name: name, Value: b.evidence(), Bar: bar.Float(), Holds: b.reaches(bar)}
}

func (t tally) outweighsLosses() Condition {
	needSquared := t.lossesSquared.Scale(lossMultiple*lossMultiple, 1)
	return Condition{
		Name:  OutweighsLosses,
		Value: t.gained.Float(),
		Bar:   math.Sqrt(needSquared.Float()),
		Holds: t.gained.Sign() > 0 && t.gained.Mul(t.gained).Cmp(needSquared) >= 0,
	}
}

// evidence is the lower of the bets that must reach the test's bar.
func (t tally) evidence(goal trials.Goal) float64 {
	if goal == trials.GoalNoWorse {
		return t.withinMargin.evidence()
	}
	return min(t.withinMargin.evidence(), t.wins.evidence())
}

func allHold(conditions []Condition) bool {
	return !slices.ContainsFunc(conditions, func(c Condition) bool { return !c.Holds })
}
