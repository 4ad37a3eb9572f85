package state

import (
	"context"
	"io"
	"slices"

	"evolve/ledger"
)

// reread is a receipt's entry after its schema check.
type reread struct {
	Receipt
	err error
}

// Scan is [ledger.Scan] with the receipts of one run, or of all if run is empty,
// checked against their schema in parallel. visit gets nil for any other entry.
func Scan(ctx context.Context, r io.Reader, from, to ledger.Head, run string, visit func(*ledger.Entry, *Receipt) error) error {
	return scan(ctx, r, from, to, nil, run, visit)
}

// ScanAll is Scan of a whole ledger. It also grows tree, unless that is nil.
func ScanAll(ctx context.Context, r io.Reader, head ledger.Head, tree *ledger.Tree, visit func(*ledger.Entry, *Receipt) error) error {
	return scan(ctx, r, ledger.Head{}, head, tree, "", visit)
}

func scan(ctx context.Context, r io.Reader, from, to ledger.Head, tree *ledger.Tree, run string, visit func(*ledger.Entry, *Receipt) error) error {
	wanted := func(e *ledger.Entry) bool { return e.Kind == ReceiptKind && (run == "" || e.Run == run) }
	return ledger.ScanTree(ctx, r, from, to, tree, func(entries []ledger.Entry, receipts *[]reread) {
		*receipts = slices.Grow((*receipts)[:0], len(entries))[:len(entries)]
		for i := range entries {
			if e, r := &entries[i], &(*receipts)[i]; wanted(e) {
				r.err = r.Reread(e)
			}
		}
	}, func(e *ledger.Entry, receipts *[]reread, i int) error {
		if !wanted(e) {
			return visit(e, nil)
		}
		if r := &(*receipts)[i]; r.err == nil {
			return visit(e, &r.Receipt)
		}
		return (*receipts)[i].err
	})
}

// Replay judges a stored entry again, and adds it to the history. It takes what a
// scan visits.
func (s *State) Replay(e *ledger.Entry, receipt *Receipt) error {
	if receipt != nil {
		return s.replayReceipt(e, receipt)
	}
	if err := s.Recheck(e); err != nil {
		return err
	}
	return s.Apply(e)
}
