package signing

import (
	"context"
	"io"

	"evolve/internal/files"
	"evolve/internal/service/audit"
	"evolve/internal/state"
	"evolve/ledger"
	"evolve/ledger/bundle"
)

// An Export is a bundle that was written.
type Export struct {
	Signed
	// Damage says why the bundle stops short of the ledger's end, if that is why.
	Damage string `json:"damage,omitzero"`
}

// Export writes the store's history as a bundle: all of it, or with upTo above
// zero the entries up to that one or [LastGood]. out may replace only a bundle
// that the new one extends, so a backup is never lost to a shorter history.
func (s *Signer) Export(ctx context.Context, out string, upTo int64) (result Export, err error) {
	earlier, err := bundleAt(out)
	if err != nil {
		return result, err
	}
	var log *ledger.Reader
	var head ledger.Head
	if upTo > 0 {
		log, head, result.Damage, err = s.openPrefix(ctx, upTo)
	} else {
		log, head, err = s.openToExport(ctx)
	}
	if err != nil {
		return result, err
	}
	defer log.Close()
	err = files.ReplaceFile(out, 0o600, func(file io.Writer) error {
		w, err := bundle.NewWriter(file, head)
		if err != nil {
			return err
		}
		defer w.Close()
		extends := earlier == ledger.Head{}
		c, err := s.verify(ctx, log, head, audit.Pins{}, func(e *ledger.Entry, _ *state.State) error {
			extends = extends || e.Head == earlier
			return w.Add(e)
		})
		if err != nil {
			return err
		} else if !extends {
			return files.ErrOccupied(out, "an earlier bundle of this history")
		}
		if result.Signed, err = s.signed(c, head); err != nil {
			return err
		}
		return w.Sign(c, s.Key)
	})
	return result, err
}

// bundleAt returns the head of the bundle that path holds, if it holds anything.
func bundleAt(path string) (head ledger.Head, err error) {
	err = files.CheckReplaceable(path, "an earlier bundle", func(file io.Reader) bool {
		b, err := bundle.NewReader(file)
		if err == nil {
			head = b.Head
		}
		return err == nil
	})
	return head, err
}
