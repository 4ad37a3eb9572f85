package store

import (
	"context"

	"evolve/contracts/fault"
	"evolve/ledger"
)

// open opens the store, if it still holds all that q has acknowledged.
func (q *Queue) open(ctx context.Context) (*Store, error) {
	last := q.acknowledged.Load()
	if last == nil {
		return Open(ctx, q.opts)
	}
	opts := q.opts
	opts.Mode = Write // a new ledger would hide the loss of the old one
	s, err := Open(ctx, opts)
	if fault.Is(err, ErrNoStore) {
		return nil, errLost(opts.Root, last.Seq, "was moved or removed")
	}
	if err != nil {
		return nil, err
	}
	if !s.log.Holds(*last) {
		_ = s.Close() // nothing was written
		return nil, errLost(opts.Root, last.Seq, "was replaced by an older copy or another history")
	}
	return s, nil
}

// ErrReplaced is the code of the failure to find an acknowledged entry in a ledger
// that is otherwise sound.
const ErrReplaced = "ledger-replaced"

func errLost(root string, seq int64, how string) error {
	return fault.New(fault.Broken, ErrReplaced, "the ledger in %s %s while in use: entry %d was acknowledged, and is not there", root, how, seq).
		WithHint("if you have the newer ledger, put it back; if not, run again with all that was sent since the copy was made: " +
			"what is on record already is never added twice")
}

// CheckAcknowledged fails if the root has lost an entry that q acknowledged. It waits
// for the lock only if there is a sign of that.
func (q *Queue) CheckAcknowledged(ctx context.Context) error {
	last := q.acknowledged.Load()
	if last == nil || holds(ctx, q.opts.Root, *last) {
		return nil
	}
	// A writer mends what can be mended, such as a head file that is behind the log.
	// If the store is open, the first job finds it disturbed and the second reopens it.
	for range 2 {
		err := q.DoWithin(ctx, func(*Store) error { return nil })
		if err != nil && fault.From(err).Exit == fault.Broken {
			return err
		}
	}
	return nil
}

func holds(ctx context.Context, root string, entry ledger.Ref) bool {
	log, err := OpenLog(ctx, root)
	if err != nil {
		return false
	}
	defer log.Close()
	return log.Head().Seq >= entry.Seq && log.Holds(entry)
}
