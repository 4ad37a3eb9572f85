package try

import (
	"cmp"
	"context"
	"maps"

	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/trials"
)

// recordEarlier hands the ledger all the pairs that earlier commands finished. It
// takes those that it lacks. Its count of pairs cannot say which those are, since
// another job may have added to the same test.
func (p *pool) recordEarlier(ctx context.Context) (err error) {
	p.recorded = map[string]int{}
	baseline, candidate, counts := p.unrecorded()
	a := p.standing
	if len(baseline) > 0 && !a.Finding.Final() {
		if a, err = p.ledger.recordSoon(baseline, candidate); err != nil {
			return err
		}
	}
	p.recorded = counts
	p.take(ctx, a)
	return nil
}

// record hands the ledger the pairs that have finished since.
func (p *pool) record(ctx context.Context) {
	if p.recording || p.closed || p.standing.Finding.Final() {
		return
	}
	baseline, candidate, counts := p.unrecorded()
	if len(baseline) == 0 {
		return
	}
	p.recording = true
	go func() {
		a, err := p.ledger.recordSoon(baseline, candidate)
		p.events <- func() error {
			p.recording = false
			if err != nil {
				return err
			}
			p.closed, p.recorded = pairsIn(a) == pairsIn(p.standing), counts
			p.runsBefore += max(0, a.Runs-p.standing.Runs-2*len(baseline)) // another job's
			p.take(ctx, a)
			return nil
		}
	}()
}

// unrecorded returns the finished pairs that are next in each case's order, and what
// recorded will be once the ledger has them.
func (p *pool) unrecorded() (baseline, candidate evals.List, counts map[string]int) {
	counts = maps.Clone(p.recorded)
	for _, test := range p.standing.Plan.Tests {
		for {
			both, done := p.recordsOf(pair{test.ID, counts[test.ID] + 1})
			if !done {
				break
			}
			counts[test.ID]++
			p.reconcileModels(&both[0], &both[1])
			baseline, candidate = append(baseline, p.Runner.Row(both[0])), append(candidate, p.Runner.Row(both[1]))
		}
	}
	return baseline, candidate, counts
}

// reconcileModels gives a run that ended before it could name its model the other's.
// If the harness changed its own choice of model between the two, both are lost.
func (p *pool) reconcileModels(baseline, candidate *run.Record) {
	baseline.Model, candidate.Model = cmp.Or(baseline.Model, candidate.Model), cmp.Or(candidate.Model, baseline.Model)
	if p.BaselineModel == "" && baseline.Model != candidate.Model {
		baseline.Model, baseline.Error, candidate.Error = candidate.Model, trials.Cancelled, trials.Cancelled
	}
}
