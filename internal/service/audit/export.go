package audit

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/state"
	"evolve/internal/store"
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
		log, head, err = s.open(ctx)
	}
	if err != nil {
		return result, err
	}
	defer log.Close()
	err = save(out, 0o600, func(file io.Writer) error {
		w, err := bundle.NewWriter(file, head)
		if err != nil {
			return err
		}
		defer w.Close()
		extends := earlier == ledger.Head{}
		c, err := s.verify(ctx, log, head, Pins{}, func(e *ledger.Entry, _ *state.State) error {
			extends = extends || e.Head == earlier
			return w.Add(e)
		})
		if err != nil {
			return err
		} else if !extends {
			return occupied(out, "an earlier bundle of this history")
		}
		if result.Signed, err = s.signed(c, head); err != nil {
			return err
		}
		return w.Sign(c, s.Key)
	})
	return result, err
}

// bundleAt returns the head of the bundle that path holds, if it holds anything.
func bundleAt(path string) (ledger.Head, error) {
	if !taken(path) {
		return ledger.Head{}, nil
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		f, err := os.Open(path)
		if err != nil {
			return ledger.Head{}, err
		}
		defer f.Close()
		if b, err := bundle.NewReader(f); err == nil {
			return b.Head, nil
		}
	}
	return ledger.Head{}, occupied(path, "an earlier bundle")
}

// taken reports whether there is anything to lose at path.
func taken(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (!info.Mode().IsRegular() || info.Size() > 0)
}

func occupied(path, replaceable string) error {
	return fault.Refuse("output-exists", "is not %s, and is left as it is", replaceable).At(path, 0).WithHint("choose another name")
}

// save writes a file that, even after a power cut, is the old one or the whole new one.
func save(path string, perm fs.FileMode, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return fault.Refuse("output-folder-missing", "its folder does not exist").At(path, 0).WithHint("make the folder first")
	}
	if err := files.ReplaceFile(path, perm, write); err != nil {
		return err
	}
	return ledger.Dir(dir).Sync()
}

// Receipts is one run's receipts, for another store to ingest.
type Receipts struct {
	RunID       string `json:"run_id"`
	Count       int64  `json:"evidence_count"`
	root        string
	first, last ledger.Ref
}

// FindReceipts finds the receipts of a run, or of the one that fits if runID is empty.
func FindReceipts(ctx context.Context, root, runID string) (r Receipts, err error) {
	err = store.View(ctx, root, func(st *state.State, _ ledger.Head) error {
		run, err := st.PickRun(runID)
		r = Receipts{RunID: run.Run, Count: run.Receipts, root: root}
		r.first, r.last, _ = st.ReceiptSpan(run.Run)
		return err
	})
	return r, err
}

// Save writes the receipts to a new file, as JSON Lines.
func (r Receipts) Save(ctx context.Context, path string) error {
	if taken(path) {
		return occupied(path, "empty")
	}
	return save(path, 0o600, func(w io.Writer) error { return r.write(ctx, w) })
}

// Print writes the receipts as JSON Lines. What is printed cannot be taken back,
// so it checks them all first.
func (r Receipts) Print(ctx context.Context, w io.Writer) error {
	if err := r.write(ctx, io.Discard); err != nil {
		return err
	}
	return r.write(ctx, w)
}

func (r Receipts) write(ctx context.Context, w io.Writer) error {
	if r.Count == 0 {
		return nil
	}
	log, err := store.OpenLog(ctx, r.root)
	if err != nil {
		return err
	}
	defer log.Close()
	out := bufio.NewWriterSize(w, 256<<10)
	err = store.EachReceipt(ctx, log, r.RunID, r.first, r.last, func(receipt *state.Receipt) error {
		_, _ = out.Write(receipt.Canonical) // WriteByte reports a failure
		return out.WriteByte('\n')
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
