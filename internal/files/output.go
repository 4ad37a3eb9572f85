package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
)

// The checks of this file let a command refuse an output before it does any work.

// CheckNew refuses a path at which [CreateFile] would fail.
func CheckNew(path string) error {
	if err := checkPlace(path); err != nil {
		return err
	}
	if err := CreateFile(path, 0o600, Bytes(nil)); err != nil {
		return err
	}
	return os.Remove(path)
}

// CheckEmptyFolder refuses a folder that holds anything, or lies in a skill. It need not exist.
func CheckEmptyFolder(dir string) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fault.Refuse("output-exists", "is not empty, and is left as it is").At(dir, 0).WithHint("name a new folder")
	}
	return skill.CheckOutside(dir)
}

// CheckReplaceable refuses a path at which [ReplaceFile] would fail, or lose something.
func CheckReplaceable(path, what string, isEarlier func(io.Reader) bool) error {
	if err := checkPlace(path); err != nil {
		return err
	}
	return CheckNothingLost(path, what, isEarlier)
}

// CheckNothingLost allows no file, an empty one, and one that isEarlier, if not nil,
// knows as an earlier output of the same kind. what completes "is not ...".
func CheckNothingLost(path, what string, isEarlier func(io.Reader) bool) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return ErrOccupied(path, what)
	case info.Size() == 0:
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if isEarlier == nil || !isEarlier(file) {
		return ErrOccupied(path, what)
	}
	return nil
}

// Marked knows an earlier output by a mark among its first bytes.
func Marked(mark string, within int) func(io.Reader) bool {
	return func(r io.Reader) bool {
		start, err := io.ReadAll(io.LimitReader(NewReader(r), int64(within)))
		return err == nil && bytes.Contains(start, []byte(mark))
	}
}

// ErrOccupied is the refusal to replace a file that is not what was expected there.
func ErrOccupied(path, what string) error {
	return fault.Refuse("output-exists", "is not %s, and is left as it is", what).At(path, 0).WithHint("choose another name")
}

func errExists(path string) error {
	return fault.Refuse("output-exists", "already exists and is left as it is").At(path, 0).
		WithHint("choose another name, or move the old one away")
}

// checkPlace refuses a path inside a skill, or in a folder that does not exist.
func checkPlace(path string) error {
	if err := skill.CheckOutside(path); err != nil {
		return err
	}
	if _, err := os.Stat(folderOf(path)); errors.Is(err, fs.ErrNotExist) {
		return fault.Refuse("output-folder-missing", "its folder does not exist").At(path, 0).WithHint("make the folder first")
	}
	return nil
}
