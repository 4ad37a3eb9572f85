package ledger

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/oklog/ulid/v2"

	"evolve/contracts/fault"
)

// A Writer appends to a ledger. The caller holds the ledger's Lock. One that
// is not from OpenWriter refuses all work.
type Writer struct {
	Reader
	// Recovery says what opening did about an unfinished write.
	Recovery Recovery

	staged  []byte
	end     Ref // the last entry, staged or not
	codec   codec
	entropy *ulid.MonotonicEntropy
	latest  *commit

	// Commits use these, perhaps in the background.
	headFile File
	slots    headState
	files    ownFiles
	spare    atomic.Pointer[[]byte] // room for the next entries to be staged
	failed   atomic.Pointer[error]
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

// ErrClaimed means that another Writer has the log open. Under the Lock that
// happens only if the lock files were removed: release it, and try again.
var ErrClaimed = errors.New("another writer has the ledger open")

// OpenWriter opens a ledger for appending. It refuses one whose last entries do
// not match its head, and finishes what a crashed writer left: whole entries
// that chain are adopted, and any other bytes are moved to a file of their own.
func OpenWriter(ctx context.Context, dir FS) (*Writer, error) {
	headFile, head, err := openHead(dir, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	w := &Writer{Reader: Reader{dir: dir}, headFile: headFile, entropy: ulid.Monotonic(rand.Reader, 0)}
	flag := os.O_RDWR
	if head.Seq == 0 {
		flag |= os.O_CREATE
	}
	if err := w.openLog(flag, head.Head); err != nil {
		return nil, errors.Join(err, headFile.Close())
	}
	if err := w.start(ctx); err != nil {
		return nil, errors.Join(explainWrite(err), w.Close())
	}
	return w, nil
}

func (w *Writer) start(ctx context.Context) error {
	err := w.log.Claim()
	if err == nil {
		w.slots, err = readHead(w.headFile) // another Writer may have moved it until now
		w.head.Store(new(w.slots.Head))
	}
	if err == nil {
		err = w.checkLineEnds()
	}
	if err == nil {
		err = w.findEnd(ctx)
	}
	if err == nil {
		w.files, err = w.statFiles()
	}
	w.latest = committed(w.end)
	if err != nil || w.end.Seq > 0 {
		return err
	}
	now := time.Now()
	if _, err := w.Stage(Genesis, "", 0, genesisPayload(ulid.MustNew(ulid.Timestamp(now), rand.Reader)), now); err != nil {
		return err
	}
	return w.Commit()
}

func (w *Writer) findEnd(ctx context.Context) (err error) {
	if w.slots.Seq == 0 {
		err = w.dir.Sync() // the log's name must outlast a power cut
	} else {
		w.end, err = w.lastEntry(ctx)
	}
	if err == nil {
		err = w.recover(ctx)
	}
	if err == nil && w.Recovery.Adopted > 0 {
		w.end, err = w.lastEntry(ctx)
	}
	return err
}

// Stage adds an entry to the next Commit. payload must be a canonical JSON object.
func (w *Writer) Stage(kind, run string, rules int, payload []byte, now time.Time) (Entry, error) {
	e := Entry{Kind: kind, Run: run, Rules: rules, Prev: w.end.Hash, Payload: payload}
	if w.log == nil {
		return e, fs.ErrClosed
	}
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
	id, err := ulid.New(ulid.Timestamp(now), w.entropy)
	if err != nil {
		return e, err
	}
	if w.staged == nil {
		if spare := w.spare.Swap(nil); spare != nil {
			w.staged = *spare
		}
	}
	start := len(w.staged)
	e.ID, e.Seq, e.Offset = id, w.end.Seq+1, w.end.Size
	w.staged = w.codec.appendLine(w.staged, &e)
	e.Hash = sha256.Sum256(w.staged[start:])
	w.staged = append(w.staged, '\n')
	e.Size = e.Offset + int64(len(w.staged)-start)
	w.end = e.Ref
	return e, nil
}

// Close waits for the commits under way, and releases the files.
// Entries that were only staged are dropped.
func (w *Writer) Close() error {
	if w.log == nil {
		return fs.ErrClosed
	}
	<-w.Idle()
	return errors.Join(w.log.Unclaim(), w.Reader.Close(), w.headFile.Close())
}
