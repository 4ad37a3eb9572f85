package ledger

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/oklog/ulid/v2"

	"evolve/contracts/fault"
)

// A Writer appends to a ledger. The caller holds the ledger's Lock.
type Writer struct {
	Reader
	// Recovery says what opening did about an unfinished write.
	Recovery Recovery

	headFile File
	seen     fs.FileInfo // the log as this Writer left it
	staged   []byte
	end      Head // after the staged entries
	codec    codec
	entropy  *ulid.MonotonicEntropy
	failed   error
}

// A Recovery is what was found past the head.
type Recovery struct {
	Adopted  int64  // whole entries that chained
	SetAside int64  // bytes that did not
	File     string // where those bytes are now
}

// Create makes an empty ledger in dir, unless there is a ledger or part of one.
func Create(dir FS) error {
	f, _, err := openHead(dir, os.O_RDONLY)
	if err == nil {
		return f.Close()
	} else if !errors.Is(err, ErrNoLedger) {
		return err
	}
	// The head comes first, so that a log without one is always damage.
	return createHead(dir, 2)
}

// OpenWriter opens a ledger for appending. It refuses one whose last entries do
// not match its head, and finishes what a crashed writer left: whole entries
// that chain are adopted, and any other bytes are moved to a file of their own.
func OpenWriter(ctx context.Context, dir FS) (*Writer, error) {
	headFile, head, err := openHead(dir, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	w := &Writer{Reader: Reader{dir: dir, head: head}, headFile: headFile, entropy: ulid.Monotonic(rand.Reader, 0)}
	flag := os.O_RDWR
	if head.Seq == 0 {
		flag |= os.O_CREATE
	}
	if err := w.openLog(flag); err != nil {
		return nil, errors.Join(err, headFile.Close())
	}
	if err := w.start(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) start(ctx context.Context) (err error) {
	if w.head.Seq == 0 {
		err = w.dir.Sync() // the log's name must outlast a power cut
	} else {
		err = w.CheckTail(ctx)
	}
	if err == nil {
		err = w.recover(ctx)
	}
	if err == nil {
		w.seen, err = w.dir.Stat(LogFile)
	}
	if w.end = w.Head(); err != nil || w.end.Seq > 0 {
		return err
	}
	now := time.Now()
	if _, err := w.Stage(Genesis, "", 0, genesisPayload(ulid.MustNew(ulid.Timestamp(now), rand.Reader)), now); err != nil {
		return err
	}
	return w.Commit()
}

func (w *Writer) recover(ctx context.Context) error {
	extra, err := w.Unacknowledged()
	if err != nil || extra == 0 && !w.head.torn {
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
	return w.head.advance(w.headFile, end)
}

// Stage adds an entry to the next Commit. payload must be a canonical JSON object.
func (w *Writer) Stage(kind, run string, rules int, payload []byte, now time.Time) (Entry, error) {
	e := Entry{Kind: kind, Run: run, Rules: rules, Prev: w.end.Hash, Payload: payload}
	if len(payload) > MaxLine-1024 {
		return e, fault.Refuse("input-too-large", "an entry may take at most %d MiB", MaxLine>>20)
	}
	if kind == "" || !validName(kind) || !validName(run) {
		return e, errors.New("ledger: a kind or run must be lower-case letters, digits and hyphens")
	}
	if !bytes.HasPrefix(payload, []byte("{")) || !bytes.HasSuffix(payload, []byte("}")) || bytes.IndexByte(payload, '\n') >= 0 {
		return e, errors.New("ledger: a payload must be an object on one line")
	}
	if kind == Genesis && w.end.Seq > 0 {
		return e, errors.New("ledger: a ledger has only one first entry")
	}
	var err error
	if e.ID, err = ulid.New(ulid.Timestamp(now), w.entropy); err != nil {
		return e, err
	}
	start := len(w.staged)
	e.Seq, e.Offset = w.end.Seq+1, w.end.Size
	w.staged = w.codec.appendLine(w.staged, &e)
	e.Hash = sha256.Sum256(w.staged[start:])
	w.staged = append(w.staged, '\n')
	e.Size = e.Offset + int64(len(w.staged)-start)
	w.end = e.Head
	return e, nil
}

// Commit returns nil only once every staged entry, and then the head that covers
// them, is on stable storage. After an error the entries may or may not be
// present, and the Writer refuses all further work: reopen it to find out.
//
// With nothing staged it makes the same promise of the entries that it found, so
// that a retry can be acknowledged and a head can be signed.
func (w *Writer) Commit() error {
	if w.failed == nil {
		if err := w.commit(); err != nil {
			w.failed = fmt.Errorf("writing the ledger: %w", err)
		}
	}
	return w.failed
}

func (w *Writer) commit() (err error) {
	if len(w.staged) == 0 {
		return w.head.confirm(w.headFile)
	}
	if !w.undisturbed() {
		return errors.New("another program changed it while it was locked")
	}
	if err := writeDurably(w.log, w.staged, w.head.Size); err != nil {
		return err
	}
	if w.seen, err = w.dir.Stat(LogFile); err != nil {
		return err
	}
	w.staged = w.staged[:0]
	return w.head.advance(w.headFile, w.end)
}

// undisturbed reports whether the log has the size and time that w left it with.
func (w *Writer) undisturbed() bool {
	info, err := w.dir.Stat(LogFile)
	return err == nil && info.Size() == w.seen.Size() && info.ModTime().Equal(w.seen.ModTime())
}

// Settled reports whether the log holds exactly what was staged: all of it
// committed, and nothing changed by anyone else.
func (w *Writer) Settled() bool { return w.failed == nil && len(w.staged) == 0 && w.undisturbed() }

// Close releases the files. Entries that were only staged are dropped.
func (w *Writer) Close() error { return errors.Join(w.Reader.Close(), w.headFile.Close()) }
