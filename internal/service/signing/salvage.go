package signing

import (
	"context"
	"errors"
	"math"

	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/state/replay"
	"evolve/internal/store"
	"evolve/ledger"
)

// LastGood asks for as many entries as verify.
const LastGood = math.MaxInt64

// openToExport is open, but does without a writer if the disk is full or failing,
// which is when a copy is needed most. The entries up to a head that a reader can
// see were synced before that head was written.
func (s *Signer) openToExport(ctx context.Context) (*ledger.Reader, ledger.Head, error) {
	log, head, err := s.open(ctx)
	if err == nil || fault.From(err).Exit != fault.System || ctx.Err() != nil {
		return log, head, err
	}
	log, err = store.OpenLog(ctx, s.Store.Root)
	if err != nil {
		return nil, head, err
	}
	return log, log.Head(), nil
}

// openPrefix returns the history up to an entry, in a store that may be damaged
// anywhere after it. damage is what cut it short, if anything did.
func (s *Signer) openPrefix(ctx context.Context, upTo int64) (log *ledger.Reader, end ledger.Head, damage string, err error) {
	log, head, err := s.openToExport(ctx)
	if ledger.Damaged(err) { // so nothing more will be written here
		log, err = store.OpenDamagedLog(ctx, s.Store.Root)
		if err == nil {
			head = log.Head()
		}
	}
	if err == nil {
		end, damage, err = s.prefix(ctx, log, head, upTo)
		if err != nil {
			err = errors.Join(err, log.Close())
		}
	}
	if d, ok := errors.AsType[*ledger.Damage](err); ok && d.LastGood == 0 && fault.From(err).Hint == ledger.WayBack {
		err = fault.From(err).WithHint("no entry can be rescued from this state root; " +
			"`evolve restore BUNDLE --state-root NEW-FOLDER` takes a bundle that you exported earlier")
	}
	return log, end, damage, err
}

// prefix finds the point after entry upTo. It reads on past that, since only the
// next entry's prev, or the head, can show that an entry is unchanged.
func (s *Signer) prefix(ctx context.Context, log *ledger.Reader, head ledger.Head, upTo int64) (end ledger.Head, damage string, err error) {
	var before ledger.Head
	_, err = replay.Verify(ctx, log.From(ledger.Head{}), head, replay.Options{Visit: func(e *ledger.Entry, _ *state.State) error {
		if e.Seq <= upTo {
			before, end = end, e.Head
		}
		return nil
	}})
	d, damaged := errors.AsType[*ledger.Damage](err)
	switch {
	case err == nil && upTo != LastGood && upTo > head.Seq:
		return end, "", fault.Refuse("usage", "--up-to is %d, and the ledger has %d entries", upTo, head.Seq)
	case !damaged:
		return end, "", err
	case d.LastGood >= upTo:
		return end, d.Error(), nil
	case upTo != LastGood || d.LastGood == 0:
		return end, "", err
	case d.LastGood == before.Seq:
		end = before
	}
	return end, d.Error(), nil
}
