package ledger

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"evolve/contracts/fault"
)

// ownFiles is what a Writer knows its files by.
type ownFiles struct {
	log, head fs.FileInfo // as they were opened
	written   fs.FileInfo // the log, after the last write to it
}

func (w *Writer) statFiles() (ownFiles, error) {
	log, logErr := w.log.Stat()
	head, headErr := w.headFile.Stat()
	return ownFiles{log: log, head: head, written: log}, errors.Join(logErr, headErr)
}

// checkLogUntouched fails if anyone else has written to the log. A head that was
// overwritten needs no such check: the next commit mends it.
func (w *Writer) checkLogUntouched() error {
	now, err := w.log.Stat()
	if err != nil || now.Size() != w.files.written.Size() || !now.ModTime().Equal(w.files.written.ModTime()) {
		return Disturbed(LogFile)
	}
	return nil
}

// checkNames fails if either name leads to another file or to none, or if the log
// has become too short for an entry.
func (w *Writer) checkNames(last Ref) error {
	log, err := w.dir.Stat(LogFile)
	if err != nil || !os.SameFile(log, w.files.log) || log.Size() < last.Size {
		return Disturbed(LogFile)
	}
	head, err := w.dir.Stat(HeadFile)
	if err != nil || !os.SameFile(head, w.files.head) {
		return Disturbed(HeadFile)
	}
	return nil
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
