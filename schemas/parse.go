package schemas

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

// MaxDepth is how deeply a record may nest.
const MaxDepth = 64

// Limits bound how much JSON is parsed. Size in bytes does not: `{"a":0}` takes
// forty times its text in memory.
type Limits struct {
	Values  int // of any type, at any depth
	Objects int
	Keys    int // in one object
}

// Parse is [Limits.Parse] with limits that are above the largest valid record.
func Parse(text []byte) (any, error) {
	return Limits{Values: 5_000_000, Objects: 500_000, Keys: 250_000}.Parse(text)
}

// Parse reads one JSON value strictly: valid UTF-8, no duplicate keys, within the
// limits, and nothing after it. The error is a *fault.Error with a line.
func (l Limits) Parse(text []byte) (any, error) {
	if err := l.Check(text); err != nil {
		return nil, err
	}
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, Unreadable(text, err)
	}
	return value, nil
}

// Check refuses text at the first place where it is past a limit or MaxDepth. It
// builds nothing, and leaves bad syntax for the parser to refuse.
func (l Limits) Check(text []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	tooMany := func(limit int, what string) error {
		return fault.Refuse("input-too-large", "has more than the limit of %d %s", limit, what).At("", lineAt(text, dec.InputOffset()))
	}
	for values, objects := 0, 0; values == 0 || dec.StackDepth() > 0; {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		inside, tokens := dec.StackIndex(dec.StackDepth())
		kind := token.Kind()
		isKey := inside == '{' && tokens%2 == 1
		if kind == '{' {
			objects++
		}
		if !isKey && kind != '}' && kind != ']' {
			values++
		}
		switch {
		case dec.StackDepth() > MaxDepth:
			return fault.Refuse("invalid-json", "nested more than %d deep", MaxDepth).At("", lineAt(text, dec.InputOffset()))
		case values > l.Values:
			return tooMany(l.Values, "JSON values")
		case objects > l.Objects:
			return tooMany(l.Objects, "JSON objects")
		case isKey && tokens/2 >= int64(l.Keys):
			return tooMany(l.Keys, "keys in one object")
		}
	}
	return nil //nolint:nilerr // bad syntax is for the parser to refuse
}

// Unreadable words an error of the JSON library, whose own text may quote the input.
func Unreadable(text []byte, err error) *fault.Error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		f := fault.Refuse("invalid-json", "is not valid JSON").At("", lineAt(text, syntax.ByteOffset))
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			f.Code, f.Message, f.Field = "duplicate-key", "appears twice", FieldName(slices.Collect(syntax.JSONPointer.Tokens()))
		case len(bytes.TrimSpace(text)) == 0:
			f.Message = "is empty, and JSON is needed"
		case errors.Is(err, io.ErrUnexpectedEOF):
			f.Message = "the JSON ends too early"
		case bytes.IndexByte(text, 0) >= 0 || strings.Contains(syntax.Err.Error(), "UTF-8"):
			f.Message, f.Hint = "is not UTF-8 text", "save the file as UTF-8, or as UTF-16 with a byte order mark"
		default:
			start := min(int(syntax.ByteOffset), len(text))
			f.Message += " at column " + strconv.Itoa(start-bytes.LastIndexByte(text[:start], '\n'))
		}
		return f
	}
	var path []string
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		path = slices.Collect(semantic.JSONPointer.Tokens())
	}
	return refusal(text, path, "schema-value", "is of the wrong type or out of range")
}
