package signing

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"syscall"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/ledger"
)

// NewSigningKey makes a secret key in a new file, for use with any ledger.
func NewSigningKey(path string) (*ledger.SigningKey, error) {
	if err := files.CreateFile(path, 0o600, func(w io.Writer) error { return ledger.GenerateKey(w, "evolve") }); err != nil {
		return nil, err
	}
	return audit.ReadSigningKey(path)
}

// StoreKey returns a store's own key, and makes it on first use.
func StoreKey(ctx context.Context, opts store.Options) (*ledger.SigningKey, error) {
	if _, err := opts.Files().Stat(ledger.KeyFile); errors.Is(err, fs.ErrNotExist) {
		id, err := ledgerID(ctx, opts.Root)
		if err != nil {
			return nil, err
		}
		if err := store.CheckWritable(opts.Root); err != nil {
			return nil, err
		}
		if err := createKey(ctx, opts, id); err != nil {
			return nil, fault.New(fault.System, "system", "the state root has no signing key yet, and cannot take one: %w", err).
				WithHint("make one on another disk with `evolve key --new FILE`, then run this again with --signing-key FILE")
		}
	}
	// Whoever made the key may have died before its name was durable. EINVAL is
	// from a read-only medium.
	if err := opts.Files().Sync(); err != nil && !errors.Is(err, syscall.EINVAL) {
		return nil, err
	}
	return audit.ReadSigningKey(filepath.Join(opts.Root, ledger.KeyFile))
}

func ledgerID(ctx context.Context, root string) (string, error) {
	log, err := store.OpenDamagedLog(ctx, root)
	if err != nil {
		return "", err
	}
	defer log.Close()
	return log.ID(ctx)
}

// createKey takes the lock, so that two first uses end up with one key.
func createKey(ctx context.Context, opts store.Options, ledgerID string) error {
	if err := store.Prepare(opts.Root); err != nil { // so that git is told to ignore the key
		return err
	}
	lock, err := ledger.Acquire(ctx, ledger.Dir(opts.Root))
	if err != nil {
		return err
	}
	dir := opts.Files()
	if _, err = dir.Stat(ledger.KeyFile); errors.Is(err, fs.ErrNotExist) {
		if err = ledger.CreateKey(dir, ledgerID); err == nil && opts.Notify != nil {
			opts.Notify("made the signing key %s; `evolve key` prints the half that auditors pin", filepath.Join(opts.Root, ledger.KeyFile))
		}
	}
	return errors.Join(err, lock.Release())
}
