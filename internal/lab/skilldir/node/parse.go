package node

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// MaxValues bounds a document, with its aliases expanded, so that a tree is
// small and walking it always ends soon.
const MaxValues = 200_000

// bytesPerValue is how much of a long string counts as one more value, since
// an alias lets one string be read many times.
const bytesPerValue = 64

func tooLarge(line int) *SyntaxError {
	return &SyntaxError{Line: line, Reason: fmt.Sprintf("it holds more than %d values", MaxValues), TooLarge: true}
}

// YAML parses text, which starts on line firstLine of its file. An empty
// document gives the absent Value.
func YAML(text string, firstLine int) (Value, *SyntaxError) {
	if len(text) > MaxValues && separators(text) > MaxValues {
		return Value{}, tooLarge(firstLine)
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return Value{}, yamlError(err, firstLine)
	}
	if len(doc.Content) == 0 {
		return Value{}, nil
	}
	if expandedSize(&doc, map[*yaml.Node]int{}) > MaxValues {
		return Value{}, tooLarge(firstLine)
	}
	return Value{doc.Content[0], firstLine - 1}, nil
}

// separators estimates the values in YAML before the library builds them all.
func separators(text string) (n int) {
	for _, separator := range []string{",", ":", "[", "{", "? ", "- ", "-\n", "-\r", "?\n", "?\r"} {
		n += strings.Count(text, separator)
	}
	return n
}

// yamlError recovers the line, which the library gives only in its message.
func yamlError(err error, firstLine int) *SyntaxError {
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	where, rest, _ := strings.Cut(reason, ": ")
	if line, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
		return &SyntaxError{Line: firstLine + line - 1, Reason: rest}
	}
	return &SyntaxError{Line: firstLine, Reason: reason}
}

// expandedSize counts values without expanding anything: each anchor is
// measured once. An anchor that contains itself is too large by definition.
func expandedSize(n *yaml.Node, anchors map[*yaml.Node]int) int {
	if n.Kind == yaml.AliasNode {
		if size, measured := anchors[n.Alias]; measured {
			return size
		}
		return MaxValues + 1
	}
	size := 1 + len(n.Value)/bytesPerValue
	for _, c := range n.Content {
		size = min(size+expandedSize(c, anchors), MaxValues+1)
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size
}

// JSON parses text, which must hold exactly one value.
func JSON(text string) (Value, *SyntaxError) {
	r := jsonReader{text: text, line: 1, dec: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
	n, err := r.value()
	if err == nil {
		if _, err = r.dec.ReadToken(); errors.Is(err, io.EOF) {
			return Value{n: n}, nil
		}
		return Value{}, &SyntaxError{Line: r.lineAt(r.dec.InputOffset()), Reason: "more text follows the first value"}
	}
	if r.values > MaxValues {
		return Value{}, tooLarge(r.line)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return Value{}, &SyntaxError{Line: r.lineAt(syntax.ByteOffset), Reason: syntax.Err.Error()}
	}
	return Value{}, &SyntaxError{Line: r.line, Reason: "the file holds no value"}
}

type jsonReader struct {
	dec    *jsontext.Decoder
	text   string
	offset int64 // up to which lines are counted
	line   int
	values int
}

func (r *jsonReader) lineAt(offset int64) int {
	if offset > r.offset {
		r.line += strings.Count(r.text[r.offset:offset], "\n")
		r.offset = offset
	}
	return r.line
}

func (r *jsonReader) value() (*yaml.Node, error) {
	r.values++
	if r.values > MaxValues {
		return nil, tooLarge(r.line)
	}
	token, err := r.dec.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: token.String(), Line: r.lineAt(r.dec.InputOffset())}
	switch token.Kind() {
	case '{':
		n.Kind = yaml.MappingNode
		return n, r.children(n, '}')
	case '[':
		n.Kind = yaml.SequenceNode
		return n, r.children(n, ']')
	case '"':
		n.Style = yaml.DoubleQuotedStyle
	}
	return n, nil
}

func (r *jsonReader) children(parent *yaml.Node, end jsontext.Kind) error {
	for r.dec.PeekKind() != end {
		n, err := r.value()
		if err != nil {
			return err
		}
		parent.Content = append(parent.Content, n)
	}
	_, err := r.dec.ReadToken()
	return err
}
