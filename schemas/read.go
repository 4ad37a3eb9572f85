package schemas

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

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
	err = json.MarshalWrite(tidy, record, json.Deterministic(true))
	if err == nil {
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
	if s.compiled == nil {
		return nil, false, fault.Refuse("schema-value", "there is no schema to read it by")
	}
	record, err = Parse(text)
	if err != nil {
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
