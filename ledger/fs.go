package ledger

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// The files of a ledger.
const (
	LogFile  = "ledger.jsonl"
	HeadFile = "head"
)

// FS is the folder that holds a ledger: all of the file system that durability
// depends on, so that a test can fail or forget any call.
type FS interface {
	// OpenFile opens a file in the folder. One that it creates is owner-only.
	OpenFile(name string, flag int) (File, error)
	Stat(name string) (fs.FileInfo, error)
	Rename(from, to string) error
	Remove(name string) error
	// Sync makes the folder's own entries durable.
	Sync() error
}

// File is an open file of an FS.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Stat() (fs.FileInfo, error)
	Truncate(size int64) error
	Sync() error
	// Claim keeps other writers from this very file, whatever becomes of its name,
	// until Unclaim. It returns ErrClaimed if one has it already.
	Claim() error
	Unclaim() error
}

// Dir is a real folder.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// OpenFile implements FS.
func (d Dir) OpenFile(name string, flag int) (File, error) {
	f, err := os.OpenFile(d.path(name), flag, 0o600)
	if err != nil {
		return nil, err
	}
	return osFile{f}, nil
}

type osFile struct{ *os.File }

// Stat implements FS.
func (d Dir) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.path(name)) }

// Rename implements FS.
func (d Dir) Rename(from, to string) error { return os.Rename(d.path(from), d.path(to)) }

// Remove implements FS.
func (d Dir) Remove(name string) error { return os.Remove(d.path(name)) }

// Sync implements FS. Windows cannot sync a folder; NTFS journals its entries.
func (d Dir) Sync() error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(string(d))
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// writeDurably writes data at offset and returns once it is on stable storage.
func writeDurably(f File, data []byte, offset int64) error {
	if _, err := f.WriteAt(data, offset); err != nil {
		return err
	}
	return f.Sync()
}

// createDurably makes a file that, even after a power cut, is whole or absent.
func createDurably(dir FS, name string, write func(io.Writer) error) error {
	draft := name + ".new"
	f, err := dir.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	err = write(io.NewOffsetWriter(f, 0))
	if err == nil {
		err = f.Sync()
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = dir.Rename(draft, name)
	}
	if err != nil {
		_ = dir.Remove(draft) // the first error is the one to report
		return err
	}
	return dir.Sync()
}
