package try

import (
	"cmp"
	"context"

	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/trials"
)

// record hands the ledger every finished pair that it lacks, those of an
// interrupted command too, and each case's in order.
func (p *pool) record(ctx context.Context) {
	if p.recording || p.closed || p.standing.Finding.Final() {
		return
	}
	var baseline, candidate evals.List
	for _, test := range p.standing.Plan.Tests {
		for repeat := p.recorded[test.ID] + 1; ; repeat++ {
			both, done := p.outcomesOf(pair{test.ID, repeat})
			if !done {
				break
			}
			p.reconcileModels(&both[0], &both[1])
			baseline, candidate = append(baseline, p.Runner.Row(both[0])), append(candidate, p.Runner.Row(both[1]))
		}
	}
	if len(baseline) == 0 {
		return
	}
	p.recording = true
	go func() {
		a, err := p.ledger.record(baseline, candidate)
		p.events <- func() error {
			p.recording = false
			if err != nil {
				return err
			}
			p.closed = pairsIn(a) == pairsIn(p.standing)
			p.take(ctx, a)
			return nil
		}
	}()
}

// reconcileModels gives a run that ended before it could name its model the other's.
// If the harness changed its own choice of model between the two, both are lost.
func (p *pool) reconcileModels(baseline, candidate *run.Outcome) {
	baseline.Model, candidate.Model = cmp.Or(baseline.Model, candidate.Model), cmp.Or(candidate.Model, baseline.Model)
	if p.BaselineModel == "" && baseline.Model != candidate.Model {
		baseline.Model, baseline.Error, candidate.Error = candidate.Model, trials.Cancelled, trials.Cancelled
	}
}
