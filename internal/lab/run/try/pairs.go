package try

import (
	"fmt"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// A CaseRuns is the pairs of one case that a finding rests on. It is for showing, so the suite's words have their credentials blanked.
type CaseRuns struct {
	*suites.Case
	Pairs  [][2]run.Record // baseline and candidate, in repeat order
	Broken bool

	placeOf map[contracts.Digest]int // in Checks, by each one's digest before blanking
}

// Runs returns the recorded pairs that the cache still holds, in the suite's order.
// A Command keeps its own replies, so there are none.
func (t *Test) Runs(a trials.Assessment) (cases []CaseRuns) {
	counts := pairCounts(a)
	for _, c := range t.Runner.Suite.Cases {
		runs := CaseRuns{Case: c.Blanked(t.Runner.Agent.Blank), Broken: slices.Contains(a.Broken, c.StoredID()), placeOf: map[contracts.Digest]int{}}
		for i, check := range c.Checks {
			runs.placeOf[check.Digest()] = i
		}
		for repeat := range counts[c.StoredID()] {
			if both, kept := t.recordsOf(pair{c.StoredID(), repeat + 1}); kept {
				runs.Pairs = append(runs.Pairs, [2]run.Record{runs.worded(both[0]), runs.worded(both[1])})
			}
		}
		cases = append(cases, runs)
	}
	return cases
}

// worded returns a record whose verdicts name their checks as c shows them.
func (c CaseRuns) worded(o run.Record) run.Record {
	o.Verdicts = slices.Clone(o.Verdicts)
	for i, v := range o.Verdicts {
		o.Verdicts[i].Check = c.Checks[c.placeOf[v.Digest]].Text
	}
	return o
}

// A Tally is how often something was so, of the times that it could be told.
type Tally struct {
	Yes int `json:"yes"`
	Of  int `json:"of"`
}

func (t *Tally) add(yes bool) {
	t.Of++
	if yes {
		t.Yes++
	}
}

// Share returns Yes as a share of Of, and 0 of nothing.
func (t Tally) Share() float64 { return float64(t.Yes) / float64(max(1, t.Of)) }

func (t Tally) String() string { return fmt.Sprintf("%d of %d", t.Yes, t.Of) }

// Tallies has a Tally for each arm.
type Tallies struct {
	Baseline  Tally `json:"baseline"`
	Candidate Tally `json:"candidate"`
}

func (t *Tallies) of(arm string) *Tally {
	if arm == run.Baseline {
		return &t.Baseline
	}
	return &t.Candidate
}

// Move returns the candidate's share less the baseline's, or 0 if either has nothing to show.
func (t Tallies) Move() float64 {
	if t.Baseline.Of == 0 || t.Candidate.Of == 0 {
		return 0
	}
	return t.Candidate.Share() - t.Baseline.Share()
}

// runsMoved returns the size of Move, in runs.
func (t Tallies) runsMoved() int {
	return int(math.Round(math.Abs(t.Move()) * float64(min(t.Baseline.Of, t.Candidate.Of))))
}

// A CheckTally is how often each arm passed one check.
type CheckTally struct {
	Case  string `json:"case"`
	Check string `json:"check"`
	Tallies
}

// Tallies returns how each of the case's checks fared.
func (c CaseRuns) Tallies() []CheckTally {
	tallies := make([]CheckTally, len(c.Checks))
	for i, check := range c.Checks {
		tallies[i] = CheckTally{Case: c.Label, Check: check.Text}
	}
	for _, o := range Records(c) {
		for _, v := range o.Verdicts {
			if o.Error == "" {
				tallies[c.placeOf[v.Digest]].of(o.Arm).add(v.Passed)
			}
		}
	}
	return tallies
}

// CheckTallies returns the Tallies of some cases, in order.
func CheckTallies(cases []CaseRuns) (all []CheckTally) {
	for _, c := range cases {
		all = append(all, c.Tallies()...)
	}
	return all
}

// Opened returns how often each arm opened its skill.
func Opened(cases ...CaseRuns) (t Tallies) {
	for _, o := range Records(cases...) {
		if o.Opened != nil && !o.Lost() {
			t.of(o.Arm).add(*o.Opened)
		}
	}
	return t
}

// Records returns the runs of some cases, in order.
func Records(cases ...CaseRuns) (all []run.Record) {
	for _, c := range cases {
		for _, both := range c.Pairs {
			all = append(all, both[:]...)
		}
	}
	return all
}

// slotsOf returns a pair's baseline and candidate.
func (t *Test) slotsOf(p pair) [2]run.Slot {
	id := t.cases[p.id].ID
	return [2]run.Slot{{Case: id, Arm: run.Baseline, Repeat: p.repeat}, {Case: id, Arm: run.Candidate, Repeat: p.repeat}}
}

func (t *Test) finished(slot run.Slot) (run.Record, bool) {
	o, known := t.journal.Find(slot)
	return o, known && !o.AwaitsJudge
}

func (t *Test) recordsOf(p pair) (both [2]run.Record, done bool) {
	for arm, slot := range t.slotsOf(p) {
		if both[arm], done = t.finished(slot); !done {
			break
		}
	}
	return both, done
}

// A pair is one run of a case on each arm.
type pair struct {
	id     string // of the case, as stored
	repeat int    // among the journal's pairs of that case
}
