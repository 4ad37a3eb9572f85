package store

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"evolve/ledger"
)

const (
	// linger is how long an idle Queue keeps the store open.
	linger = 25 * time.Millisecond
	// turn is how long a busy Queue keeps the lock before it gives way.
	turn = 100 * time.Millisecond
	// lockPoll is how often, once its turn is over, it looks whether anyone is waiting.
	lockPoll = 5 * time.Millisecond
	// mostInGroup bounds how many jobs share a commit.
	mostInGroup = 1024
	// enoughStaged is how many bytes take longer to write than to sync.
	enoughStaged = 1 << 20
)

// takeTurn opens the store, and runs jobs from next on until they stop coming,
// another process wants the lock, or a commit fails. It returns a job that it has
// taken and left for the next turn, if any.
func (q *Queue) takeTurn(ctx context.Context, next *job) (left *job) {
	s, err := q.open(ctx)
	if err != nil {
		q.failWaiting(next, err) // finding damage can take a whole scan, so they share the answer
		return nil
	}
	defer s.Close() // it waits for the commits, whose failures their jobs are told
	idle, due := time.NewTimer(linger), time.Now().Add(turn)
	for next != nil && !s.failed() {
		q.settle(s, q.runGroup(s, next))
		if now := time.Now(); now.After(due) {
			if s.lock.Wanted() {
				return nil
			}
			due = now.Add(lockPoll)
		}
		next = q.nextUnlessIdle(s, idle)
	}
	return next
}

// settle starts the commit after which a group has its answer.
func (q *Queue) settle(s *Store, group []*job) {
	if !slices.ContainsFunc(group, func(j *job) bool { return !j.peeks }) {
		answer(group, s.invalid)
		return
	}
	s.startCommit(func(last ledger.Ref, err error) {
		if err == nil {
			q.acknowledged.Store(&last)
		}
		answer(group, err)
	})
}

// nextUnlessIdle returns the next job, or nil if none has come for linger since the
// last one had its answer.
func (q *Queue) nextUnlessIdle(s *Store, idle *time.Timer) *job {
	if j := q.nextBefore(s.writer.Idle()); j != nil {
		return j
	}
	idle.Reset(linger)
	select {
	case j := <-q.jobs:
		return j
	case <-idle.C:
		return nil
	}
}

// runGroup runs first, and the jobs that come until the ledger is free to take their
// entries. A group of slow jobs ends with the turn, so that they delay nobody else.
func (q *Queue) runGroup(s *Store, first *job) (group []*job) {
	began := time.Now()
	for j := first; j != nil; j = q.nextBefore(commitDue(s, len(group))) {
		if j.claim() {
			j.err = s.runCatchingPanic(j.work)
			group = append(group, j)
		}
		if s.failed() || len(group) == mostInGroup || s.writer.Staged() >= enoughStaged || time.Since(began) > turn {
			break
		}
	}
	<-s.writer.LogIdle() // so that commits cannot pile up
	return group
}

// commitDue returns a channel that is closed when a group should start its commit. A
// commit takes as much processor time as several requests, so only a group of some
// size is worth syncing beside the one before it.
func commitDue(s *Store, jobs int) <-chan struct{} {
	const worthOverlapping = 16
	if jobs < worthOverlapping {
		return s.writer.Idle()
	}
	return s.writer.LogIdle()
}

// nextBefore returns a job that is waiting, or that comes before end is closed.
func (q *Queue) nextBefore(end <-chan struct{}) *job {
	if len(q.jobs) > 0 {
		return <-q.jobs
	}
	select {
	case j := <-q.jobs:
		return j
	case <-end:
	}
	runtime.Gosched() // those who have just had their answer may be about to ask again
	if len(q.jobs) > 0 {
		return <-q.jobs
	}
	return nil
}

// failWaiting answers first, and the jobs waiting behind it, without running them.
func (q *Queue) failWaiting(first *job, err error) {
	waiting := []*job{first}
	for range len(q.jobs) {
		waiting = append(waiting, <-q.jobs)
	}
	answer(slices.DeleteFunc(waiting, func(j *job) bool { return !j.claim() }), err)
}

func answer(group []*job, err error) {
	for _, j := range group {
		j.err = cmp.Or(err, j.err)
		close(j.done)
	}
}

func (s *Store) failed() bool { return s.invalid != nil || s.writer.Err() != nil }

// runCatchingPanic runs work. If that panics, nothing more is committed from this state:
// the group fails, and the next one starts again from the disk.
func (s *Store) runCatchingPanic(work func(*Store) error) error {
	defer func() {
		if cause := recover(); cause != nil {
			s.invalid = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work(s)
}
