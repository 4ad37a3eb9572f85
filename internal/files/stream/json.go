package stream

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

// Lenient are the options for JSON that another tool wrote.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// JSON reads a sequence of JSON values piece by piece, and knows its line.
type JSON struct {
	*jsontext.Decoder
	read     int64
	newlines int
}

// NewJSON returns a reader of the UTF-8 text r.
func NewJSON(r io.Reader) *JSON {
	j := new(JSON)
	j.Decoder = jsontext.NewDecoder(ReaderFunc(func(p []byte) (int, error) {
		if j.read-j.InputOffset() > MaxValue {
			return 0, TooLarge("JSON value")
		}
		n, err := r.Read(p[:min(len(p), 64<<10)])
		j.read += int64(n)
		j.newlines += bytes.Count(p[:n], []byte{'\n'})
		return n, err
	}), Lenient)
	return j
}

// Line returns the line on which the next value starts.
func (j *JSON) Line() int {
	j.PeekKind()
	return j.lineOf(bytes.TrimLeft(j.UnreadBuffer(), ",: \t\r\n"))
}

func (j *JSON) lineOf(unread []byte) int { return 1 + j.newlines - bytes.Count(unread, []byte{'\n'}) }

// Values calls read, which must consume one value, until the input ends.
func (j *JSON) Values(read func() error) error {
	for j.PeekKind() != 0 {
		if err := read(); err != nil {
			return err
		}
	}
	if _, err := j.ReadToken(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// Members calls read for each member of the next value, an object or null.
// read must consume the member's value.
func (j *JSON) Members(read func(name string) error) error {
	return j.inside('{', '}', "an object", func() error {
		name, err := j.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// Elements calls read, which must consume one value, for each element of the
// next value, an array or null.
func (j *JSON) Elements(read func() error) error { return j.inside('[', ']', "a list", read) }

func (j *JSON) inside(opens, closes jsontext.Kind, what string, read func() error) error {
	token, err := j.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != opens {
		return fault.Refuse("invalid-results", "%s is needed here", what).In(fieldPath(j.StackPointer()))
	}
	for j.PeekKind() != closes {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = j.ReadToken()
	return err
}

// Explain turns an error met while reading into a refusal that says where it
// was met. It never quotes the input.
func (j *JSON) Explain(err error, file string) error {
	unread := j.UnreadBuffer()
	if f, ok := errors.AsType[*fault.Error](err); ok {
		if f.File == "" {
			return f.At(file, j.lineOf(unread))
		}
		return f
	}
	if errors.Is(err, io.EOF) {
		return fault.Refuse("invalid-json", "is empty").At(file, 0)
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		unread = unread[min(max(e.ByteOffset-j.InputOffset(), 0), int64(len(unread))):]
		return fault.Refuse("invalid-json", "%s", describe(e, unread)).At(file, j.lineOf(unread))
	}
	if _, ok := errors.AsType[*json.SemanticError](err); ok {
		return Misshapen(err).At(file, j.lineOf(unread))
	}
	return err
}

// Misshapen is the refusal for valid JSON that did not fit what it was decoded into.
func Misshapen(err error) *fault.Error {
	if TooWide(err) {
		return tooWide()
	}
	refusal := fault.Refuse("invalid-results", "holds another kind of value than the format has here")
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		refusal.Field = fieldPath(e.JSONPointer)
	}
	return refusal
}

// TooDeepMessage states the decoder's limit of nesting.
const TooDeepMessage = "the JSON is nested deeper than the limit of 10,000 levels"

// TooDeep reports whether err is about that limit. The decoder has no sentinel for it.
func TooDeep(err error) bool {
	e, ok := errors.AsType[*jsontext.SyntacticError](err)
	return ok && strings.Contains(e.Err.Error(), "max depth")
}

func describe(e *jsontext.SyntacticError, rest []byte) string {
	switch {
	case errors.Is(e, io.ErrUnexpectedEOF):
		return "the JSON is cut off; if the tool is still writing it, wait for it to finish"
	case TooDeep(e):
		return TooDeepMessage
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Inf")):
		return "not valid JSON: write null in place of NaN or Infinity"
	case bytes.HasPrefix(rest, []byte("/")):
		return "not valid JSON: remove the comment"
	case bytes.HasPrefix(rest, []byte("`")):
		return "not valid JSON: remove the Markdown code fence"
	case bytes.HasPrefix(rest, []byte(",")), bytes.HasPrefix(rest, []byte("}")), bytes.HasPrefix(rest, []byte("]")):
		return "not valid JSON: look for a trailing comma or a stray bracket"
	}
	return "not valid JSON"
}

func fieldPath(p jsontext.Pointer) string {
	var field strings.Builder
	for token := range p.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			field.WriteString("[" + token + "]")
		} else {
			field.WriteString("." + token[:min(len(token), 32)])
		}
	}
	return strings.TrimPrefix(field.String(), ".")
}

// Text is a JSON string, number or boolean as text. Any other value reads as
// "", so a field that changes shape between a tool's versions breaks nothing.
type Text string

// UnmarshalJSONFrom reads any JSON value.
func (t *Text) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*t = ""
	if kind := d.PeekKind(); kind == '{' || kind == '[' || kind == 'n' {
		return d.SkipValue()
	}
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	*t = Text(token.String())
	if token.Kind() == '0' {
		*t = Text(strings.TrimSuffix(string(*t), ".0")) // 12.0 is 12
	}
	return nil
}

// Present is true for any JSON value but null and false.
type Present bool

// UnmarshalJSONFrom reads any JSON value.
func (p *Present) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*p = d.PeekKind() != 'n' && d.PeekKind() != 'f'
	return d.SkipValue()
}
