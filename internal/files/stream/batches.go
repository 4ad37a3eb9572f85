package stream

import "evolve/internal/pipeline"

// Batches parses the values of a long list on several processors. The values are
// used in the order they were added, on the goroutine that adds them.
type Batches[T any] struct {
	// Parse fills one T for each value of a batch. It runs concurrently with itself.
	Parse func(values [][]byte, into []T)
	// Use takes a parsed value. What it points to is valid only during the call.
	Use func(value *T, line int) error

	filling *batch[T]
	queue   pipeline.Queue[*batch[T]]
	spare   []*batch[T]
}

type batch[T any] struct {
	text   []byte
	ends   []int
	lines  []int
	parsed []T
}

const (
	batchBytes = 256 << 10
	giantBytes = 2 << 20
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
	case len(next.text) > giantBytes: // giant values go one at a time
		return b.Flush()
	case len(next.text) >= batchBytes || len(next.ends) == 1024:
		return b.start()
	}
	return nil
}

// Flush uses every value added so far.
func (b *Batches[T]) Flush() error {
	if err := b.start(); err != nil {
		return err
	}
	return b.queue.Flush()
}

// start hands over the batch being filled.
func (b *Batches[T]) start() error {
	full := b.filling
	if full == nil {
		return nil
	}
	b.filling = nil
	b.queue.Work, b.queue.Consume = b.parse, b.use
	return b.queue.Add(full)
}

func (b *Batches[T]) parse(full *batch[T]) {
	values, from := make([][]byte, len(full.ends)), 0
	for i, end := range full.ends {
		values[i], from = full.text[from:end], end
	}
	full.parsed = append(full.parsed, make([]T, len(values))...)
	b.Parse(values, full.parsed)
}

func (b *Batches[T]) use(done *batch[T]) error {
	for i, line := range done.lines {
		if err := b.Use(&done.parsed[i], line); err != nil {
			return err
		}
	}
	if cap(done.text) <= giantBytes {
		b.spare = append(b.spare, &batch[T]{text: done.text[:0], ends: done.ends[:0], lines: done.lines[:0], parsed: done.parsed[:0]})
	}
	return nil
}
