package ledger

import (
	"bytes"
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// tailWindow is how much of the log CheckTail reads, unless the last line is longer.
const tailWindow = 128 << 10

// CheckTail checks the last entries against the head, in constant time; a small
// ledger is checked whole. It turns to a full scan only to name a fault.
func (r *Reader) CheckTail(ctx context.Context) error {
	_, err := r.lastEntry(ctx)
	return err
}

// lastEntry is CheckTail, and also finds the entry at the head.
func (r *Reader) lastEntry(ctx context.Context) (last Ref, err error) {
	note := func(e *Entry) error {
		last = e.Ref
		return nil
	}
	lines, from := r.tail()
	if lines == nil || Each(ctx, bytes.NewReader(lines), from, r.Head(), note) != nil {
		err = r.Each(ctx, note)
	}
	return last, err
}

// tail returns the last whole lines and the point before them, or nil if the log
// is small or cannot be read so.
func (r *Reader) tail() (lines []byte, from Head) {
	end := r.Head().Size
	for size := int64(tailWindow); size < end && size <= 2*MaxLine; size *= 2 {
		window := make([]byte, size)
		if _, err := r.log.ReadAt(window, end-size); err != nil {
			break
		}
		_, lines, _ := bytes.Cut(window, []byte("\n"))
		line, _, whole := bytes.Cut(lines, []byte("\n"))
		if !whole {
			continue
		}
		var first Entry
		if !new(codec).parse(&first, line, end-int64(len(lines))) {
			break
		}
		return lines, first.Before()
	}
	return nil, Head{}
}

// chainedEnd returns the end of the whole entries that chain on from the head.
// A power cut can lose a sector from the middle of a line, and no hash covers the
// last line yet, so here a payload must also parse.
func (r *Reader) chainedEnd(ctx context.Context) (Head, error) {
	before, end := r.Head(), r.Head()
	err := Each(ctx, r.From(end), end, endless, func(e *Entry) error {
		if !jsontext.Value(e.Payload).IsValid() {
			return brokenChain(e.Seq, e.Seq-1, "it is torn")
		}
		before, end = end, e.Head
		return nil
	})
	damage, ok := errors.AsType[*Damage](err)
	switch {
	case !ok:
		return end, err
	case damage.LastGood < end.Seq:
		return before, nil
	}
	return end, nil
}
