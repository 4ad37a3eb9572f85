package schemas

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Scanner checks records some twenty times faster than the library. It is
// derived from a schema, and only ever accepts: whatever it does not accept goes
// to [Schema.Read], which gives the verdict and the message. A fuzz test holds
// the two together.
//
// It serves schemas made only of closed objects, enums, constants, simple patterns
// and lists of those. A field may be optional unless it is an object, or sorts last.
// It does accept every valid record in canonical form. The zero Scanner accepts none.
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
	most     int      // items, if it is a list
	required uint64   // of an object, a bit for each such child
	// member is the key and colon of an optional field. Its span in a canonical record
	// runs from there through the comma after it, and is empty if it is absent.
	member string
}

// Scanner derives the schema's Scanner. It panics on any keyword that a Scanner
// would not enforce, so that a schema cannot outgrow it unnoticed.
func (s *Schema) Scanner() *Scanner {
	document := s.document()
	if document == nil {
		return new(Scanner)
	}
	sc := &Scanner{root: &field{}, glue: []string{""}}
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
	case rule["type"] == "object" && rule["additionalProperties"] == false:
		only("type", "additionalProperties", "required", "properties")
		before := "{"
		for n, name := range slices.Sorted(maps.Keys(properties)) {
			child := &field{key: `"` + name + `"`, path: strings.TrimPrefix(f.path+"."+name, ".")}
			if slices.Contains(required, any(name)) {
				write(before + child.key + ":")
				f.required, before = f.required|1<<n, ","
			} else {
				write(before)
				child.member, before = child.key+":", ""
			}
			sc.derive(child, properties[name].(map[string]any), defs)
			if child.member != "" && (child.children != nil || n == len(properties)-1) {
				panic(fmt.Sprintf("schemas: a scanner cannot do without %q", child.path))
			}
			f.children = append(f.children, child)
		}
		write("}")
		return
	case rule["type"] == "array":
		only("type", "items", "maxItems")
		f.most = must(strconv.Atoi(string(Canonical(rule["maxItems"]))))
		sc.derive(f, rule["items"].(map[string]any), defs)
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
	if sc.root == nil {
		return Part{}
	}
	under := func(f *field) bool { return f.path == path || strings.HasPrefix(f.path, path+".") }
	first := slices.IndexFunc(sc.leaves, under)
	if leaf := sc.leaves[first]; leaf.path == path && leaf.member != "" {
		return Part{first: first, last: first, before: -1 - len(leaf.member), after: -2}
	} else if leaf.path == path {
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

// Of returns the field's text: a string without its quotes, a list without its
// brackets, or a whole object. It is nil if the field is absent.
func (p Part) Of(canonical []byte, at *Spans) []byte {
	if at[p.last].Start == at[p.last].End {
		return nil
	}
	return canonical[int(at[p.first].Start)-p.before : int(at[p.last].End)+p.after]
}
