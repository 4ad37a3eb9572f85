// Package store is a state root in use: the ledger under its lock, the state
// machine, and the cache that saves reading the whole ledger for each command.
package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"syscall"
	"time"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/store/index"
	"evolve/ledger"
)

// A Mode says what a Store is opened for.
type Mode int

// The modes.
const (
	// Read never changes the ledger, though it may rebuild the cache.
	Read Mode = iota
	// Write appends to a ledger that exists.
	Write
	// Create is Write, and makes the store if there is none.
	Create
	// Rehearse takes no lock and writes nothing at all. It reads the whole ledger,
	// and receipts given to it change only its memory.
	Rehearse
)

// Options says which store to open, and how.
type Options struct {
	Root string // as Root returned it
	Mode Mode
	// Notify, if set, is told of a recovery or of a long wait.
	Notify func(format string, args ...any)
	// FS, if set, stands in for the root as the home of the ledger's own files.
	FS ledger.FS
}

// A Store is an open state root. It holds the lock, so keep it briefly, and use a
// [Queue] for long work. It is not safe for concurrent use.
type Store struct {
	ctx     context.Context // of Open; it bounds every scan
	opts    Options
	lock    *ledger.Lock
	log     *ledger.Reader
	writer  *ledger.Writer // nil unless writing
	index   *index.Index
	state   *state.State
	cache   cache
	invalid error // why the state can no longer be used
}

// ErrNoStore is the code of the refusal to open a root that holds no ledger.
const ErrNoStore = "run-not-found"

func noStore(root string) error {
	return fault.Refuse(ErrNoStore, "there is no ledger in %s", root).
		WithHint("`evolve init --skill DIR --by ACTOR@LINEAGE` starts one; --state-root or EVOLVE_STATE_ROOT names another place")
}

// Open waits for the lock and brings the state up to the ledger's head.
func Open(ctx context.Context, opts Options) (*Store, error) {
	if opts.FS == nil {
		opts.FS = ledger.Dir(opts.Root)
	}
	if opts.Notify == nil {
		opts.Notify = func(string, ...any) {}
	}
	s := &Store{ctx: ctx, opts: opts, index: index.New()}
	err := s.acquire()
	if err == nil {
		err = s.openLedger()
	}
	if err == nil {
		err = s.load()
	}
	if errors.Is(err, ledger.ErrNoLedger) {
		err = noStore(opts.Root)
	}
	if err != nil {
		s.invalid = err
		_ = s.Close() // the first error is the one to report
		return nil, err
	}
	return s, nil
}

// With opens a store for the length of one call.
func With(ctx context.Context, opts Options, use func(*Store) error) error {
	s, err := Open(ctx, opts)
	if err != nil {
		return err
	}
	return cmp.Or(use(s), s.Close())
}

// View opens a store for reading, for the length of one [Store.Read].
func View(ctx context.Context, root string, f func(st *state.State, head ledger.Head) error) error {
	return With(ctx, Options{Root: root}, func(s *Store) error {
		return s.Read(func(st *state.State) error { return f(st, s.Head()) })
	})
}

// OpenLog opens the ledger alone, for long reads. It takes no lock.
func OpenLog(ctx context.Context, root string) (*ledger.Reader, error) {
	log, err := ledger.Open(ctx, ledger.Dir(root))
	if errors.Is(err, ledger.ErrNoLedger) {
		err = noStore(root)
	}
	return log, err
}

func (s *Store) acquire() (err error) {
	mode := s.opts.Mode
	if mode != Create && !Exists(s.opts.FS) {
		return ledger.ErrNoLedger
	}
	if mode == Write || mode == Create {
		err = Prepare(s.opts.Root)
	}
	if err != nil || mode == Rehearse {
		return err
	}
	if _, inSkill := skill.Around(s.opts.Root); inSkill {
		return nil // a store in a skill is read without lock or cache
	}
	slow := time.AfterFunc(3*time.Second, func() { s.opts.Notify("waiting for another evolve to finish with %s", s.opts.Root) })
	defer slow.Stop()
	s.lock, err = ledger.Acquire(s.ctx, ledger.Dir(s.opts.Root))
	if mode == Read && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)) {
		return nil // a copy that cannot be written is read without lock or cache
	}
	return err
}

// Exists reports whether dir holds a ledger, or what is left of one.
func Exists(dir ledger.FS) bool {
	_, noHead := dir.Stat(ledger.HeadFile)
	_, noLog := dir.Stat(ledger.LogFile)
	return !errors.Is(noHead, fs.ErrNotExist) || !errors.Is(noLog, fs.ErrNotExist)
}

func (s *Store) openLedger() (err error) {
	if mode := s.opts.Mode; mode == Read || mode == Rehearse {
		if s.log, err = ledger.Open(s.ctx, s.opts.FS); err != nil {
			return err
		}
		return s.log.CheckTail(s.ctx)
	} else if mode == Create {
		if err := ledger.Create(s.opts.FS); err != nil {
			return err
		}
	}
	if s.writer, err = ledger.OpenWriter(s.ctx, s.opts.FS); err != nil {
		return err
	}
	s.log = &s.writer.Reader
	if n := s.writer.Recovery.Adopted; n > 0 {
		s.opts.Notify("an earlier write was cut short; its whole entries (%d) were kept", n)
	}
	if r := s.writer.Recovery; r.SetAside > 0 {
		s.opts.Notify("an earlier write was cut short; %d bytes that were never acknowledged were set aside in %s", r.SetAside, r.File)
	}
	return nil
}

// Close saves the cache if that is worth it, and gives up the lock. Receipts that
// were not committed are dropped.
func (s *Store) Close() error {
	s.closeCache()
	var err error
	if s.writer != nil {
		err = s.writer.Close()
	} else if s.log != nil {
		err = s.log.Close()
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Release())
	}
	return err
}

// Head returns the end of what is on disk.
func (s *Store) Head() ledger.Head { return s.log.Head() }

// Log returns the ledger, up to Head.
func (s *Store) Log() *ledger.Reader { return s.log }

// Read calls f with the state. If the cache proves damaged it is rebuilt and f is
// called again, so f must do nothing but read. What f takes from the state stays
// good after the Store is closed.
func (s *Store) Read(f func(*state.State) error) error {
	if s.invalid != nil {
		return s.invalid
	}
	err := f(s.state)
	if s.state.Err() == nil {
		return err
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	err = f(s.state)
	s.invalid = s.state.Err()
	return cmp.Or(s.invalid, err)
}
