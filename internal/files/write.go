package files

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/skill"
	"evolve/ledger"
)

// CreateFile makes a new file from what write produces, and syncs it. It
// refuses to replace anything, and leaves nothing behind if it fails.
func CreateFile(path string, perm fs.FileMode, write func(io.Writer) error) error {
	if err := skill.CheckOutside(path); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if errors.Is(err, fs.ErrExist) {
		return errExists(path)
	}
	if err != nil {
		return err
	}
	if err := fill(f, write); err != nil {
		return err
	}
	return syncName(path)
}

// ReplaceFile writes a file so that, even after a power cut, readers see the old
// content or the new, never a part of either.
func ReplaceFile(path string, perm fs.FileMode, write func(io.Writer) error) error {
	if err := skill.CheckOutside(path); err != nil {
		return err
	}
	return ReplaceInSkill(path, perm, write)
}

// ReplaceInSkill is ReplaceFile for a repair that the user asked for: the one
// write that may land inside a skill.
func ReplaceInSkill(path string, perm fs.FileMode, write func(io.Writer) error) error {
	f, err := os.CreateTemp(folderOf(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(fill(f, write), os.Chmod(f.Name(), perm)); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	return syncName(path)
}

// syncName makes a file's name as durable as its content, where the folder can be
// synced: one on a share, or that may not be listed, cannot.
func syncName(path string) error {
	err := ledger.Dir(folderOf(path)).Sync()
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// folderOf is filepath.Dir without its cleaning, which misreads link/../file.
func folderOf(path string) string {
	dir, _ := filepath.Split(path)
	return cmp.Or(dir, ".")
}

// Bytes adapts data to CreateFile and ReplaceFile.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func fill(f *os.File, write func(io.Writer) error) error {
	err := write(f)
	if err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return err
}

// WriteJSON writes v as one line of JSON.
func WriteJSON(w io.Writer, v any) error {
	line, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

// Indented writes v as a JSON file that people may read.
func Indented(v any) func(io.Writer) error {
	return func(w io.Writer) error {
		if err := json.MarshalWrite(w, v, json.Deterministic(true), jsontext.WithIndent("  ")); err != nil {
			return err
		}
		_, err := io.WriteString(w, "\n")
		return err
	}
}
