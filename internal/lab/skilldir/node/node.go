// Package node reads YAML and JSON into one tree whose values know their line,
// so that a finding about any field can point at it.
//
// The zero Value is "absent", and every method is safe on it: callers chain
// Get without checking each step.
package node

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Value is a scalar, a list, a map, or absent.
type Value struct {
	n     *yaml.Node
	above int // lines of the file before the text that was parsed
}

// A Pair is one entry of a map.
type Pair struct {
	Key   string
	Line  int // of the key
	Value Value
}

// A SyntaxError says where and why a text could not be read.
type SyntaxError struct {
	Line     int
	Reason   string
	TooLarge bool // it passes MaxValues, and may be valid
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

func (v Value) child(n *yaml.Node) Value {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return Value{n, v.above}
}

func (v Value) is(kind yaml.Kind) bool { return v.n != nil && v.n.Kind == kind }

func (v Value) tagged(tag string) bool { return v.is(yaml.ScalarNode) && v.n.ShortTag() == tag }

// Exists reports whether the value is present, even if null.
func (v Value) Exists() bool { return v.n != nil }

// IsSet reports whether the value is present and not null.
func (v Value) IsSet() bool { return v.n != nil && !v.tagged("!!null") }

// IsBlank reports whether the value is null because nothing was written for it.
func (v Value) IsBlank() bool { return v.tagged("!!null") && v.n.Value == "" }

// HasCollectionKey reports whether a map has a list or a map as a key.
func (v Value) HasCollectionKey() bool {
	for i := 0; v.IsMap() && i < len(v.n.Content); i += 2 {
		if !v.child(v.n.Content[i]).is(yaml.ScalarNode) {
			return true
		}
	}
	return false
}

// IsMap reports whether the value is a map.
func (v Value) IsMap() bool { return v.is(yaml.MappingNode) }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.is(yaml.SequenceNode) }

// IsScalar reports whether the value is a string, number or boolean.
func (v Value) IsScalar() bool { return v.is(yaml.ScalarNode) && v.IsSet() }

// IsString reports whether the value is a string and not another scalar.
func (v Value) IsString() bool { return v.tagged("!!str") }

// Text returns a scalar as it was written, without its quotes; otherwise "".
func (v Value) Text() string {
	if !v.IsScalar() {
		return ""
	}
	return v.n.Value
}

// Bool returns the value of a boolean. It takes the unquoted yes, no, on and
// off of YAML 1.1 too, as the programs that load these files do.
func (v Value) Bool() (value, ok bool) {
	if !v.IsScalar() || v.n.Style != 0 {
		return false, false
	}
	switch strings.ToLower(v.n.Value) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Number returns the value of a number.
func (v Value) Number() (value float64, ok bool) {
	if !v.tagged("!!int") && !v.tagged("!!float") {
		return 0, false
	}
	err := v.n.Decode(&value)
	return value, err == nil
}

// Line returns the line of the file on which the value starts, or 1 if absent.
func (v Value) Line() int {
	if v.n == nil {
		return 1
	}
	return v.n.Line + v.above
}

// Kind names the value's type for a message: "a list", "a number".
func (v Value) Kind() string {
	switch {
	case !v.Exists():
		return "missing"
	case !v.IsSet():
		return "empty"
	case v.IsMap():
		return "a map"
	case v.IsList():
		return "a list"
	case v.tagged("!!bool"):
		return "a boolean"
	case v.tagged("!!int"), v.tagged("!!float"):
		return "a number"
	}
	return "a string"
}

// Items returns the elements of a list.
func (v Value) Items() []Value {
	if !v.IsList() {
		return nil
	}
	items := make([]Value, len(v.n.Content))
	for i, n := range v.n.Content {
		items[i] = v.child(n)
	}
	return items
}

// OneOrMany returns the elements of a list, or any other set value by itself.
func (v Value) OneOrMany() []Value {
	if v.IsSet() && !v.IsList() {
		return []Value{v}
	}
	return v.Items()
}

// Pairs returns the entries of a map as written, repeated keys included.
func (v Value) Pairs() []Pair {
	if !v.IsMap() {
		return nil
	}
	pairs := make([]Pair, 0, len(v.n.Content)/2)
	for i := 0; i+1 < len(v.n.Content); i += 2 {
		key := v.child(v.n.Content[i])
		pairs = append(pairs, Pair{key.n.Value, key.Line(), v.child(v.n.Content[i+1])})
	}
	return pairs
}

// Get returns a map's value for key. A key of the map itself beats one merged
// in with "<<".
func (v Value) Get(key string) Value {
	if own := v.Own(key); own.Exists() {
		return own
	}
	for _, merged := range v.Own("<<").OneOrMany() {
		if found := merged.Get(key); found.Exists() {
			return found
		}
	}
	return Value{}
}

// Own is Get for a reader that does not follow "<<". The last of a repeated key wins.
func (v Value) Own(key string) Value {
	if !v.IsMap() {
		return Value{}
	}
	for i := len(v.n.Content) - 2; i >= 0; i -= 2 {
		if v.n.Content[i].Value == key {
			return v.child(v.n.Content[i+1])
		}
	}
	return Value{}
}

// Repeated returns each entry of a map whose key was already used.
func (v Value) Repeated() []Pair {
	var repeated []Pair
	seen := map[string]bool{}
	for _, p := range v.Pairs() {
		if seen[p.Key] {
			repeated = append(repeated, p)
		}
		seen[p.Key] = true
	}
	return repeated
}
