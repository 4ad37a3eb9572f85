package store

import (
	"context"

	"evolve/internal/state"
	"evolve/ledger"
	"evolve/patterns"
)

// disk is the state.Log of an open store.
type disk struct{ *Store }

func (d disk) Entry(ref ledger.Ref) (*ledger.Entry, error) { return d.log.Entry(ref) }

func (d disk) Tally(run string, first, last ledger.Ref) (*patterns.Tally, error) {
	tally := new(patterns.Tally)
	return tally, EachReceipt(d.ctx, d.log, run, first, last, func(r *state.Receipt) error {
		tally.Add(r.Sighting)
		return nil
	})
}

// EachReceipt reads a run's receipts from the log, given the first and the last.
func EachReceipt(ctx context.Context, log *ledger.Reader, run string, first, last ledger.Ref, visit func(*state.Receipt) error) error {
	e, err := log.Entry(first)
	if err != nil {
		return err
	}
	return state.Scan(ctx, log.From(e.Before()), e.Before(), last.Head, run, func(_ *ledger.Entry, r *state.Receipt) error {
		if r == nil {
			return nil
		}
		return visit(r)
	})
}
