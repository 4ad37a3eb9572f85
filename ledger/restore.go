package ledger

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Vacant reports whether dir holds no log, and never acknowledged an entry.
func Vacant(dir FS) bool {
	if _, err := dir.Stat(LogFile); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	f, head, err := openHead(dir, os.O_RDONLY)
	if err != nil {
		return errors.Is(err, ErrNoLedger)
	}
	return f.Close() == nil && head.Seq == 0
}

// Restore makes a ledger in a Vacant folder from the lines in r, which must chain
// to head. Whatever fails, and whenever, the folder is either still Vacant or holds
// the whole ledger. The caller holds the Lock.
func Restore(ctx context.Context, dir FS, r io.Reader, head Head) error {
	if !Vacant(dir) {
		return fs.ErrExist
	}
	// With one slot unreadable, readers take every entry that chains. So the
	// ledger appears all at once, when the log gets its name.
	if err := createHead(dir, 1); err != nil {
		return err
	}
	err := createDurably(dir, LogFile, func(w io.Writer) error {
		out := bufio.NewWriterSize(w, chunkSize)
		if err := Each(ctx, r, Head{}, head, func(e *Entry) error { return e.Write(out) }); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	f, state, err := openHead(dir, os.O_RDWR)
	if err != nil {
		return err
	}
	return errors.Join(state.advance(f, head), f.Close())
}
