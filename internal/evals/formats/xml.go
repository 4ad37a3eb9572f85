package formats

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"evolve/contracts/fault"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
)

// An xmlReader is told of each element of a document.
type xmlReader interface {
	enter(tag xml.StartElement, line int) error
	text(text []byte)
	leave() error
}

func (s *sheet) elements(text io.Reader, r xmlReader) error {
	var tokenBytes int
	var readErr error
	var tag tagWidth
	clean := transform.NewReader(text, withoutControls{})
	d := xml.NewDecoder(stream.ReaderFunc(func(p []byte) (n int, _ error) {
		n, readErr = clean.Read(p)
		tokenBytes += n
		tag.scan(p[:n])
		switch {
		case tokenBytes > stream.MaxValue:
			readErr = stream.TooLarge("tag or text").At(s.Path, 0)
		case tag.attributes > maxAttributes:
			readErr = fault.Refuse("input-too-large", "one tag has more than the limit of %d attributes", maxAttributes).At(s.Path, 0)
		}
		return n, readErr
	}))
	d.CharsetReader, d.Entity = xmlCharset, xml.HTMLEntity
	for ; ; tokenBytes = 0 {
		line, _ := d.InputPos()
		token, err := d.Token()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && errors.Is(err, readErr):
			return err
		case err != nil:
			line, _ = d.InputPos()
			return s.Refuse(line, "%s", describeXML(err))
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.enter(token, line)
		case xml.CharData:
			r.text(token)
		case xml.EndElement:
			err = r.leave()
		}
		if err != nil {
			return err
		}
	}
}

// describeXML stands in for the decoder's messages, which quote the input.
func describeXML(err error) string {
	switch bad, ok := errors.AsType[*xml.SyntaxError](err); {
	case ok && bad.Msg == "unexpected EOF":
		return "the XML is cut off; if the tests are still running, wait for them to finish"
	case errors.Is(err, errCharset):
		return errCharset.Error()
	}
	return "not well-formed XML 1.0 in the encoding that it declares"
}

var errCharset = errors.New("it declares an encoding that is not known; save it as UTF-8")

func xmlCharset(label string, r io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, errCharset
	}
	if name, _ := htmlindex.Name(encoding); strings.HasPrefix(name, "utf-") { // converted when the file was opened
		return r, nil
	}
	return encoding.NewDecoder().Reader(r), nil
}

const maxAttributes = 10_000

// A tagWidth counts the attributes of the last tag, before the decoder makes a list of them.
type tagWidth struct {
	attributes int
	inside     bool
	quote      byte // that opened the value that it is in
	last       byte
}

func (t *tagWidth) scan(text []byte) {
	for _, c := range text {
		switch {
		case c == '<':
			*t = tagWidth{inside: true}
		case !t.inside, c == ' ', c == '\t', c == '\n', c == '\r':
			continue
		case t.quote != 0:
			if c == t.quote {
				t.quote = 0
			}
		case c == '>', c == '!' && t.last == '<':
			t.inside = false
		case (c == '"' || c == '\'') && t.last == '=':
			t.quote = c
			t.attributes++
		}
		t.last = c
	}
}

// withoutControls drops the control characters that test runners copy from
// terminal output, raw or as &#27;. XML forbids both.
type withoutControls struct{ transform.NopResetter }

var controlReference = lazy.Regexp(`^&#(0*([0-8]|1[124-9]|2\d|3[01])|[xX]0*([0-8bBcCeEfF]|1[[:xdigit:]]));`)

func (withoutControls) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	const longest = len("&#x00001b;")
	for ; read < len(src); read++ {
		c := src[read]
		if c == '&' && !atEOF && len(src)-read < longest {
			return written, read, transform.ErrShortSrc
		}
		if c == '&' && bytes.HasPrefix(src[read:], []byte("&#")) {
			if n := len(controlReference().Find(src[read:min(len(src), read+longest)])); n > 0 {
				read += n - 1
				continue
			}
		}
		if c >= ' ' || c == '\t' || c == '\n' || c == '\r' {
			if written == len(dst) {
				return written, read, transform.ErrShortDst
			}
			dst[written], written = c, written+1
		}
	}
	return written, read, nil
}
