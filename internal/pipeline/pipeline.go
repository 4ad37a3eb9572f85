// Package pipeline spreads batches over the processors and keeps their order.
package pipeline

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
)

// A job is a batch that is being worked on.
type job[T any] struct {
	batch T
	done  chan struct{}
}

func start[T any](batch T, work func(T)) job[T] {
	j := job[T]{batch, make(chan struct{})}
	go func() {
		work(batch)
		close(j.done)
	}()
	return j
}

func (j job[T]) wait() T {
	<-j.done
	return j.batch
}

// ahead is how many batches may be started and not yet consumed. With one to
// spare and not two, a processor idles while the oldest is finished.
func ahead() int { return runtime.GOMAXPROCS(0) + 2 }

// A Queue runs Work on several batches at once, and hands them to Consume in the
// order they were added, on the goroutine that adds them.
type Queue[T any] struct {
	Work    func(T)
	Consume func(T) error

	waiting []job[T]
}

// Add starts on a batch. An error is from consuming an earlier one.
func (q *Queue[T]) Add(batch T) error {
	q.waiting = append(q.waiting, start(batch, q.Work))
	return q.consumeUntil(ahead())
}

// Flush consumes every batch added so far.
func (q *Queue[T]) Flush() error { return q.consumeUntil(0) }

func (q *Queue[T]) consumeUntil(left int) error {
	for len(q.waiting) > left {
		oldest := q.waiting[0].wait()
		q.waiting = slices.Delete(q.waiting, 0, 1)
		if err := q.Consume(oldest); err != nil {
			return err
		}
	}
	return nil
}

// Ordered is a Queue for input that may block: it calls next on a goroutine of its
// own until that returns io.EOF, so no finished batch waits for more input. Any
// other error from next is returned after the batches before it are consumed.
//
// Ordered does not wait for a call of next that is blocked.
func Ordered[T any](ctx context.Context, next func() (T, error), work func(T), consume func(T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	jobs := make(chan job[T], ahead())
	var end error // set before jobs is closed
	go func() {
		for ctx.Err() == nil {
			batch, err := next()
			if err != nil {
				end = err
				close(jobs)
				return
			}
			select {
			case jobs <- start(batch, work):
			case <-ctx.Done():
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case j, more := <-jobs:
			if !more && errors.Is(end, io.EOF) {
				return nil
			} else if !more {
				return end
			}
			if err := consume(j.wait()); err != nil {
				return err
			}
		}
	}
}
