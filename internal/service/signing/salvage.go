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

// openPrefix returns the history up to an entry, in a store that may be damaged
// anywhere after it. damage is what cut it short, if anything did.
func (s *Signer) openPrefix(ctx context.Context, upTo int64) (log *ledger.Reader, end ledger.Head, damage string, err error) {
	log, head, err := s.open(ctx)
	if ledger.Damaged(err) { // so nothing more will be written here
		if log, err = openAsFarAsPossible(ctx, s.Store.Root); err == nil {
			head = log.Head()
		}
	}
	if err == nil {
		if end, damage, err = s.prefix(ctx, log, head, upTo); err != nil {
			err = errors.Join(err, log.Close())
		}
	}
	if d, ok := errors.AsType[*ledger.Damage](err); ok && d.LastGood == 0 && fault.From(err).Hint == ledger.WayBack {
		err = fault.From(err).WithHint("no entry can be rescued from this state root; `evolve restore BUNDLE --state-root NEW-FOLDER` takes a bundle that you exported earlier")
	}
	return log, end, damage, err
}

// openAsFarAsPossible does without the head file, if that is what is damaged.
func openAsFarAsPossible(ctx context.Context, root string) (*ledger.Reader, error) {
	log, err := store.OpenLog(ctx, root)
	if d, ok := errors.AsType[*ledger.Damage](err); ok && d.Entry == 0 {
		return ledger.OpenHeadless(ledger.Dir(root))
	}
	return log, err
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
