package store

import (
	"context"
	"sync/atomic"

	"evolve/ledger"
)

// A Queue shares a store among long or concurrent work: a batch of receipts, or
// the daemon's clients. Jobs that wait together are committed together, while the
// next ones run. It holds the lock only while there is work, and gives way to any other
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
	peeks   bool        // it needs no commit
	claimed atomic.Bool // by the Queue to run it, or by its caller to withdraw it
	err     error
	done    chan struct{}
}

func (j *job) claim() bool { return j.claimed.CompareAndSwap(false, true) }

// NewQueue starts a Queue, which opens the store for writing when it first has work.
// Ending ctx fails the jobs that are waiting for the lock.
func NewQueue(ctx context.Context, opts Options) *Queue {
	q := &Queue{opts: opts, jobs: make(chan *job, mostInGroup), stopped: make(chan struct{})}
	go func() {
		defer close(q.stopped)
		for next := range q.jobs {
			for next != nil {
				next = q.takeTurn(ctx, next)
			}
		}
	}()
	return q
}

// Do runs work with the store, and returns once what it staged is on disk.
func (q *Queue) Do(work func(*Store) error) error { return q.DoWithin(context.Background(), work) }

// DoWithin is Do, unless ctx ends before work has begun. Then it returns ctx's
// error, and work never runs. Work that has begun is always seen through.
func (q *Queue) DoWithin(ctx context.Context, work func(*Store) error) error {
	return q.await(ctx, &job{work: work, done: make(chan struct{})})
}

// Peek is Do for work that only reads, and whose finding is acknowledged to nobody.
// It spares a sync, so what work saw may not be on disk yet.
func (q *Queue) Peek(work func(*Store) error) error {
	return q.await(context.Background(), &job{work: work, peeks: true, done: make(chan struct{})})
}

func (q *Queue) await(ctx context.Context, j *job) error {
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
