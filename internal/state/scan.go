package state

import (
	"context"
	"io"
	"slices"

	"evolve/ledger"
)

// reread is an entry after its schema check, with its receipt if it is one.
type reread struct {
	Receipt
	err error
}

// Scan is [ledger.Scan] with the receipts of one run, or every entry if run is empty, checked
// against their schemas in parallel. visit gets nil for any entry but those receipts.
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
			switch e, r := &entries[i], &(*receipts)[i]; {
			case wanted(e):
				r.err = r.Reread(e)
			case run == "" && e.Kind != ledger.Genesis:
				r.err = checkSchema(e)
			default:
				r.err = nil
			}
		}
	}, func(e *ledger.Entry, receipts *[]reread, i int) error {
		switch r := &(*receipts)[i]; {
		case r.err != nil:
			return r.err
		case wanted(e):
			return visit(e, &r.Receipt)
		}
		return visit(e, nil)
	})
}
