// Package batches says which cases each call of the user's own harness is to run.
//
// Whatever moves all the scores of one call together, such as a judge who is lenient for
// an hour, can pass for a gain. So a batch has only a few cases, and no call carries a finding.
//
// The first call has to run the whole suite on the baseline, to name the cases. Its runs are
// paid for, and so are kept as spares: each round uses up as many as one small call would make.
package batches

import (
	"slices"

	"evolve/trials"
)

// Size is the usual number of cases in a batch. docs/calibration.md has what drift does at that size.
const Size = 4

// A Batch is the cases that each arm is to run. The baseline has spare runs of those that it lacks.
type Batch struct{ Baseline, Candidate []string }

// A Planner plans the batches of one test. It never sees a score.
type Planner struct {
	size   int
	spares map[string]int // by case: the round, from 1, from which its spare run may be used
}

// NewPlanner takes the test's cases in the plan's order, each with a spare run.
func NewPlanner(cases []string, size int) *Planner {
	p := &Planner{size: size, spares: map[string]int{}}
	for i, id := range cases {
		p.spares[id] = 1 + i/size
	}
	return p
}

// Next returns the batch for the first of the pairs that are owed.
func (p *Planner) Next(owed []trials.Owed) (b Batch) {
	for _, pair := range owed {
		if len(b.Candidate) == p.size {
			break
		}
		if slices.Contains(b.Candidate, pair.TestID) { // a call runs a case once
			continue
		}
		b.Candidate = append(b.Candidate, pair.TestID)
		if round, spare := p.spares[pair.TestID]; !spare || pair.Repeat < round {
			b.Baseline = append(b.Baseline, pair.TestID)
		}
	}
	return b
}

// Use uses up a case's spare run, and reports whether it had one.
func (p *Planner) Use(id string) bool {
	_, spare := p.spares[id]
	delete(p.spares, id)
	return spare
}

// Spares returns how many cases still have a spare run.
func (p *Planner) Spares() int { return len(p.spares) }
