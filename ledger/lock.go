package ledger

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// The lock files. They hold nothing, and the system releases them when their
// holder dies.
const (
	LockFile  = "lock"
	QueueFile = "lock.queue"
)

// A Lock is the sole right to append to a ledger.
//
// File locks are not fair: a busy holder that lets go and asks again would win
// every time. So everyone takes the queue lock first and keeps it while waiting
// for the real one. That also lets the holder see that someone is waiting.
//
// Anyone can remove these files, and then two processes hold a Lock each. A
// [Writer] therefore also claims the log itself.
type Lock struct{ held, queue lockFile }

// A lockFile remembers which file had the name when it was locked.
type lockFile struct {
	*flock.Flock
	locked fs.FileInfo
}

// lock waits for the file that has the name once the wait is over.
func (f *lockFile) lock(ctx context.Context) error {
	for ctx.Err() == nil {
		err := f.Lock()
		if err == nil {
			f.locked, err = f.Stat()
		}
		if err != nil || !f.replaced() {
			return err
		}
		if err := f.Unlock(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *lockFile) replaced() bool {
	named, err := os.Stat(f.Path())
	return err != nil || !os.SameFile(named, f.locked)
}

// Acquire waits for the lock of the ledger in dir, or for ctx to end.
func Acquire(ctx context.Context, dir Dir) (*Lock, error) {
	l := &Lock{held: lockFile{Flock: flock.New(dir.path(LockFile))}, queue: lockFile{Flock: flock.New(dir.path(QueueFile))}}
	got := make(chan error)
	go func() {
		err := l.queue.lock(ctx)
		if err == nil {
			err = errors.Join(l.held.lock(ctx), l.queue.Unlock())
		}
		select {
		case got <- err:
		case <-ctx.Done():
			_ = l.Release() // nobody is left to tell
		}
	}()
	select {
	case err := <-got:
		if err != nil {
			return nil, errors.Join(err, l.Release())
		}
		return l, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Wanted reports whether someone else may be waiting for the lock.
func (l *Lock) Wanted() bool {
	if l.held.Flock == nil || l.held.replaced() || l.queue.replaced() { // so a waiter would not show
		return true
	}
	free, err := l.queue.TryLock()
	return err != nil || !free || l.queue.Unlock() != nil
}

// Release gives the lock up.
func (l *Lock) Release() error {
	if l.held.Flock == nil {
		return nil
	}
	return l.held.Unlock()
}
