package schemas

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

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
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	token, err := dec.ReadToken()
	offset := dec.InputOffset()
	for _, step := range path {
		if err != nil || !seek(dec, token.Kind(), step) {
			break
		}
		inArray := token.Kind() == '['
		offset = dec.InputOffset() // of the key, which may be a line above its value
		token, err = dec.ReadToken()
		if inArray {
			offset = dec.InputOffset()
		}
	}
	return lineAt(text, offset)
}

// seek moves on to just before the value that step names, in the object or array
// that dec has just entered.
func seek(dec *jsontext.Decoder, inside jsontext.Kind, step string) bool {
	switch inside {
	case '{':
		for dec.PeekKind() == '"' {
			key, err := dec.ReadToken()
			if err == nil && key.String() == step {
				return true
			}
			if err != nil || dec.SkipValue() != nil {
				break
			}
		}
	case '[':
		index, err := strconv.Atoi(step)
		for ; index > 0 && err == nil; index-- {
			err = dec.SkipValue()
		}
		return err == nil && dec.PeekKind() != ']'
	}
	return false
}

func lineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n"))
}
