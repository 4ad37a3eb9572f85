package ledger_test

import (
	"errors"
	"os"
	"runtime"
	"testing"
	"time"

	"evolve/contracts/fault"
	"evolve/ledger"
)

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody remove or rename a file that is open")
	}
}

func TestASecondWriterIsKeptOutWithoutTheLockFiles(t *testing.T) {
	needsUnix(t)
	f := newFolder(t, 2)
	lock := must(ledger.Acquire(t.Context(), f.Dir))
	defer lock.Release()
	w := must(ledger.OpenWriter(t.Context(), f))
	check(os.Remove(f.path(ledger.LockFile)))
	if _, err := f.append(1, 0); !errors.Is(err, ledger.ErrClaimed) || !lock.Wanted() {
		t.Errorf("the second writer: %v; the first will give way: %v", err, lock.Wanted())
	}
	check(w.Close())
	must(f.append(1, 0))
	f.has(3)
}

// A meddler is a folder in which something happens just before the nth write to a file.
type meddler struct {
	ledger.FS
	countdown int
	meddle    func()
}

type meddledFile struct {
	ledger.File
	dir *meddler
}

func (m *meddler) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := m.FS.OpenFile(name, flag)
	return &meddledFile{f, m}, err
}

func (f *meddledFile) WriteAt(data []byte, offset int64) (int, error) {
	f.dir.countdown--
	if f.dir.countdown == 0 {
		f.dir.meddle()
	}
	return f.File.WriteAt(data, offset)
}

func TestNothingIsAcknowledgedInFilesThatChanged(t *testing.T) {
	needsUnix(t)
	replace := func(f folder, name string) {
		f.write("copy", f.read(name))
		check(os.Rename(f.path("copy"), f.path(name)))
	}
	for what, meddle := range map[string]func(folder){
		"log removed":   func(f folder) { check(os.Remove(f.path(ledger.LogFile))) },
		"log replaced":  func(f folder) { replace(f, ledger.LogFile) },
		"log cut":       func(f folder) { check(os.Truncate(f.path(ledger.LogFile), 300)) },
		"log added to":  func(f folder) { f.write(ledger.LogFile, append(f.read(ledger.LogFile), make([]byte, 999)...)) },
		"head removed":  func(f folder) { check(os.Remove(f.path(ledger.HeadFile))) },
		"head replaced": func(f folder) { replace(f, ledger.HeadFile) },
		"folder moved":  func(f folder) { check(os.Rename(string(f.Dir), t.TempDir()+"/moved")) },
	} {
		for write := range 4 { // before a commit, its write of the log, its write of the head; before a retry's
			f := newFolder(t, 3)
			dir := &meddler{FS: f.Dir, meddle: func() { meddle(f) }}
			w := must(ledger.OpenWriter(t.Context(), dir))
			if write < 3 {
				must(w.Stage("note", "", 1, payload(0, 0), time.Now()))
			}
			dir.countdown = write % 3
			if dir.countdown == 0 {
				meddle(f)
			}
			if err := w.Commit(); !fault.Is(err, "store-disturbed") || w.Settled() {
				t.Errorf("%s, at moment %d: %v", what, write, err)
			}
			check(w.Close())
		}
	}
}
