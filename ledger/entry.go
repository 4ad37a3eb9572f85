// Package ledger is an append-only, hash-chained log of JSON lines in a folder.
// It knows nothing of what the entries mean.
//
// ledger.jsonl holds one entry a line, each with the SHA-256 of the line before.
// The head file holds the length and hash of what has been acknowledged.
// [Open] reads a ledger, [OpenWriter] appends to one under its [Lock], and
// [Scan] checks the chain. The lines are also the leaves of a [Tree], whose root
// a [Checkpoint] signs. docs/ledger-format.md gives the bytes.
package ledger

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"time"

	"github.com/oklog/ulid/v2"
)

// MaxLine is the most bytes that one entry may take.
const MaxLine = 64 << 20

// A Hash is the SHA-256 of a line, without its newline.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Short returns enough of h to tell it from its neighbours.
func (h Hash) Short() string { return hex.EncodeToString(h[:6]) }

// MarshalText writes h in hex.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads lower-case hex, the one spelling of a Hash.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) == 2*len(h) {
		var all byte
		for i := range h {
			high, low := hexValue[text[2*i]], hexValue[text[2*i+1]]
			h[i], all = high<<4|low, all|high|low
		}
		if all < 16 {
			return nil
		}
	}
	return errors.New("a hash is 64 lower-case hex digits")
}

var hexValue = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(bytes.IndexByte([]byte("0123456789abcdef"), byte(c)))
	}
	return table
}()

// A Head is a point in the ledger: how many entries and bytes lie before it, and
// the hash of the last of them. The zero Head is the beginning.
type Head struct {
	Seq  int64 `json:"seq"`
	Size int64 `json:"size"`
	Hash Hash  `json:"hash"`
}

// A Ref finds one entry again, and proves it unchanged.
type Ref struct {
	Head         // the point just after the entry
	Offset int64 `json:"offset"`
}

// An Entry is one line. Entries are numbered from 1, like lines.
type Entry struct {
	Ref
	ID      ulid.ULID
	Kind    string
	Run     string // empty for entries outside any run
	Rules   int    // the version of the rules that admitted it
	Prev    Hash
	Payload []byte // a canonical JSON object
	Line    []byte // the whole line, without its newline
}

// Time returns when the entry was written, by the writer's clock.
func (e *Entry) Time() time.Time { return e.ID.Timestamp().UTC() }

// Before returns the point just before the entry.
func (e *Entry) Before() Head { return Head{e.Seq - 1, e.Offset, e.Prev} }

// Write writes the entry's line, with its newline.
func (e *Entry) Write(w *bufio.Writer) error {
	_, _ = w.Write(e.Line) // WriteByte reports a failure
	return w.WriteByte('\n')
}

// A codec writes and reads lines. A line has one spelling, that of RFC 8785:
//
//	{"id":"…","kind":"…","payload":{…},"prev":"…","rules":1,"run":"…","seq":2,"time":"…"}
//
// Neighbouring entries share most of these values, so it remembers the last.
type codec struct {
	kind, run string
	seq       int64
	rules     int
	millis    uint64
	timeText  []byte
}

const timeLayout = "2006-01-02T15:04:05.000Z"

func (c *codec) appendFront(dst []byte, e *Entry) []byte {
	dst = append(dst, `{"id":"`...)
	dst = append(dst, make([]byte, ulid.EncodedSize)...)
	_ = e.ID.MarshalTextTo(dst[len(dst)-ulid.EncodedSize:]) // the size is right
	dst = append(append(dst, `","kind":"`...), e.Kind...)
	return append(dst, `","payload":`...)
}

const (
	prevKey = `,"prev":"`
	prevLen = len(prevKey) + 2*sha256.Size
)

// appendBack writes what follows the prev hash.
func (c *codec) appendBack(dst []byte, e *Entry) []byte {
	if millis := e.ID.Time(); millis != c.millis || c.timeText == nil {
		c.millis, c.timeText = millis, e.Time().AppendFormat(c.timeText[:0], timeLayout)
	}
	dst = strconv.AppendInt(append(dst, `","rules":`...), int64(e.Rules), 10)
	dst = append(append(dst, `,"run":"`...), e.Run...)
	dst = strconv.AppendInt(append(dst, `","seq":`...), e.Seq, 10)
	return append(append(append(dst, `,"time":"`...), c.timeText...), `"}`...)
}

func (c *codec) appendLine(dst []byte, e *Entry) []byte {
	dst = append(c.appendFront(dst, e), e.Payload...)
	dst = hex.AppendEncode(append(dst, prevKey...), e.Prev[:])
	return c.appendBack(dst, e)
}

const (
	idAt   = len(`{"id":"`)
	kindAt = idAt + ulid.EncodedSize + len(`","kind":"`)
)

// parse fills e from the line at offset. It finds values that spell exactly that
// line, so no second spelling can pass. The payload is the caller's to check.
func (c *codec) parse(e *Entry, line []byte, offset int64) bool {
	if !c.parseUnhashed(e, line, offset) {
		return false
	}
	e.Hash = sha256.Sum256(line)
	return true
}

// parseUnhashed is parse, but leaves e.Hash to the caller.
func (c *codec) parseUnhashed(e *Entry, line []byte, offset int64) bool {
	if len(line) < kindAt+prevLen || e.ID.UnmarshalText(line[idAt:idAt+ulid.EncodedSize]) != nil {
		return false
	}
	// Nearly every entry is the next one, and otherwise like the last.
	c.seq++
	found := c.spells(e, line) || c.pick(line) && c.spells(e, line)
	if found {
		e.Line, e.Offset, e.Size = line, offset, offset+int64(len(line))+1
	}
	return found
}

// pick takes the values from where a sound line has them.
func (c *codec) pick(line []byte) bool {
	kind, _, _ := bytes.Cut(line[kindAt:], []byte(`"`))
	rest, _ := cutLast(line, ',') // the time
	rest, seq := cutLast(rest, ',')
	rest, run := cutLast(rest, ',')
	_, rules := cutLast(rest, ',')
	c.seq, c.rules = number(seq), int(number(rules))
	return remember(&c.kind, kind) && remember(&c.run, bytes.TrimSuffix(bytes.TrimPrefix(run, []byte(`"run":"`)), []byte(`"`)))
}

// spells gives e the remembered values, and reports whether they make the line.
func (c *codec) spells(e *Entry, line []byte) bool {
	e.Kind, e.Run, e.Seq, e.Rules = c.kind, c.run, c.seq, c.rules
	var space [384]byte
	front := c.appendFront(space[:0], e)
	back := c.appendBack(front[len(front):], e)
	start, end := len(front), len(line)-len(back)-prevLen
	if e.Kind == "" || end < start+2 || !bytes.HasPrefix(line, front) || !bytes.HasSuffix(line, back) {
		return false
	}
	e.Payload = line[start:end]
	return line[start] == '{' && line[end-1] == '}' && string(line[end:end+len(prevKey)]) == prevKey &&
		e.Prev.UnmarshalText(line[end+len(prevKey):end+prevLen]) == nil
}

func cutLast(text []byte, sep byte) (before, after []byte) {
	i := bytes.LastIndexByte(text, sep)
	return text[:max(i, 0)], text[i+1:]
}

// number reads the digits at the end of `"key":123`.
func number(member []byte) (n int64) {
	_, digits := cutLast(member, ':')
	for _, d := range digits[:min(len(digits), 18)] {
		n = n*10 + int64((d-'0')%10)
	}
	return n
}

// remember sets *last to name, if it is one.
func remember(last *string, name []byte) bool {
	if *last != string(name) {
		if !validName(string(name)) {
			return false
		}
		*last = string(name)
	}
	return true
}

// validName reports whether name can be a kind or a run, which need no escaping.
func validName(name string) bool {
	for _, c := range []byte(name) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return len(name) <= 100
}
