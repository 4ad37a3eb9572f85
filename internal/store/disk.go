package store

import (
	"context"

	"evolve/internal/state"
	"evolve/ledger"
)

// disk is the state.Log of an open store.
type disk struct{ *Store }

func (d disk) Entry(ref ledger.Ref) (*ledger.Entry, error) { return d.log.Entry(ref) }

// EachReceipt reads a run's receipts from the log, given the first and the last.
func EachReceipt(ctx context.Context, log *ledger.Reader, run string, first, last ledger.Ref, visit func(*state.Receipt) error) error {
	e, err := log.Entry(first)
	if err != nil {
		return err
	}
	return scanReceipts(ctx, log, run, e.Before(), last.Head, visit)
}

func scanReceipts(ctx context.Context, log *ledger.Reader, run string, from, to ledger.Head, visit func(*state.Receipt) error) error {
	return state.Scan(ctx, log.From(from), from, to, run, func(_ *ledger.Entry, r *state.Receipt) error {
		if r == nil {
			return nil
		}
		return visit(r)
	})
}
