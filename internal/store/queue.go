package store

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"evolve/ledger"
)

// A Queue shares a store among long or concurrent work: a batch of receipts, or
// the daemon's clients. Jobs that wait together are committed together, with one
// fsync. It holds the lock only while there is work, and gives way to any other
// process that asks, so that nothing else needs to know that it is there.
//
// Between its turns anything may happen to the root. So it remembers the last entry
// that it acknowledged, and works on no ledger that lacks it.
type Queue struct {
	opts         Options
	acknowledged atomic.Pointer[ledger.Ref]

	jobs    chan *job
	stopped chan struct{}
}

type job struct {
	work    func(*Store) error
	claimed atomic.Bool // by the Queue to run it, or by its caller to withdraw it
	err     error
	done    chan struct{}
}

func (j *job) claim() bool { return j.claimed.CompareAndSwap(false, true) }

const (
	// linger is how long an idle Queue keeps the store open.
	linger = 25 * time.Millisecond
	// turn is how long a busy Queue keeps the lock before it gives way.
	turn = 100 * time.Millisecond
	// lockPoll is how often, once its turn is over, it looks whether anyone is waiting.
	lockPoll = 5 * time.Millisecond
	// mostInGroup bounds how many jobs share a commit.
	mostInGroup = 1024
)

// NewQueue starts a Queue, which opens the store for writing when it first has work.
// Ending ctx fails the jobs that are waiting for the lock.
func NewQueue(ctx context.Context, opts Options) *Queue {
	q := &Queue{opts: opts, jobs: make(chan *job, mostInGroup), stopped: make(chan struct{})}
	go func() {
		defer close(q.stopped)
		for first := range q.jobs {
			q.takeTurn(ctx, first)
		}
	}()
	return q
}

// Do runs work with the store, and returns once what it staged is on disk.
func (q *Queue) Do(work func(*Store) error) error { return q.DoWithin(context.Background(), work) }

// DoWithin is Do, unless ctx ends before work has begun. Then it returns ctx's
// error, and work never runs. Work that has begun is always seen through.
func (q *Queue) DoWithin(ctx context.Context, work func(*Store) error) error {
	j := &job{work: work, done: make(chan struct{})}
	select {
	case q.jobs <- j:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-j.done:
	case <-ctx.Done():
		if j.claim() {
			j.work = nil // the job stays in line, and must not keep its input alive
			return ctx.Err()
		}
		<-j.done
	}
	return j.err
}

// Close stops the Queue. No Do may be running or follow.
func (q *Queue) Close() {
	close(q.jobs)
	<-q.stopped
}

func (q *Queue) takeTurn(ctx context.Context, next *job) {
	s, err := q.open(ctx)
	if err != nil { // finding damage can take a whole scan, so those waiting share the answer
		answer(q.gather(next, func(*job) bool { return true }), err)
		return
	}
	defer s.Close() // every job has had its answer, and the ledger is synced
	idle, due := time.NewTimer(linger), time.Now().Add(turn)
	for next != nil && q.runGroup(s, next) == nil {
		if now := time.Now(); now.After(due) {
			if s.lock.Wanted() {
				return
			}
			due = now.Add(lockPoll)
		}
		idle.Reset(linger)
		select {
		case next = <-q.jobs:
		case <-idle.C:
			return
		}
	}
}

// runGroup runs first and the jobs waiting behind it, commits, and answers them.
// A group of slow jobs ends with the turn, so that they delay nobody else.
func (q *Queue) runGroup(s *Store, first *job) error {
	began := time.Now()
	group := q.gather(first, func(j *job) bool {
		j.err = s.survive(j.work)
		return s.invalid == nil && time.Since(began) < turn
	})
	err := s.Commit()
	if err == nil {
		q.acknowledged.Store(new(s.writer.Last()))
	}
	answer(group, err)
	return err
}

// gather claims first and the jobs waiting behind it, for as long as take, which
// is given each, asks for more.
func (q *Queue) gather(first *job, take func(*job) (more bool)) (group []*job) {
	for j, more := first, true; ; j = <-q.jobs {
		if j.claim() {
			group, more = append(group, j), take(j)
		}
		if !more || len(group) == mostInGroup || len(q.jobs) == 0 {
			return group
		}
	}
}

func answer(group []*job, err error) {
	for _, j := range group {
		j.err = cmp.Or(err, j.err)
		close(j.done)
	}
}

// survive runs work. If that panics, nothing more is committed from this state:
// the group fails, and the next one starts again from the disk.
func (s *Store) survive(work func(*Store) error) error {
	defer func() {
		if cause := recover(); cause != nil {
			s.invalid = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work(s)
}
