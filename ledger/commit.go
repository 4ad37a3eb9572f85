package ledger

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"evolve/contracts/fault"
)

// Commit returns nil only once every staged entry, and then the head that covers
// them, is on stable storage, in files that still have the ledger's names. After an
// error the entries may or may not be present, and the Writer refuses all further
// work: reopen it to find out.
//
// With nothing staged it makes the same promise of the entries that it found, so
// that a retry can be acknowledged and a head can be signed.
func (w *Writer) Commit() error {
	if w.failed == nil {
		w.failed = explainWrite(w.commit())
	}
	return w.failed
}

func (w *Writer) commit() error {
	if err := w.checkFootprint(); err != nil {
		return err
	}
	if len(w.staged) == 0 {
		return w.head.confirm(w.headFile)
	}
	if err := w.writeStaged(); err != nil {
		return err
	}
	if err := w.checkFootprint(); err != nil { // or the head would count entries that the log lacks
		return err
	}
	if err := w.head.advance(w.headFile, w.end.Head); err != nil {
		return err
	}
	w.staged, w.left.last = w.staged[:0], w.end
	return w.checkFootprint()
}

func (w *Writer) writeStaged() error {
	if _, err := w.log.WriteAt(w.staged, w.head.Size); err != nil {
		return err
	}
	written, err := w.log.Stat()
	if err != nil {
		return err
	}
	// A log that was cut short just before the write has its full size again, with
	// a hole where the last entries were.
	if written.Size() != w.end.Size || w.left.last.Seq > 0 && !w.Holds(w.left.last) {
		return Disturbed(LogFile)
	}
	w.left.log = written
	return w.log.Sync()
}

// A footprint is the ledger's files as a Writer left them.
type footprint struct {
	log, head fs.FileInfo
	last      Ref // the last entry that was committed
}

func (w *Writer) firstFootprint() (footprint, error) {
	log, logErr := w.log.Stat()
	head, headErr := w.headFile.Stat()
	return footprint{log, head, w.end}, errors.Join(logErr, headErr)
}

// checkFootprint fails if either name leads to another file or to none, or if the
// log was written to. A head that was overwritten is mended by the next commit.
func (w *Writer) checkFootprint() error {
	log, err := w.dir.Stat(LogFile)
	if err != nil || !os.SameFile(log, w.left.log) || log.Size() != w.left.log.Size() || !log.ModTime().Equal(w.left.log.ModTime()) {
		return Disturbed(LogFile)
	}
	head, err := w.dir.Stat(HeadFile)
	if err != nil || !os.SameFile(head, w.left.head) {
		return Disturbed(HeadFile)
	}
	return nil
}

// Last returns the last entry that is committed.
func (w *Writer) Last() Ref { return w.left.last }

// Settled reports whether the log holds exactly what was staged: all of it
// committed, and nothing changed by anyone else.
func (w *Writer) Settled() bool {
	return w.failed == nil && len(w.staged) == 0 && w.checkFootprint() == nil
}

// Disturbed returns the error for a file that changed under a writer.
func Disturbed(name string) error {
	return fault.New(fault.System, "store-disturbed", "another program changed, moved or removed %s while evolve was writing", name).
		WithHint("let that program finish, then do this again: what is on record already is never added twice")
}

// explainWrite adds the way out to a full disk's error.
func explainWrite(err error) error {
	if !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, syscall.EDQUOT) && !errors.Is(err, syscall.EFBIG) {
		return err
	}
	return fault.New(fault.System, "system", "the state root's disk is full: %w", err).WithHint(WayOffFullDisk)
}
