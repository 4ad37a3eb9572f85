package scenarios

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
)

// A journal keeps each finished trial on disk, a line apiece, until the run's
// results are safely out. It is named after everything that defines the run, so
// the same command finds it again and no other command can.
type journal struct {
	file *os.File
	lock *flock.Flock
}

// openJournal returns the trials that an earlier attempt finished, unless fresh.
func openJournal(dir string, key contracts.Digest, fresh bool) (*journal, []Outcome, error) {
	for _, folder := range []string{dir, os.TempDir()} {
		if err := skill.CheckOutside(folder); err != nil {
			return nil, nil, fault.From(err).WithHint("a run works in your cache and temporary folders; set XDG_CACHE_HOME and TMPDIR to places outside it")
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	path := filepath.Join(dir, string(key[:32])+".jsonl")
	j := &journal{lock: flock.New(path + ".lock")}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, fault.Refuse("run-in-progress", "this very run is under way in another process").WithHint("wait for it, or stop it and run this again")
	}
	var done []Outcome
	var err error
	if j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err == nil {
		done, err = j.recover(fresh)
	}
	if err != nil {
		j.close()
		return nil, nil, err
	}
	return j, done, nil
}

// recover reads the whole lines, and cuts off a last one that a crash tore.
func (j *journal) recover(fresh bool) (done []Outcome, err error) {
	var text []byte
	if !fresh {
		if text, err = io.ReadAll(j.file); err != nil {
			return nil, err
		}
	}
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	for line := range bytes.Lines(text) {
		var o Outcome
		if json.Unmarshal(line, &o) == nil { // a damaged line costs one trial, not the run
			done = append(done, o)
		}
	}
	if _, err := j.file.Seek(int64(len(text)), io.SeekStart); err != nil {
		return nil, err
	}
	return done, j.file.Truncate(int64(len(text)))
}

func (j *journal) add(o Outcome) error {
	if err := files.WriteJSON(j.file, o); err != nil {
		return err
	}
	return j.file.Sync()
}

// close keeps the journal, unless it is empty. It may be called again.
func (j *journal) close() {
	if info, err := j.file.Stat(); err == nil && info.Size() == 0 {
		_ = j.remove() // an empty journal left behind does no harm
	}
	_ = j.file.Close() // every line was synced
	_ = j.lock.Close()
}

func (j *journal) remove() error {
	err := errors.Join(j.file.Close(), os.Remove(j.file.Name()), j.lock.Close())
	_ = os.Remove(j.lock.Path()) // on Windows it fails if the next run has it already
	return err
}
