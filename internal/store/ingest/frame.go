package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"evolve/contracts/fault"
	"evolve/internal/files"
)

// MaxRecord is the most bytes that one receipt's text may take.
const MaxRecord = 1 << 20

// mostPiece bounds how much of a long line is framed before a batch can end.
const mostPiece = 16 << 10

// A framer cuts text into records: JSON Lines, pretty-printed objects one after
// another, or an array of objects. It only counts braces. Judging a record is the
// schema's job, and a broken one costs no other.
type framer struct {
	name      string
	raw, text *bufio.Reader
	line      int
	midLine   bool

	open     []byte // the record so far
	openLine int
	depth    int
	quoted   bool
	escaped  bool
	junk     bool // the rest of this line is already refused
	inArray  bool
	ended    bool
}

// ErrEmpty is the refusal of input in which a Source found nothing at all.
func ErrEmpty() *fault.Error { return fault.Refuse("no-receipts", "the input holds no receipt") }

// JSON returns a Source that reads receipts from r, however they are laid out.
// name is for messages. size, if known, saves buffer space on small inputs.
func JSON(name string, r io.Reader, size int) Source {
	if size <= 0 || size > 256<<10 {
		size = 256 << 10
	}
	raw := bufio.NewReaderSize(r, size+1)
	f := &framer{name: name, raw: raw, text: bufio.NewReaderSize(files.NewReader(raw), min(size+1, mostPiece))}
	return f.fill
}

// Bytes is JSON for a few receipts that are at hand. It spares them a stream's
// buffers, which cost more to make than a receipt does to check.
func Bytes(name string, data []byte) (Source, error) {
	data, err := files.Decode(data)
	text := bufio.NewReaderSize(bytes.NewReader(data), len(data)+1)
	f := &framer{name: name, raw: text, text: text}
	return f.fill, err
}

func (f *framer) fill(b *Batch) error {
	for !f.ended {
		piece, err := f.text.ReadSlice('\n')
		partial := errors.Is(err, bufio.ErrBufferFull)
		if f.ended = errors.Is(err, io.EOF); err != nil && !partial && !f.ended {
			return err
		}
		f.take(b, piece, partial)
		if !f.ended {
			if enough, err := f.enough(b); enough || err != nil {
				return err
			}
		}
	}
	if f.depth > 0 {
		f.close(b)
	} else if f.inArray {
		f.refuse(b, f.line, "invalid-json", "the array ends too early: receipts may be missing")
	}
	return io.EOF
}

// enough ends a batch early when the input runs dry, so that a slow producer's
// receipts are stored as they come.
func (f *framer) enough(b *Batch) (bool, error) {
	if b.Enough != nil {
		return b.Enough(b.size + len(f.open))
	}
	return b.Full() || b.Len() > 0 && f.text.Buffered()+f.raw.Buffered() == 0, nil
}

// take reads a line, or part of a long one.
func (f *framer) take(b *Batch, piece []byte, partial bool) {
	start := !f.midLine && len(piece) > 0
	f.midLine = partial
	if start {
		f.line++
		f.quoted, f.escaped, f.junk = false, false, false // no JSON string spans lines
	}
	if start && piece[0] == '{' {
		if f.depth > 0 { // the record before this one never ended
			f.close(b)
		}
		if whole := bytes.TrimRight(piece, " \t\r\n"); !partial && !f.inArray && oneReceipt(whole) {
			b.Add(whole, f.name, f.line)
			return
		}
	}
	for _, c := range piece {
		if f.depth > 0 {
			f.inside(b, c)
		} else if !f.junk {
			f.between(b, c)
		}
	}
}

// oneReceipt reports whether a line that opens an object also closes one, and is
// too small for two receipts: each has three objects. Most lines are so, and need
// no counting byte by byte.
func oneReceipt(line []byte) bool {
	return line[len(line)-1] == '}' && bytes.Count(line, []byte("{")) <= 3
}

func (f *framer) between(b *Batch, c byte) {
	switch {
	case c == '{':
		f.open, f.openLine, f.depth = append(f.open, c), f.line, 1
	case c == '[' && !f.inArray, c == ']' && f.inArray:
		f.inArray = !f.inArray
	case c == 0:
		f.junk = true
		f.refuse(b, f.line, "invalid-json", "is not UTF-8 text, nor UTF-16 with a byte order mark")
	case c != ' ' && c != '\t' && c != '\r' && c != '\n' && c != ',':
		f.junk = true
		f.refuse(b, f.line, "invalid-json", "is not a JSON object")
	}
}

func (f *framer) inside(b *Batch, c byte) {
	if len(f.open) <= MaxRecord {
		f.open = append(f.open, c)
	}
	switch {
	case f.escaped:
		f.escaped = false
	case c == '"':
		f.quoted = !f.quoted
	case f.quoted:
		f.escaped = c == '\\'
	case c == '{':
		f.depth++
	case c == '}':
		f.depth--
		if f.depth == 0 {
			f.close(b)
		}
	}
}

func (f *framer) close(b *Batch) {
	f.depth = 0
	if len(f.open) > MaxRecord {
		f.refuse(b, f.openLine, "input-too-large", "a receipt may take at most 1 MiB")
	} else {
		b.Add(bytes.TrimRight(f.open, " \t\r\n"), f.name, f.openLine)
	}
	f.open = f.open[:0]
}

func (f *framer) refuse(b *Batch, line int, code, message string) {
	b.add(item{file: f.name, line: line, err: fault.Refuse(code, "%s", message).
		WithHint("receipts are JSON objects: one a file, one a line, or in an array; eval results go in with --results")})
}
