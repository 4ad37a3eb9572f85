package stream

import (
	"sync"
)

// Batches parses the values of a long list on several processors. The values are
// used in the order they were added, on the goroutine that adds them.
type Batches[T any] struct {
	// Parse fills one T for each value of a batch. It runs concurrently with itself.
	Parse func(values [][]byte, into []T)
	// Use takes a parsed value. What it points to is valid only during the call.
	Use func(value *T, line int) error

	filling *batch[T]
	waiting []*batch[T]
	spare   []*batch[T]
}

type batch[T any] struct {
	text   []byte
	ends   []int
	lines  []int
	parsed []T
	done   sync.WaitGroup
}

const (
	batchBytes   = 256 << 10
	batchesAhead = 8
)

// Add takes the next value of j. An error may be about an earlier value.
func (b *Batches[T]) Add(j *JSON) error {
	line := j.Line()
	value, err := j.ReadValue()
	if err != nil {
		return err
	}
	if b.filling == nil {
		b.filling = new(batch[T])
		if n := len(b.spare); n > 0 {
			b.filling, b.spare = b.spare[n-1], b.spare[:n-1]
		}
	}
	next := b.filling
	next.text = append(next.text, value...)
	next.ends, next.lines = append(next.ends, len(next.text)), append(next.lines, line)
	switch {
	case len(next.text) > batchBytes*batchesAhead: // giant values go one at a time
		return b.Flush()
	case len(next.text) >= batchBytes || len(next.ends) == 1024:
		return b.start(batchesAhead)
	}
	return nil
}

// Flush uses every value added so far.
func (b *Batches[T]) Flush() error { return b.start(0) }

// start hands over the batch being filled, and uses all but the newest keep.
func (b *Batches[T]) start(keep int) error {
	if next := b.filling; next != nil {
		b.filling, b.waiting = nil, append(b.waiting, next)
		next.done.Go(func() {
			values, from := make([][]byte, len(next.ends)), 0
			for i, end := range next.ends {
				values[i], from = next.text[from:end], end
			}
			next.parsed = append(next.parsed, make([]T, len(values))...)
			b.Parse(values, next.parsed)
		})
	}
	for len(b.waiting) > keep {
		oldest := b.waiting[0]
		b.waiting = b.waiting[1:]
		oldest.done.Wait()
		for i, line := range oldest.lines {
			if err := b.Use(&oldest.parsed[i], line); err != nil {
				return err
			}
		}
		if cap(oldest.text) <= batchBytes*batchesAhead {
			b.spare = append(b.spare, &batch[T]{text: oldest.text[:0], ends: oldest.ends[:0], lines: oldest.lines[:0], parsed: oldest.parsed[:0]})
		}
	}
	return nil
}
