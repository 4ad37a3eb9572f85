package try

import (
	"os"
	"path/filepath"

	"evolve/contracts"
	"evolve/internal/files"
	"evolve/internal/lab/run"
)

// A memo is a small fact that one command keeps in the cache for the next.
type memo struct {
	folder string
	about  []any // what it holds for
}

func (m memo) path() (string, error) {
	dir, err := run.CacheDir(m.folder)
	return filepath.Join(dir, string(contracts.DigestOf(m.about)[:32])), err
}

// read returns "" if nothing is kept.
func (m memo) read() string {
	path, _ := m.path()
	text, _ := os.ReadFile(path)
	return string(text)
}

func (m memo) write(text string) error {
	path, err := m.path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.ReplaceFile(path, 0o600, files.Bytes([]byte(text)))
}
