package outputs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
)

// A Document is an output that is JSON, whether or not it meets the contract.
type Document struct {
	value   any
	shape   *shape
	content func() contracts.Digest // of the "output" member
}

// Read parses an output and lists its breaches of the Contract and of own,
// which may be nil. The Document is nil if text is not JSON.
func Read(text []byte, own *Schema, maps []string, now time.Time) (*Document, []Finding) {
	value, err := schemas.Parse(text)
	if err != nil {
		return nil, []Finding{notJSON(text, fault.From(err))}
	}
	d := &Document{value: value, shape: shapeOf(text, maps, now)}
	d.content = sync.OnceValue(func() contracts.Digest { return digestOf(d.get("output")) })
	list := schemas.Violations(contract().Validate(value))
	if own != nil {
		list = append(list, schemas.Violations(own.Validate(value))...)
	}
	findings := d.breaches(list)
	sortFindings(findings)
	return d, findings
}

func notJSON(text []byte, cause *fault.Error) Finding {
	f := newFinding(Critical, NotJSON, place{}, "")
	f.Validator, f.Message = "json_parse", "the output cannot be read: "+cause.Error()
	switch text = bytes.TrimSpace(text); {
	case len(text) == 0:
		f.Message = "the output is empty"
	case bytes.HasPrefix(text, []byte("```")):
		f.Message += "; print the JSON without a Markdown fence around it"
	case bytes.Contains(text, []byte(" NaN")), bytes.Contains(text, []byte("Infinity")):
		f.Message += "; JSON has no NaN or Infinity, so print null"
	case bytes.Contains(text, []byte("\n{")), bytes.Contains(text, []byte("}\n")) && text[len(text)-1] != '}':
		f.Message += "; print one JSON value, and send log lines to standard error"
	}
	return f
}

// breaches rates violations, and makes one finding of the same breach in many
// elements of an array.
func (d *Document) breaches(violations []schemas.Violation) (list []Finding) {
	type rule struct{ place, keyword string }
	index, places := map[rule]int{}, map[int]map[string]int{}
	for _, v := range violations {
		where := d.shape.locate(v.Path)
		i, seen := index[rule{where.stored, v.Keyword}]
		if !seen {
			i = len(list)
			index[rule{where.stored, v.Keyword}], places[i] = i, map[string]int{}
			list = append(list, breach(v, where))
		}
		places[i][strings.Join(v.Path, "\x00")] = 1 + v.Unlisted // both schemas may report one place
	}
	for i := range list {
		total := 0
		for _, n := range places[i] {
			total += n
		}
		list[i].times(total)
	}
	return list
}

func breach(v schemas.Violation, where place) Finding {
	f := newFinding(Medium, Violation, where, v.Message)
	f.Validator = cmp.Or(v.Keyword, "not")
	path := slices.Clone(v.Path)
	switch f.Validator {
	case "required":
		f.Severity, path = Critical, path[:len(path)-1]
	case "type", "anyOf", "oneOf", "dependentRequired", "dependencies", "dependency":
		f.Severity = Critical // anyOf and oneOf are how schemas spell a choice of types
	case "enum", "const":
		f.Severity, f.Kind = Critical, EnumInvalid
	case "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		f.Severity = High
	}
	for i, step := range path {
		if schemas.Secret(step) {
			path[i] = place{}.key(step).shown
		}
	}
	f.Path = cmp.Or(strings.Join(path, "."), root)
	if where.stored == "timestamp" && v.Keyword == "format" {
		f.Message += ", with a T and a zone as in 2026-03-01T09:30:00Z"
	}
	return f
}

// get returns the value at a dotted path of keys, or nil.
func (d *Document) get(path string) any {
	value := d.value
	for key := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	return value
}

// Text returns the string at a dotted path of keys, or "".
func (d *Document) Text(path string) string {
	if d == nil {
		return ""
	}
	text, _ := d.get(path).(string)
	return text
}

// digest identifies the whole document. The bulk of it is hashed only once.
func (d *Document) digest() contracts.Digest {
	members, _ := d.value.(map[string]any)
	if members["output"] == nil {
		return digestOf(d.value)
	}
	members = maps.Clone(members)
	members["output"] = d.content()
	return digestOf(members)
}

// digestOf ignores layout and the order of keys, and holds no second copy of value.
func digestOf(value any) contracts.Digest {
	h := sha256.New()
	_ = json.MarshalWrite(h, value, json.Deterministic(true)) // it was JSON a moment ago
	return contracts.Digest(hex.EncodeToString(h.Sum(nil)))
}

// status returns the output's status, or "" if it has no valid one.
func (d *Document) status() string {
	if status := d.Text("status"); slices.Contains(statuses, status) {
		return status
	}
	return ""
}
