package formats

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"

	"evolve/internal/files/stream"
)

// elements calls enter and leave for each element of an XML document.
func (s *sheet) elements(text io.Reader, enter func(tag xml.StartElement, line int) error, leave func() error) error {
	var tokenBytes int
	var readErr error
	clean := transform.NewReader(text, withoutControls{})
	d := xml.NewDecoder(stream.ReaderFunc(func(p []byte) (n int, _ error) {
		n, readErr = clean.Read(p)
		if tokenBytes += n; tokenBytes > stream.MaxValue {
			readErr = stream.TooLarge("tag or text").At(s.Path, 0)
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
			err = enter(token, line)
		case xml.EndElement:
			err = leave()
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

var errCharset = errors.New("its encoding is not UTF-8, UTF-16 or Latin-1; save it as UTF-8")

func xmlCharset(label string, r io.Reader) (io.Reader, error) {
	switch strings.ToLower(label) {
	case "utf8", "utf-16", "utf-16le", "utf-16be", "unicode": // converted when the file was opened
		return r, nil
	case "iso-8859-1", "iso8859-1", "latin1", "windows-1252", "cp1252", "us-ascii", "ascii":
		return charmap.Windows1252.NewDecoder().Reader(r), nil
	}
	return nil, errCharset
}

// withoutControls drops the control characters that test runners copy from
// terminal output, raw or as &#27;. XML forbids both.
type withoutControls struct{ transform.NopResetter }

var controlReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^&#(0*([0-8]|1[124-9]|2\d|3[01])|[xX]0*([0-8bBcCeEfF]|1[[:xdigit:]]));`)
})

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
