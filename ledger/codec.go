package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/oklog/ulid/v2"
)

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

// parse fills e, but for its Hash, from the line at offset. It finds values that spell
// exactly that line, so no second spelling can pass. The payload is the caller's to check.
func (c *codec) parse(e *Entry, line []byte, offset int64) bool {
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
