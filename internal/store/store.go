// Package store is a state root in use: the ledger under its lock, the state
// machine, and the cache that saves reading the whole ledger for each command.
package store

import (
	"cmp"
	"context"
	"errors"

	"evolve/internal/state"
	"evolve/internal/store/hints"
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

// Files returns the home of the ledger's own files.
func (o Options) Files() ledger.FS { return cmp.Or[ledger.FS](o.FS, ledger.Dir(o.Root)) }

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
	tallies map[string]runTally // by run
	invalid error               // why the state can no longer be used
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

// Root returns the state root.
func (s *Store) Root() string { return s.opts.Root }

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
		return hints.Add(err)
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	err = f(s.state)
	s.invalid = s.state.Err()
	return cmp.Or(s.invalid, hints.Add(err))
}
