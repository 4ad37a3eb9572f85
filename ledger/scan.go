package ledger

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"evolve/internal/pipeline"
)

const chunkSize = 1 << 20

// A chunk is whole lines, parsed together on one processor.
type chunk[T any] struct {
	text     []byte
	offset   int64
	entries  []Entry
	garbled  bool // the line after entries does not parse
	subtrees forest
	prepared T
}

// Scan reads the entries between two points of a ledger from r, which starts at
// from, and checks that they chain from the one to the other.
//
// prepare, which may be nil, does the work that needs no order: it runs on
// several batches at once, and may reuse the T it is given. visit then gets
// each entry in order, with its index in the batch. Neither may keep an entry's
// bytes. An entry is visited before its successor vouches for it, so nothing is
// verified until Scan returns nil.
func Scan[T any](ctx context.Context, r io.Reader, from, to Head, prepare func([]Entry, *T), visit func(e *Entry, prepared *T, i int) error) error {
	return ScanTree(ctx, r, from, to, nil, prepare, visit)
}

// ScanTree is Scan, and also adds the entries to tree, which has those before
// from, or is nil.
func ScanTree[T any](ctx context.Context, r io.Reader, from, to Head, tree *Tree, prepare func([]Entry, *T), visit func(e *Entry, prepared *T, i int) error) error {
	pool := sync.Pool{New: func() any { return new(chunk[T]) }}
	lines := lineReader{r: io.LimitReader(r, to.Size-from.Size), offset: from.Size, size: min(chunkSize, max(1, to.Size-from.Size))}
	at := from
	err := pipeline.Ordered(ctx, func() (c *chunk[T], err error) {
		c = pool.Get().(*chunk[T])
		c.text, c.offset, err = lines.next(c.text)
		return c, err
	}, func(c *chunk[T]) {
		c.parse()
		if tree == nil {
			hashLines(c.entries)
		} else {
			c.subtrees = tree.hash(c.subtrees[:0], c.entries)
		}
		if prepare != nil {
			prepare(c.entries, &c.prepared)
		}
	}, func(c *chunk[T]) error {
		defer pool.Put(c)
		for i := range c.entries {
			e := &c.entries[i]
			if err := follows(e, at); err != nil {
				return err
			}
			if err := visit(e, &c.prepared, i); err != nil {
				return err
			}
			at = e.Head
		}
		if c.garbled {
			return brokenChain(at.Seq+1, at.Seq, "it is not a whole, well-formed entry")
		}
		if tree != nil {
			tree.add(c.subtrees)
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case to == endless:
		return brokenChain(at.Seq+1, at.Seq, "the log ends before it, and no head file says whether it should")
	case at.Seq < to.Seq:
		return brokenChain(at.Seq+1, at.Seq, "it is missing: the head says that there are %d entries", to.Seq)
	case at != to:
		return brokenChain(at.Seq, at.Seq-1, "it hashes to %s, but the head says entry %d hashes to %s", at.Hash.Short(), to.Seq, to.Hash.Short())
	}
	return nil
}

// Each is Scan with nothing to prepare.
func Each(ctx context.Context, r io.Reader, from, to Head, visit func(*Entry) error) error {
	return Scan(ctx, r, from, to, nil, func(e *Entry, _ *struct{}, _ int) error { return visit(e) })
}

func follows(e *Entry, at Head) error {
	switch {
	case e.Seq != at.Seq+1:
		return brokenChain(at.Seq+1, at.Seq, "the line in its place is numbered %d", e.Seq)
	case e.Prev != at.Hash:
		return brokenChain(e.Seq, at.Seq-1, "prev is %s, but the entry before hashes to %s", e.Prev.Short(), at.Hash.Short())
	case e.Seq == 1:
		_, err := Identity(e)
		return err
	case e.Kind == Genesis:
		return brokenChain(e.Seq, at.Seq, "a ledger has only one first entry")
	}
	return nil
}

func (c *chunk[T]) parse() {
	var codec codec
	c.entries, c.garbled = c.entries[:0], false
	for rest := c.text; len(rest) > 0 && !c.garbled; {
		line, after, whole := bytes.Cut(rest, []byte("\n"))
		c.entries = append(c.entries, Entry{})
		last := len(c.entries) - 1
		if !whole || len(line) > MaxLine || !codec.parse(&c.entries[last], line, c.offset+int64(len(c.text)-len(rest))) {
			c.entries, c.garbled = c.entries[:last], true
		}
		rest = after
	}
}

// A lineReader cuts a stream into runs of whole lines. Only the last run, or one
// longer than MaxLine, can end without a newline.
type lineReader struct {
	r      io.Reader
	offset int64
	size   int64
	carry  []byte
}

func (l *lineReader) next(buf []byte) (text []byte, offset int64, err error) {
	text, end := append(buf[:0], l.carry...), 0
	for end == 0 {
		have := len(text)
		want := max(min(have, MaxLine+1-have), int(l.size))
		if cap(text) < have+want {
			text = append(make([]byte, 0, have+want+4096), text...)
		}
		n, err := fill(l.r, text[have:have+want])
		if text = text[:have+n]; err != nil && (!errors.Is(err, io.EOF) || len(text) == 0) {
			return nil, 0, err
		}
		if i := bytes.LastIndexByte(text[have:], '\n'); i >= 0 {
			end = have + i + 1
		} else if err != nil || len(text) > MaxLine {
			end = len(text)
		}
	}
	l.carry = append(l.carry[:0], text[end:]...)
	offset, l.offset = l.offset, l.offset+int64(end)
	return text[:end], offset, nil
}

// fill is io.ReadFull, except that it returns r's own error unchanged: a
// decompressor's io.ErrUnexpectedEOF must not pass for the end.
func fill(r io.Reader, buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var more int
		more, err = r.Read(buf[n:])
		n += more
	}
	return n, err
}
