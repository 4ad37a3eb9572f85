package sequential

import (
	"evolve/trials"
	"evolve/trials/stats"
)

// mostOutages is how many rounds of one test may be void.
const mostOutages = 2

// A reading is the evidence in the pairs read so far. A run with no score is read
// two ways, so that it never helps the finding in question.
type reading struct {
	// Against the change, lost pairs are dropped and a failure is worth 0 on either arm.
	harm bet // on -g
	hope bet // on win(g)

	// For the change, the candidate's excuses are charged as well, and the
	// baseline's failures count only as far as the candidate has had as many.
	strict       tally
	failuresOwed int // the candidate's failures that none of the baseline's has matched

	bestGain stats.Ratio // of any one pair, or 0
	usable   int         // pairs with no lost run
	room     bool        // in one of them the baseline fell short of full marks
}

// A round is the row of the table that is being read.
type round struct {
	before        reading       // to go back to, if the round is void
	firstPair     int           // its place in the trace
	gain          stats.Ratio   // the sum over its usable pairs
	usable        int           // pairs with no lost run
	candidateLost []stats.Ratio // the baseline's worth, where only the candidate's run was lost
	baselineLost  int           // pairs where only the baseline's run was lost
}

// excuses returns the baseline's worth in the pairs where the candidate's lost
// run is taken as a 0: those beyond the baseline's own count of lost runs.
func (r round) excuses() []stats.Ratio {
	return r.candidateLost[min(r.baselineLost, len(r.candidateLost)):]
}

// readOn reads the table from where it left off, up to the first empty cell.
func (t *Test) readOn() {
	for {
		c, row := t.cell(t.read)
		if row >= len(c.pairs) {
			return
		}
		t.readPair(c.pairs[row])
		t.read++
		if t.read%len(t.cases) == 0 {
			t.closeRound(row)
		}
		t.trace = append(t.trace, t.evidenceAfter(t.read))
	}
}

// evidenceAfter returns the present reading as a point of the trace.
func (t *Test) evidenceAfter(pairs int) trials.Look {
	return trials.Look{Pairs: pairs, Evidence: t.reading.strict.evidence(t.terms.Goal), Harm: t.reading.harm.evidence()}
}

// cell returns the case and the row, from 0, of the table's n-th cell.
func (t *Test) cell(n int) (c *column, row int) {
	return &t.cases[n%len(t.cases)], n / len(t.cases)
}

func (t *Test) readPair(p Pair) {
	switch {
	case p.Baseline.Lost && p.Candidate.Lost:
	case p.Baseline.Lost:
		t.round.baselineLost++
	case p.Candidate.Lost:
		t.round.candidateLost = append(t.round.candidateLost, p.Baseline.worth())
	default:
		gain := p.gain()
		t.round.gain = t.round.gain.Add(gain)
		t.round.usable++
		t.reading.add(p, gain, t.terms.Margin)
	}
}

func (r *reading) add(p Pair, gain, margin stats.Ratio) {
	r.harm.add(gain.Scale(-1, 1))
	r.hope.add(win(gain))
	r.usable++
	r.room = r.room || p.Baseline.worth().Cmp(one) < 0
	switch {
	case p.Candidate.failed() && !p.Baseline.failed():
		r.failuresOwed++
	case p.Baseline.failed() && !p.Candidate.failed() && r.failuresOwed > 0:
		r.failuresOwed--
	case p.Baseline.failed():
		gain = stats.Ratio{}
	}
	r.strict.add(gain, margin)
	if gain.Cmp(r.bestGain) > 0 {
		r.bestGain = gain
	}
}

// closeRound charges the round's excuses or, if they amount to an outage (three,
// and a fifth of the cases), forgets the round.
func (t *Test) closeRound(row int) {
	excuses := len(t.round.excuses())
	if excuses >= 3 && 5*excuses >= len(t.cases) && len(t.void) < mostOutages {
		t.void = append(t.void, row)
		t.reading = t.round.before
		for i := t.round.firstPair; i < len(t.trace); i++ {
			t.trace[i] = t.evidenceAfter(i + 1)
		}
	} else {
		t.reading.strict = t.strictSoFar()
		t.noteDrift(row)
	}
	t.round = round{before: t.reading, firstPair: t.read}
}

// strictSoFar returns the strict tally with the open round's excuses charged too.
func (t *Test) strictSoFar() tally {
	strict := t.reading.strict
	for _, baseline := range t.round.excuses() {
		strict.add(baseline.Scale(-1, 1), t.terms.Margin)
	}
	return strict
}

// rounds returns how many rounds are complete and not void.
func (t *Test) rounds() int { return t.read/max(1, len(t.cases)) - len(t.void) }
