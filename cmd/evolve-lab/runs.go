package main

import (
	"errors"
	"io/fs"
	"os"

	"evolve/contracts/fault"
	"evolve/internal/files"
)

// maxJobs bounds --jobs.
const maxJobs = 256

// checkCreatable finds out before slow or paid work that its results will have
// somewhere to go.
func checkCreatable(path string) error {
	err := files.CreateFile(path, 0o644, files.Bytes(nil))
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Refuse("output-folder", "its folder does not exist").At(path, 0)
	} else if err != nil {
		return err
	}
	return os.Remove(path)
}
