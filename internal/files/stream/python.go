package stream

import (
	"bytes"
	"io"

	"golang.org/x/text/transform"
)

// FromPython returns r with null in place of the bare NaN, Infinity and
// -Infinity that Python writes into JSON. Strings are left alone.
func FromPython(r io.Reader) io.Reader { return transform.NewReader(r, new(nonFinite)) }

type nonFinite struct{ inString, escaped bool }

func (t *nonFinite) Reset() { *t = nonFinite{} }

func (t *nonFinite) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(dst)-written < len("null") {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		switch {
		case t.escaped:
			t.escaped = false
		case c == '"':
			t.inString = !t.inString
		case t.inString && c == '\\':
			t.escaped = true
		case t.inString:
			n := copy(dst[written:], src[read:read+plainRun(src[read:])])
			written, read = written+n, read+n
			continue
		case c == 'N' || c == 'I' || c == '-':
			if !atEOF && len(src)-read < len("-Infinity") {
				return written, read, transform.ErrShortSrc
			}
			if n := nonFiniteWord(src[read:]); n > 0 {
				written, read = written+copy(dst[written:], "null"), read+n
				continue
			}
		}
		dst[written] = c
		written, read = written+1, read+1
	}
	return written, read, nil
}

// plainRun returns how much of the inside of a string has no quote or escape.
func plainRun(text []byte) int {
	text = text[:min(len(text), 256)] // or text full of escapes is searched again for each
	for _, stop := range []byte(`"\`) {
		if i := bytes.IndexByte(text, stop); i >= 0 {
			text = text[:i]
		}
	}
	return len(text)
}

func nonFiniteWord(text []byte) int {
	for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(text, []byte(word)) {
			return len(word)
		}
	}
	return 0
}
