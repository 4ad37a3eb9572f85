package seqplan

import (
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// Progress is a sequential test with the results recorded against it so far.
type Progress struct {
	plan       Plan
	test       sequential.Test
	runs       int
	lost       trials.Lost
	gains      map[string]total // of each case, over its pairs with both scores
	usage      trials.Usage
	provenance trials.Provenance
}

type total struct {
	pairs int
	sum   stats.Ratio
}

// NewProgress starts a test with no results.
func NewProgress(plan Plan) *Progress {
	return &Progress{plan: plan, test: *sequential.New(plan.terms()), gains: map[string]total{}}
}

// Usable says which pairs are of the test's cases. After a final finding none is usable.
func (p *Progress) Usable(m trials.Measurement) ([]bool, error) {
	usable := make([]bool, len(m.Pairs))
	for i, pair := range m.Pairs {
		usable[i] = p.test.Has(pair.TestID) && !p.Finding().Final()
	}
	return usable, nil
}

// RunsIn is always true: here a phase is only a label.
func (*Progress) RunsIn(trials.Test, trials.Phase) bool { return true }

// Add folds in one batch, and looks.
func (p *Progress) Add(m trials.Measurement) {
	batch := make([]sequential.Pair, len(m.Pairs))
	for i, pair := range m.Pairs {
		batch[i] = sequential.Pair{Case: pair.TestID, Baseline: runOf(pair.Baseline), Candidate: runOf(pair.Candidate)}
		p.runs += pair.Runs()
		p.lost.Add(pair)
		if before, after := pair.Baseline.Value, pair.Candidate.Value; before != nil && after != nil {
			sofar := p.gains[pair.TestID]
			p.gains[pair.TestID] = total{sofar.pairs + 1, sofar.sum.Add(after.Sub(*before))}
		}
		if !pair.Baseline.Lost() && !pair.Candidate.Lost() {
			p.usage.Add(pair.Baseline.Spend, pair.Candidate.Spend)
		}
	}
	p.test.Add(batch)
	if m.Provenance != trials.Checked {
		p.provenance = trials.Asserted
	} else if p.provenance == "" {
		p.provenance = trials.Checked
	}
}

func runOf(r trials.Row) sequential.Run { return sequential.Run{Score: r.Value, Lost: r.Lost()} }

// Finding returns what the latest look found.
func (p *Progress) Finding() trials.Finding { return p.test.Finding() }

// Owed returns the next batch. It is empty at a finding, and at the budget.
func (p *Progress) Owed(budget trials.Budget) []trials.Owed {
	budget.Width = max(budget.Width, p.plan.Repeats*len(p.plan.Tests))
	return p.test.Next(budget)
}
