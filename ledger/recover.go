package ledger

import (
	"context"
	"crypto/rand"
	"io"

	"github.com/oklog/ulid/v2"
)

// A Recovery is what was found past the head.
type Recovery struct {
	Adopted  int64  // whole entries that chained
	SetAside int64  // bytes that did not
	File     string // where those bytes are now
}

// recover finishes what a crashed writer left past the head.
func (w *Writer) recover(ctx context.Context) error {
	extra, err := w.Unacknowledged()
	if err != nil || extra == 0 && !w.slots.torn {
		return err
	}
	start := w.Head()
	end, err := w.chainedEnd(ctx)
	if err != nil {
		return err
	}
	w.Recovery = Recovery{Adopted: end.Seq - start.Seq, SetAside: start.Size + extra - end.Size}
	if w.Recovery.SetAside > 0 {
		w.Recovery.File = "unfinished-" + ulid.MustNew(ulid.Now(), rand.Reader).String()
		err := createDurably(w.dir, w.Recovery.File, func(file io.Writer) error {
			_, err := io.Copy(file, w.From(end))
			return err
		})
		if err != nil {
			return err
		}
		if err := w.log.Truncate(end.Size); err != nil {
			return err
		}
	}
	// After a failed fsync the kernel may hold pages that it calls clean and will
	// never write. Writing them again is the only way to know that they are on disk.
	if _, err := io.CopyN(io.NewOffsetWriter(w.log, start.Size), w.From(start), end.Size-start.Size); err != nil {
		return err
	}
	if err := w.log.Sync(); err != nil {
		return err
	}
	w.head.Store(&end)
	return w.slots.advance(w.headFile, end)
}
