// Package ledger is an append-only, hash-chained log of JSON lines in a folder.
// It knows nothing of what the entries mean.
//
// ledger.jsonl holds one entry a line, each with the SHA-256 of the line before.
// The head file holds the length and hash of what has been acknowledged.
// [Open] reads a ledger, [OpenWriter] appends to one under its [Lock], and
// [Scan] checks the chain. The lines are also the leaves of a [Tree], whose root
// a [Checkpoint] signs. docs/formats.md gives the bytes.
package ledger

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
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
