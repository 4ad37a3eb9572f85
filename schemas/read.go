package schemas

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

// MaxDepth is how deeply a record may nest.
const MaxDepth = 64

// Read admits a record for storage. It refuses bad JSON, duplicate keys, any
// breach of the schema and any secret-shaped string, naming line and field but
// never the value. It returns the canonical form, with digests in lower case.
// The error is a *fault.Error, to which the caller adds the file.
func (s *Schema) Read(text []byte) ([]byte, error) {
	record, _, err := s.check(text, true)
	if err != nil {
		return nil, err
	}
	return Canonical(record), nil
}

// Admit is Read into v.
func (s *Schema) Admit(text []byte, v any) error { return s.decode(text, v, true) }

// Decode is Admit without the secret screen. It is for files that hold free text
// and are never stored.
func (s *Schema) Decode(text []byte, v any) error { return s.decode(text, v, false) }

func (s *Schema) decode(text []byte, v any, screen bool) error {
	record, mended, err := s.check(text, screen)
	if err != nil {
		return err
	}
	// Free text can be long, and is written out again only if it needs tidying:
	// it has a digest in upper case, or spells a whole number as 1.0.
	if _, raw := v.(*jsontext.Value); !screen && !mended && !raw {
		if json.Unmarshal(text, v) == nil {
			return nil
		}
		record, _ = Parse(text) // again, so that the first need not be held beside v
	}
	tidy := bytes.NewBuffer(make([]byte, 0, len(text)))
	if err = json.MarshalWrite(tidy, record, json.Deterministic(true)); err == nil {
		err = json.Unmarshal(tidy.Bytes(), v)
	}
	if err != nil {
		return Unreadable(text, err)
	}
	return nil
}

// Verify checks a stored record again: it must meet the schema and be in
// canonical form already.
func (s *Schema) Verify(stored []byte) error {
	record, _, err := s.check(stored, false)
	if err == nil && !bytes.Equal(Canonical(record), stored) {
		return fault.Refuse("not-canonical", "the %s is not in canonical form", s.Name)
	}
	return err
}

// check returns the valid record with its digests in lower case, and whether that changed any.
func (s *Schema) check(text []byte, screen bool) (record any, mended bool, err error) {
	if record, err = Parse(text); err != nil {
		return nil, false, err
	}
	var secret []string
	record = mapStrings(record, nil, func(path []string, value string) string {
		if screen && secret == nil && Secret(value) {
			secret = append([]string{}, path...)
		}
		if len(path) > 0 && strings.HasSuffix(path[len(path)-1], "sha256") {
			lower := strings.ToLower(value)
			mended = mended || lower != value
			return lower
		}
		return value
	})
	if err := s.compiled().Validate(record); err != nil {
		v := s.firstViolation(err)
		if secret == nil || v.Code == "schema-keys" {
			return nil, false, refusal(text, v.Path, v.Code, v.Message).WithHint("%s", s.hint(v))
		}
	}
	if secret != nil {
		return nil, false, refusal(text, secret, "secret-content", "looks like a credential, so nothing of this record was stored").
			WithHint("use a plain label there; if it is a real key, rotate it")
	}
	return record, mended, nil
}

// Parse reads one JSON value strictly: valid UTF-8, no duplicate keys, at most
// MaxDepth deep, and nothing after it. The error is a *fault.Error with a line.
func Parse(text []byte) (any, error) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for dec.StackDepth() <= MaxDepth {
		if _, err := dec.ReadToken(); err != nil || dec.StackDepth() == 0 {
			var value any
			if err := json.Unmarshal(text, &value); err != nil {
				return nil, Unreadable(text, err)
			}
			return value, nil
		}
	}
	return nil, fault.Refuse("invalid-json", "nested more than %d deep", MaxDepth).At("", lineAt(text, dec.InputOffset()))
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

// mapStrings replaces every string value, visiting them in a fixed order.
func mapStrings(node any, path []string, f func(path []string, value string) string) any {
	switch node := node.(type) {
	case string:
		return f(path, node)
	case []any:
		for i, child := range node {
			node[i] = mapStrings(child, append(path, strconv.Itoa(i)), f)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			node[key] = mapStrings(node[key], append(path, key), f)
		}
	}
	return node
}

func refusal(text []byte, path []string, code, message string) *fault.Error {
	if len(path) == 0 {
		message = "the record " + message
	}
	return fault.Refuse(code, "%s", message).In(FieldName(path)).At("", LineOf(text, path))
}

// FieldName spells a path as tests[2].kind. A key that is not a plain name may
// be anyone's text, and is left out.
func FieldName(path []string) string {
	var b strings.Builder
	for _, step := range path {
		if _, err := strconv.ParseUint(step, 10, 32); err == nil {
			b.WriteString("[" + step + "]")
			continue
		}
		if b.Len() > 0 {
			b.WriteByte('.')
		}
		if !Plain(strings.TrimLeft(step, "$_")) || len(step) > 40 {
			step = "(a key that is not shown)"
		}
		b.WriteString(step)
	}
	return b.String()
}

// LineOf returns the line of the value at path or, if that is missing, of its
// nearest ancestor.
func LineOf(text []byte, path []string) int {
	var want jsontext.Pointer
	for _, step := range path {
		want = want.AppendToken(step)
	}
	var offset int64
	depth := -1
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for {
		if _, err := dec.ReadToken(); err != nil {
			break
		}
		if at := dec.StackPointer(); len(at) > depth && at.Contains(want) {
			if offset, depth = dec.InputOffset(), len(at); at == want {
				break
			}
		}
	}
	return lineAt(text, offset)
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
}
