package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Folder makes a temporary folder of files, given as name and text in turn.
func Folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := TempDir(t)
	Write(t, dir, files...)
	return dir
}

// Write writes files in dir, given as name and text in turn. All are executable.
func Write(t testing.TB, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		Check(t, os.WriteFile(path, []byte(files[i+1]), 0o700))
	}
}

// Home gives the test a home and a cache folder of its own, and returns the home.
func Home(t testing.TB) string {
	t.Helper()
	home := TempDir(t)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0") // or -race adds a second to every process
	return home
}
