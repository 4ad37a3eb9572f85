package run

import (
	"bufio"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
	"github.com/oklog/ulid/v2"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
)

// A Journal keeps each record on disk, a line apiece, with the files that its
// run produced. It is named after what defines the runs, so the same command
// finds it again and no other command can. It is safe for concurrent use.
type Journal struct {
	ID  string // of the runs, as rows state it
	Dir string

	shelf string // the folder of all journals
	file  *os.File
	lock  *flock.Flock

	mu      sync.Mutex
	records map[Slot]Record
}

// keptFor is how long a journal that nobody opens is kept.
const keptFor = 30 * 24 * time.Hour

// CacheVariable names a folder to use in place of ours in the user's cache.
const CacheVariable = "EVOLVE_CACHE_DIR"

// CacheDir returns the folder of this name in our cache. It makes nothing.
func CacheDir(name string) (string, error) {
	dir := os.Getenv(CacheVariable)
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fault.From(err).WithHint("finished runs are kept there, so that a command can resume; or set %s", CacheVariable)
		}
		dir = filepath.Join(cache, "evolve-lab")
	}
	return skill.Resolve(filepath.Join(dir, name)), checkOutside(dir, CacheVariable)
}

// OpenJournal opens the journal of this key, in the cache. Call Close.
func OpenJournal(key contracts.Digest) (*Journal, error) {
	shelf, err := CacheDir("runs")
	if err != nil {
		return nil, err
	}
	j := &Journal{
		ID: strings.ToLower(ulid.Make().String()), Dir: filepath.Join(shelf, string(key[:32])),
		shelf: shelf, records: map[Slot]Record{},
	}
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, err
	}
	j.lock = flock.New(filepath.Join(j.Dir, "lock"))
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fault.Refuse("run-in-progress", "these very runs are under way in another process").WithHint("wait for it, or stop it and run this again")
	}
	_ = os.Chtimes(j.Dir, time.Time{}, time.Now()) // at worst it is pruned early
	prune(shelf)
	j.file, err = os.OpenFile(filepath.Join(j.Dir, "runs.jsonl"), os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		err = j.recover()
	}
	if err != nil {
		return nil, errors.Join(err, j.lock.Close())
	}
	return j, nil
}

func prune(shelf string) {
	entries, _ := os.ReadDir(shelf)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(shelf, entry.Name())) // the next command tries again
		}
	}
}

// recover reads the whole lines, and cuts off a last one that a crash tore.
func (j *Journal) recover() error {
	var whole int64
	for lines := bufio.NewReader(j.file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return j.cutAt(whole)
		} else if err != nil {
			return err
		}
		whole += int64(len(line))
		var o Record
		if json.Unmarshal(line, &o) == nil && o.Run != "" { // a damaged line costs one run, not all
			j.ID, j.records[o.Slot] = o.Run, o
		}
	}
}

func (j *Journal) cutAt(size int64) error {
	_, err := j.file.Seek(size, io.SeekStart)
	return errors.Join(err, j.file.Truncate(size))
}

func (j *Journal) add(o Record) error {
	j.mu.Lock()
	j.records[o.Slot] = o
	err := files.WriteJSON(j.file, o)
	j.mu.Unlock()
	return errors.Join(err, j.file.Sync())
}

// Find returns the record of a slot that has been run.
func (j *Journal) Find(t Slot) (Record, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	o, ok := j.records[t]
	return o, ok
}

// Records returns all the records, in no order.
func (j *Journal) Records() []Record {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Collect(maps.Values(j.records))
}

// FilesOf returns the folder that holds what a run produced, if it produced anything.
func (j *Journal) FilesOf(t Slot) string {
	return filepath.Join(j.Dir, "files", string(contracts.DigestOf(t)[:16]))
}

// RetryLost has the lost runs made again. It is for a caller that keeps no count of them.
func (j *Journal) RetryLost() {
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.records, func(_ Slot, o Record) bool { return o.Lost() })
}

// Close keeps the journal, unless there is nothing in it. It may be called again.
func (j *Journal) Close() {
	info, err := j.file.Stat()
	_ = j.file.Close() // every line was synced
	_ = j.lock.Close()
	if entries, _ := os.ReadDir(j.Dir); err == nil && info.Size() == 0 && len(entries) == 2 {
		_ = os.RemoveAll(j.Dir) // an empty journal left behind does no harm
	}
}

// Discard closes the journal and removes it, so that the same command makes new runs.
func (j *Journal) Discard() error {
	j.Close()
	return os.RemoveAll(j.Dir)
}
