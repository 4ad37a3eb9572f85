package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"evolve/internal/state"
	"evolve/internal/store/index"
	"evolve/ledger"
)

// The cache's files. Either can be deleted at any time.
const (
	IndexFile = "index.db"
	// StampFile holds the size and time of the log and of the index as the last
	// command left them. If anything else has touched either since, a crash
	// included, the whole chain is checked and the index built anew. That is how a
	// command can take constant time and still not write on top of a changed ledger.
	StampFile = "index.stamp"
)

// The index trails the ledger, and whoever opens the store reads the entries in
// between. So most one-receipt commands need not write to it at all.
const (
	mostTrailing = 32      // receipts, once the store is closed
	mostUnsaved  = 1 << 20 // receipts, while it is open
)

type cache struct {
	off      bool   // it cannot be written, so the index lives in memory
	stamp    string // as found
	logStamp string // of the log when it was opened
	unsaved  int    // receipts; any other entry counts as mostTrailing
}

func (s *Store) path(name string) string { return filepath.Join(s.opts.Root, name) }

func stampOf(info fs.FileInfo, err error) string {
	if err != nil {
		return "none\n"
	}
	return fmt.Sprintf("%d %d\n", info.Size(), info.ModTime().UnixNano())
}

func (s *Store) logStamp() string { return stampOf(s.opts.FS.Stat(ledger.LogFile)) }

func (s *Store) indexStamp() string { return stampOf(os.Stat(s.path(IndexFile))) }

// load starts from the cache if it can be trusted, and from nothing otherwise.
func (s *Store) load() error {
	s.cache = cache{off: s.lock == nil, logStamp: s.logStamp()}
	stamp, _ := os.ReadFile(s.path(StampFile)) // none is a stamp that does not match
	if s.cache.off || string(stamp) != s.cache.logStamp+s.indexStamp() {
		return s.rebuild()
	}
	saved, err := index.Open(s.path(IndexFile))
	if err != nil {
		return s.rebuild()
	}
	s.index, s.cache.stamp = saved, string(stamp)
	if saved.Saved().Size > s.Head().Size || s.catchUp() != nil {
		return s.rebuild()
	}
	return nil
}

// errUnsaved means that the cache could not be written.
var errUnsaved = errors.New("the cache cannot be written")

// rebuild checks the whole chain and indexes it afresh.
func (s *Store) rebuild() error {
	s.invalid = s.ctx.Err()
	if s.invalid == nil && s.writer != nil {
		s.invalid = s.commitStaged()
	}
	if s.invalid != nil {
		return s.invalid
	}
	s.dropCache()
	s.invalid = s.catchUp()
	if errors.Is(s.invalid, errUnsaved) {
		s.cache.off = true
		s.dropCache()
		s.invalid = s.catchUp()
	}
	return s.invalid
}

func (s *Store) dropCache() {
	_ = s.index.Close() // it is being thrown away
	s.index, s.cache.unsaved, s.cache.stamp = index.New(), 0, ""
	for _, name := range []string{StampFile, IndexFile} {
		if s.lock != nil {
			err := os.Remove(s.path(name))
			s.cache.off = s.cache.off || err != nil && !errors.Is(err, fs.ErrNotExist)
		}
	}
}

// catchUp applies the entries that the index has not seen, judging each again, so
// that no command shows or builds on a forged one. Compiles are left to validate:
// each would mean another pass over the log.
func (s *Store) catchUp() error {
	s.state = state.New(s.index, disk{s})
	from := s.index.Saved()
	return state.Scan(s.ctx, s.log.From(from), from, s.Head(), "", func(e *ledger.Entry, r *state.Receipt) (err error) {
		if e.Kind == state.Compile.Name {
			err = s.state.Apply(e)
		} else {
			err = s.state.Replay(e, r)
		}
		s.applied(e)
		if err != nil {
			return err
		}
		return s.saveIfLarge(e.Head)
	})
}

func (s *Store) applied(e *ledger.Entry) {
	s.cache.unsaved++
	if e.Kind != state.ReceiptKind {
		s.cache.unsaved += mostTrailing
	}
}

func (s *Store) cacheIsLarge() bool { return !s.cache.off && s.cache.unsaved >= mostUnsaved }

// saveIfLarge keeps memory flat during long work. at is the last entry applied.
func (s *Store) saveIfLarge(at ledger.Head) error {
	if !s.cacheIsLarge() {
		return nil
	}
	return s.save(at)
}

func (s *Store) save(at ledger.Head) error {
	if err := s.index.Save(s.path(IndexFile), at); err != nil {
		return errors.Join(errUnsaved, err)
	}
	s.cache.unsaved = 0
	return nil
}

// closeCache leaves a stamp only if the index describes the log exactly. A
// failure costs the next command time, and nothing else.
func (s *Store) closeCache() {
	sound := s.invalid == nil && !s.cache.off && !s.index.Overwritten() && (s.writer == nil || s.writer.Settled())
	if sound && s.cache.unsaved >= mostTrailing && s.save(s.Head()) != nil {
		s.dropCache() // a full disk leaves an empty or torn file
		return
	}
	sound = sound && s.index.Sync() == nil
	if s.index.Close() != nil || !sound {
		return
	}
	if s.writer != nil {
		s.cache.logStamp = s.logStamp()
	}
	stamp := s.cache.logStamp + s.indexStamp()
	if stamp != s.cache.stamp && overwrite(s.path(StampFile), stamp) != nil {
		_ = os.Remove(s.path(StampFile)) // likewise
	}
}

// overwrite does not truncate first, which on ext4 would force the file to disk.
func overwrite(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Truncate(int64(len(text))), f.Close())
}
