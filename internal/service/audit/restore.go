package audit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/ledger/bundle"
)

// Restore rebuilds a store from a bundle, in an empty root. It reads the file
// twice, so that it writes nothing at all until the whole bundle has verified.
func Restore(ctx context.Context, file io.ReaderAt, req Request, opts store.Options) (proof Proof, err error) {
	dir := opts.Files()
	if err := checkEmpty(opts.Root, dir); err != nil {
		return proof, err
	}
	fromStart := func() io.Reader { return io.NewSectionReader(file, 0, 1<<62) }
	history, err := proof.prove(ctx, fromStart(), req, nil)
	if err != nil {
		return proof, err
	}
	b, err := bundle.NewReader(fromStart())
	if err == nil {
		err = store.Prepare(opts.Root)
	}
	if err != nil {
		return proof, err
	}
	lock, err := ledger.Acquire(ctx, ledger.Dir(opts.Root))
	if err != nil {
		return proof, err
	}
	// The lines must chain to the head that was verified, even if the file changed since.
	if err = ledger.Restore(ctx, dir, req.Progress.Tee(b.Lines(), history.Head.Size), history.Head); errors.Is(err, fs.ErrExist) {
		err = notEmpty(opts.Root)
	} else if err != nil {
		err = req.blame(err)
	}
	return proof, errors.Join(err, lock.Release())
}

// checkEmpty allows what a restore that was cut short leaves, a signing key that
// was put there for it, and what git or a new disk comes with.
func checkEmpty(root string, dir ledger.FS) error {
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	harmless := []string{ledger.LockFile, ledger.QueueFile, ledger.HeadFile, ledger.HeadFile + ".new", ledger.LogFile + ".new", ledger.KeyFile}
	inTheWay := func(e fs.DirEntry) bool { return !store.Incidental(e.Name()) && !slices.Contains(harmless, e.Name()) }
	if !ledger.Vacant(dir) || slices.ContainsFunc(entries, inTheWay) {
		return notEmpty(root)
	}
	return store.CheckWritable(root)
}

func notEmpty(root string) error {
	return fault.Refuse("state-root-not-empty", "%s is not empty, and a restore replaces nothing", root).
		WithHint("name a new folder with --state-root")
}
