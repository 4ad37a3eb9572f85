package ledger

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"sync/atomic"
)

// ErrNoLedger means that the folder holds no entries and never acknowledged any.
var ErrNoLedger = errors.New("no ledger")

// A Reader is a ledger up to the head that it had when it was opened. Those
// bytes never change, so a Reader needs no lock. The zero Reader has no entries.
type Reader struct {
	dir       FS
	log       File
	head      atomic.Pointer[Head] // a Writer moves it
	converted bool                 // see OpenDamaged
}

// Open opens a ledger for reading. It writes nothing.
func Open(ctx context.Context, dir FS) (*Reader, error) {
	headFile, head, err := openHead(dir, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer headFile.Close()
	if head.torn { // perhaps a writer was at that slot just now
		head, err = readHead(headFile)
		if err != nil {
			return nil, err
		}
	}
	r := &Reader{dir: dir}
	if err := r.openLog(os.O_RDONLY, head.Head); err != nil {
		return nil, err
	}
	err = r.checkLineEnds()
	if err == nil && head.torn { // the lost slot may have acknowledged what follows
		head.Head, err = r.chainedEnd(ctx)
		r.head.Store(&head.Head)
	}
	if err == nil && head.Seq == 0 {
		err = ErrNoLedger
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func openHead(dir FS, flag int) (File, headState, error) {
	// The head is made before the log, so look for them in the other order.
	_, noLog := dir.Stat(LogFile)
	f, err := dir.OpenFile(HeadFile, flag)
	switch {
	case errors.Is(err, fs.ErrNotExist) && noLog != nil:
		return nil, headState{}, ErrNoLedger
	case errors.Is(err, fs.ErrNotExist):
		return nil, headState{}, Broken("state-invalid", 0, 0, "the head file is missing, so nothing says where the ledger ends")
	case err != nil:
		return nil, headState{}, err
	}
	head, err := readHead(f)
	if err != nil {
		return nil, headState{}, errors.Join(err, f.Close())
	}
	return f, head, nil
}

func (r *Reader) openLog(flag int, head Head) (err error) {
	r.head.Store(&head)
	r.log, err = r.dir.OpenFile(LogFile, flag)
	switch {
	case errors.Is(err, fs.ErrNotExist) && head.Seq == 0:
		return ErrNoLedger
	case errors.Is(err, fs.ErrNotExist):
		return brokenChain(1, 0, "%s is missing: the head says that there are %d entries", LogFile, head.Seq)
	}
	return err
}

// Close releases the files.
func (r *Reader) Close() error { return r.file().Close() }

// file returns the log or, if none was opened, a file that can only fail.
func (r *Reader) file() File { return cmp.Or[File](r.log, osFile{}) }

// Head returns the end of what has been acknowledged.
func (r *Reader) Head() Head { return *cmp.Or(r.head.Load(), &Head{}) }

// From returns the log's bytes from a point on, for Scan.
func (r *Reader) From(at Head) io.Reader {
	if r.converted {
		return unconverted(r.log, at.Size)
	}
	return io.NewSectionReader(r.file(), at.Size, math.MaxInt64-at.Size)
}

// Each checks the whole chain, visiting every entry.
func (r *Reader) Each(ctx context.Context, visit func(*Entry) error) error {
	return Each(ctx, r.From(Head{}), Head{}, r.Head(), visit)
}

// ID returns the ledger's id, which its first entry gives.
func (r *Reader) ID(ctx context.Context) (id string, err error) {
	err = r.Each(ctx, func(first *Entry) error {
		id, _ = Identity(first) // Each has checked it
		return io.EOF
	})
	if id != "" {
		return id, nil
	}
	return "", err
}

// Unacknowledged returns how many bytes lie past the head: a write that is under
// way, or one that never finished.
func (r *Reader) Unacknowledged() (int64, error) {
	info, err := r.file().Stat()
	if err != nil {
		return 0, err
	}
	return info.Size() - r.Head().Size, nil
}

// Entry reads one entry again, and checks it against its Ref.
func (r *Reader) Entry(ref Ref) (*Entry, error) {
	line := make([]byte, ref.Size-ref.Offset)
	if _, err := r.file().ReadAt(line, ref.Offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	e := new(Entry)
	parsed := new(codec).parse(e, bytes.TrimSuffix(line, []byte("\n")), ref.Offset)
	e.Hash = sha256.Sum256(e.Line)
	if !parsed || e.Ref != ref {
		return nil, brokenChain(ref.Seq, 0, "it is not what was written")
	}
	return e, nil
}

// Holds reports whether the entry is in the log, unchanged.
func (r *Reader) Holds(ref Ref) bool {
	_, err := r.Entry(ref)
	return err == nil
}
