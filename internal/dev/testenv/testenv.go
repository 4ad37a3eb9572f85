// Package testenv holds what tests in several packages need from their surroundings.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns the path of a real sample. The samples are other people's
// files and are not in this repository; without them the test is skipped.
func Shared(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("EVOLVE_SHARED")
	if root == "" {
		t.Skip("needs the real samples: set EVOLVE_SHARED to their folder")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// TempDir is t.TempDir with links resolved, as a state root must be.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Check(t, err)
	return dir
}
