package sequential

import (
	"cmp"

	"evolve/trials"
	"evolve/trials/stats"
)

var (
	lastHope = stats.NewRatio(1, 5) // the evidence of wins at which more runs are unlikely to pay
	worrying = whole(3)             // the evidence of harm that is worth following up: three straight losses
)

// A Test is its terms and the pairs so far. The zero Test has no cases, and stays open.
type Test struct {
	terms Terms
	cases []column
	byID  map[string]*column

	pairs    int             // all that were taken
	doubtful map[string]bool // the cases that hold up a good finding
	falling  map[string]bool // those of them that have fallen twice
	broken   bool            // some case is
	finding  trials.Finding

	read    int // cells of the table, in order
	reading reading
	round   round
	void    []int // the rows that an outage made void
	drift   drift
	trace   []trials.Look // one for each cell read
}

// New starts a test with no runs.
func New(terms Terms) *Test {
	t := &Test{
		terms:    terms,
		cases:    make([]column, len(terms.Cases)),
		byID:     make(map[string]*column, len(terms.Cases)),
		doubtful: map[string]bool{},
		falling:  map[string]bool{},
	}
	for i, c := range terms.Cases {
		t.cases[i].Case = c
		t.byID[c.ID] = &t.cases[i]
	}
	return t
}

// Has reports whether the case is one of the test's.
func (t *Test) Has(caseID string) bool { return t.byID[caseID] != nil }

// Finding returns what the latest look found.
func (t *Test) Finding() trials.Finding { return cmp.Or(t.finding, trials.Open) }

// Add takes a batch of pairs, each case's in the order of their repeats, and then
// looks. So a finding rests on the whole batch, never on a lucky start of it.
// Pairs of other cases are ignored, and so is any batch after a final finding.
// The time taken is in proportion to the batch.
func (t *Test) Add(batch []Pair) {
	if t.finding.Final() || len(t.cases) == 0 {
		return
	}
	var touched []*column
	for _, p := range batch {
		if c := t.byID[p.Case]; c != nil {
			c.add(p)
			touched = append(touched, c)
		}
	}
	t.pairs += len(touched)
	t.readOn() // first, or the rounds that this batch completes would pass for reruns
	breakBar := t.terms.breakBar()
	for _, c := range touched {
		c.broken = c.falls.reaches(breakBar)
		t.broken = t.broken || c.broken
		doubtful := c.doubt(t.terms.attempt()) != ""
		include(t.doubtful, c.ID, doubtful)
		include(t.falling, c.ID, doubtful && c.netFalls >= 2 && t.ahead(c) < mostReruns)
	}
	t.finding = t.look()
}

func include(set map[string]bool, id string, member bool) {
	if member {
		set[id] = true
	} else {
		delete(set, id)
	}
}

// look is the rule. The first match wins.
func (t *Test) look() trials.Finding {
	switch {
	case t.broken:
		return trials.Worse
	case t.rounds() == 0:
		return trials.Open
	case t.reading.harm.reaches(t.terms.HarmBar()):
		return trials.Worse
	case len(t.doubtful) == 0 && t.convinced():
		if t.terms.Goal == trials.GoalNoWorse {
			return trials.NoWorse
		}
		return trials.Better
	case t.terms.Goal != trials.GoalNoWorse && t.reading.hopeless() && !t.mayBeWorse():
		return trials.NoGain
	}
	return trials.Open
}

// fullMarksInARow of the baseline leave, with 95% confidence, under ten points to gain.
const fullMarksInARow = 30

// hopeless reports whether more runs are unlikely to show a gain.
func (r reading) hopeless() bool {
	return r.hope.cmp(lastHope) <= 0 || !r.room && r.usable >= fullMarksInARow
}

// mayBeWorse reports whether giving up now could pass off harm as a mere lack of gain.
// Among many noisy cases some have always fallen twice, so a case must stand out.
func (t *Test) mayBeWorse() bool {
	standsOut := whole(len(t.cases)).Scale(1, 2)
	for id := range t.falling {
		if t.byID[id].falls.reaches(standsOut) {
			return true
		}
	}
	return t.reading.harm.reaches(worrying)
}

// convinced reports whether the suite as a whole meets the goal, both before and
// after the open round's excuses are charged. Single cases may still be in doubt.
func (t *Test) convinced() bool {
	return t.rounds() > 0 && allHold(t.conditions(t.reading.strict)) && allHold(t.conditions(t.strictSoFar()))
}

func (t *Test) conditions(strict tally) []Condition {
	conditions := strict.conditions(t.terms.Goal, t.terms.Bar())
	if t.drift.seen() {
		conditions = append(conditions, t.drift.rounds.condition(RoundsAgree, roundsBar))
	}
	return conditions
}
