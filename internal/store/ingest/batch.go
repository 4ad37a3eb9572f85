package ingest

import (
	"io"
	"iter"

	"evolve/internal/state"
)

// A Source adds receipts to a batch until it is full. With its last ones, or
// after them, it returns io.EOF.
type Source func(*Batch) error

// A Batch is receipts that are checked together and share a commit.
type Batch struct {
	// Enough, if set, decides in place of Full where a batch of JSON ends. It is
	// asked after each line, and told about how much memory the input has taken.
	Enough func(held int) (bool, error)

	text      []byte
	canonical []byte
	items     []item
	size      int // about how much memory the items take
}

type item struct {
	start, end int // in text
	file       string
	line       int
	receipt    state.Receipt
	fresh      bool
	err        error
}

// Add copies in one receipt's JSON, and where it came from.
func (b *Batch) Add(text []byte, file string, line int) {
	b.add(item{start: len(b.text), end: len(b.text) + len(text), file: file, line: line})
	b.text = append(b.text, text...)
}

// add counts a text that is too short for a receipt as the refusal that it will be.
func (b *Batch) add(it item) {
	const shortestReceipt, refusalSize = 256, 2 << 10
	size := it.end - it.start
	if size < shortestReceipt {
		size = refusalSize
	}
	b.items, b.size = append(b.items, it), b.size+size
}

// Len returns the number of receipts in b.
func (b *Batch) Len() int { return len(b.items) }

// Reset empties b, keeping its memory.
func (b *Batch) Reset() {
	b.text, b.canonical, b.items, b.size = b.text[:0], b.canonical[:0], b.items[:0], 0
}

// Full reports whether b is large enough to make its fsync cheap.
func (b *Batch) Full() bool { return b.size >= 4<<20 }

// A Text is one receipt's JSON, and where it came from.
type Text struct {
	JSON []byte
	File string
	Line int
}

// Texts returns a Source of receipts that the program has made itself.
func Texts(all iter.Seq2[Text, error]) Source {
	next, stop := iter.Pull2(all)
	return func(b *Batch) error {
		for !b.Full() {
			text, err, ok := next()
			if !ok {
				return io.EOF
			} else if err != nil {
				stop()
				return err
			}
			b.Add(text.JSON, text.File, text.Line)
		}
		return nil
	}
}
