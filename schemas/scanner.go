package schemas

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Scanner checks records some twenty times faster than the library. It is
// derived from a schema, and only ever accepts: whatever it does not accept goes
// to [Schema.Read], which gives the verdict and the message. A fuzz test holds
// the two together.
//
// It serves schemas made only of closed objects whose fields are all required,
// enums, constants and simple patterns. It does accept every valid record in
// canonical form.
type Scanner struct {
	root   *field
	leaves []*field // in canonical order
	glue   []string // the canonical text before each leaf, and after the last
}

type field struct {
	key      string   // with its quotes
	path     string   // dotted
	children []*field // of an object
	leaf     int
	options  []string // the spellings of an enum or constant
	pattern  pattern  // otherwise
}

// Scanner derives the schema's Scanner. It panics on any keyword that a Scanner
// would not enforce, so that a schema cannot outgrow it unnoticed.
func (s *Schema) Scanner() *Scanner {
	sc := &Scanner{root: &field{}, glue: []string{""}}
	document := s.document()
	sc.derive(sc.root, document, document["$defs"].(map[string]any))
	return sc
}

func (sc *Scanner) derive(f *field, rule, defs map[string]any) {
	only := func(keywords ...string) {
		for keyword := range rule {
			if !slices.Contains(append(keywords, "title", "description", "x-code", "$schema", "$defs"), keyword) {
				panic(fmt.Sprintf("schemas: a scanner cannot enforce %s at %q", keyword, f.path))
			}
		}
	}
	write := func(text string) { sc.glue[len(sc.glue)-1] += text }
	properties, _ := rule["properties"].(map[string]any)
	required, _ := rule["required"].([]any)
	switch {
	case rule["$ref"] != nil:
		only("$ref")
		sc.derive(f, defs[strings.TrimPrefix(rule["$ref"].(string), "#/$defs/")].(map[string]any), defs)
		return
	case rule["type"] == "object" && rule["additionalProperties"] == false && len(required) == len(properties):
		only("type", "additionalProperties", "required", "properties")
		before := "{"
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			child := &field{key: `"` + name + `"`, path: strings.TrimPrefix(f.path+"."+name, ".")}
			write(before + child.key + ":")
			sc.derive(child, properties[name].(map[string]any), defs)
			f.children, before = append(f.children, child), ","
		}
		write("}")
		return
	case rule["type"] == "string":
		only("type", "pattern")
		f.pattern = must(compilePattern(rule["pattern"].(string)))
	case rule["const"] != nil:
		only("const")
		f.options = []string{string(Canonical(rule["const"]))}
	default:
		only("enum")
		for _, option := range rule["enum"].([]any) {
			f.options = append(f.options, string(Canonical(option)))
		}
	}
	f.leaf = len(sc.leaves)
	sc.leaves, sc.glue = append(sc.leaves, f), append(sc.glue, "")
}

// A Span is where a value lies in a record's text.
type Span struct{ Start, End int32 }

// Of returns the value's text, with its quotes.
func (s Span) Of(text []byte) []byte { return text[s.Start:s.End] }

// Spans holds the place of each plain value of a record, in canonical order.
type Spans [32]Span

// A Part picks one field, which may be an object, out of a canonical record.
type Part struct{ first, last, before, after int }

// Part finds the field at a dotted path.
func (sc *Scanner) Part(path string) Part {
	under := func(f *field) bool { return f.path == path || strings.HasPrefix(f.path, path+".") }
	first := slices.IndexFunc(sc.leaves, under)
	if sc.leaves[first].path == path {
		return Part{first: first, last: first, before: -1, after: -1} // inside the quotes
	}
	last := first
	for last+1 < len(sc.leaves) && under(sc.leaves[last+1]) {
		last++
	}
	opening := `"` + path[strings.LastIndexByte(path, '.')+1:] + `":`
	_, inside, _ := strings.Cut(sc.glue[first], opening)
	return Part{first: first, last: last, before: len(inside), after: strings.Count(sc.leaves[last].path[len(path):], ".")}
}

// Of returns the field's text: a string without its quotes, or a whole object.
func (p Part) Of(canonical []byte, at *Spans) []byte {
	return canonical[int(at[p.first].Start)-p.before : int(at[p.last].End)+p.after]
}

// Admit appends to dst the canonical form of text, if that is plainly a valid
// record with no secret in it, and sets at to the places in what it appended.
func (sc *Scanner) Admit(dst, text []byte, at *Spans) ([]byte, bool) {
	end := sc.object(sc.root, text, skipSpace(text, 0), at)
	if end < 0 || skipSpace(text, end) != len(text) {
		return dst, false
	}
	out := dst
	for i := range sc.leaves {
		value := at[i].Of(text)
		if Secret(value) {
			return dst, false
		}
		out = append(append(out, sc.glue[i]...), value...)
		at[i] = Span{int32(len(out) - len(dst) - len(value)), int32(len(out) - len(dst))}
	}
	return append(out, sc.glue[len(sc.leaves)]...), true
}

// Verify reports whether stored is a valid record in canonical form, and sets at.
func (sc *Scanner) Verify(stored []byte, at *Spans) bool {
	i := 0
	for n, f := range sc.leaves {
		if !startsWith(stored, i, sc.glue[n]) {
			return false
		}
		if i = f.value(stored, i+len(sc.glue[n]), at); i < 0 {
			return false
		}
	}
	return string(stored[i:]) == sc.glue[len(sc.leaves)]
}

// object scans an object that starts at i, in any spacing and key order. Like
// value, it returns the end, or -1.
func (sc *Scanner) object(f *field, text []byte, i int, at *Spans) int {
	var seen uint64
	for before := "{"; seen != 1<<len(f.children)-1; before = "," {
		if !startsWith(text, i, before) {
			return -1
		}
		i = skipSpace(text, i+1)
		n := f.child(text[i:])
		if n < 0 || seen&(1<<n) != 0 {
			return -1
		}
		seen |= 1 << n
		child := f.children[n]
		if i = skipSpace(text, i+len(child.key)); !startsWith(text, i, ":") {
			return -1
		}
		i = skipSpace(text, i+1)
		if child.children != nil {
			i = sc.object(child, text, i, at)
		} else {
			i = child.value(text, i, at)
		}
		if i < 0 {
			return -1
		}
		i = skipSpace(text, i)
	}
	if !startsWith(text, i, "}") {
		return -1
	}
	return i + 1
}

// child returns which of f's keys text starts with, or -1.
func (f *field) child(text []byte) int {
	for n, child := range f.children {
		if size := len(child.key); size <= len(text) && text[size-1] == '"' && string(text[:size]) == child.key {
			return n
		}
	}
	return -1
}

func (f *field) value(text []byte, i int, at *Spans) int {
	end := -1
	for _, option := range f.options {
		if startsWith(text, i, option) {
			end = i + len(option)
			break
		}
	}
	if f.pattern != nil && startsWith(text, i, `"`) {
		if size := bytes.IndexByte(text[i+1:], '"'); size >= 0 && f.pattern.matches(text[i+1:i+1+size]) {
			end = i + size + 2
		}
	}
	at[f.leaf] = Span{int32(i), int32(end)}
	return end
}

func startsWith(text []byte, i int, prefix string) bool {
	return len(text)-i >= len(prefix) && string(text[i:i+len(prefix)]) == prefix
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\r' || text[i] == '\t') {
		i++
	}
	return i
}
