package sequential

import (
	"math"
	"slices"

	"evolve/trials"
)

// pairsToGo estimates how many more pairs the nearest finding takes, if the
// evidence keeps its pace. It returns at most limit.
func (t *Test) pairsToGo(limit int) int {
	read, r := float64(t.read), t.reading
	bar := t.terms.Bar().Float()
	good := r.strict.withinMargin.toRise(bar, read)
	nearest := r.harm.toRise(t.terms.HarmBar().Float(), read)
	if t.terms.Goal != trials.GoalNoWorse {
		good = max(good, r.strict.wins.toRise(bar, read), r.strict.mean.toRise(meanBar.Float(), read))
		nearest = min(nearest, r.hope.toSink(lastHope.Float(), read))
	}
	return int(math.Ceil(min(good, nearest, float64(limit))))
}

// pairsWithLuck returns the fewest pairs, up to limit, that could take the evidence
// to the bar if each were a win like the best so far. A longer batch could reach
// the bar and leave it again before anyone looks.
func (t *Test) pairsWithLuck(limit int) int {
	strict, bar := t.reading.strict, t.terms.Bar().Float()
	pairs := 0
	for ; pairs < limit && strict.evidence(t.terms.Goal) < bar; pairs++ {
		strict.add(t.reading.bestGain, t.terms.Margin)
	}
	return pairs
}

// toRise estimates how many more outcomes take the bet up to level, at the pace
// of its best bettor over the outcomes so far.
func (b bet) toRise(level, outcomes float64) float64 {
	if b.evidence() >= level {
		return 0
	}
	logs := b.logs()
	return outcomesTo(level, slices.Max(logs[:]), outcomes, 1)
}

// toSink is toRise for a level below. The best bettor is the last to get there.
func (b bet) toSink(level, outcomes float64) float64 {
	logs := b.logs()
	return outcomesTo(level, slices.Max(logs[:]), outcomes, -1)
}

// outcomesTo extends a bettor's log money in a straight line, until it alone puts
// the evidence at level. It is infinite if the line goes in the other direction.
func outcomesTo(level, logMoney, outcomes, direction float64) float64 {
	if logMoney*direction <= 0 {
		return math.Inf(1)
	}
	return max(0, outcomes*(math.Log(float64(len(stakes))*level)/logMoney-1))
}
