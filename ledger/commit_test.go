package ledger_test

import (
	"errors"
	"fmt"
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
	defer func() { check(lock.Release()) }()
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
		"log removed":     func(f folder) { check(os.Remove(f.path(ledger.LogFile))) },
		"log replaced":    func(f folder) { replace(f, ledger.LogFile) },
		"log cut":         func(f folder) { check(os.Truncate(f.path(ledger.LogFile), 300)) },
		"log overwritten": func(f folder) { f.write(ledger.LogFile, make([]byte, 9999)) },
		"head removed":    func(f folder) { check(os.Remove(f.path(ledger.HeadFile))) },
		"head replaced":   func(f folder) { replace(f, ledger.HeadFile) },
		"folder moved":    func(f folder) { check(os.Rename(string(f.Dir), t.TempDir()+"/moved")) },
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

// A slowHead is a folder whose head file syncs only when it is let.
type slowHead struct {
	ledger.FS
	let chan error
}

type slowFile struct {
	ledger.File
	let chan error
}

func (d *slowHead) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := d.FS.OpenFile(name, flag)
	if name == ledger.HeadFile {
		f = slowFile{f, d.let}
	}
	return f, err
}

func (f slowFile) Sync() error { return <-f.let }

func TestCommitsOverlapAndAreAcknowledgedInOrder(t *testing.T) {
	f := newFolder(t, 1)
	dir := &slowHead{f.Dir, make(chan error)}
	w := must(ledger.OpenWriter(t.Context(), dir))
	results := make(chan string, 4)
	for _, entries := range []int{1, 2, 0, 1} { // the third is a retry of what the second holds
		for range entries {
			must(w.Stage("note", "", 1, payload(0, 0), time.Now()))
		}
		w.StartCommit(func(last ledger.Ref, err error) { results <- fmt.Sprint(last.Seq, " ", err) })
	}
	<-w.LogIdle() // so all four have written the log, while the first waits for the head
	if len(results) > 0 || w.Head().Seq != 1 {
		t.Fatalf("%d results, and the head is at %d", len(results), w.Head().Seq)
	}
	dir.let <- nil
	dir.let <- errors.New("failed")
	check(w.Close())
	for _, want := range []string{"2 <nil>", "4 failed", "4 failed", "5 failed"} {
		if got := <-results; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
