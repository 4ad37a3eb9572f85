package outputs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/state"
)

// types is a set of JSON types, with a bit for each of typeNames.
type types uint8

const (
	object types = 1 << iota
	array
	str
	integer
	number
	boolean
	null
)

var typeNames = []string{"object", "array", "string", "integer", "number", "boolean", "null"}

func typesOf(names []string) (set types) {
	for i, name := range typeNames {
		if slices.Contains(names, name) {
			set |= 1 << i
		}
	}
	return set
}

func (t types) names() (names []string) {
	if t&number != 0 {
		t &^= integer
	}
	for i, name := range typeNames {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (t types) String() string { return strings.Join(t.names(), " or ") }

// A slot sums up all the values at one place. The elements of an array share a
// slot, so a shape does not grow with the data.
type slot struct {
	place
	parent  *slot
	meaning meaning
	repeats bool // it stands for elements or map members, of which there may be none
	isMap   bool

	types                  types
	values, objects, nulls int
	absurd                 int    // how many values cannot be right,
	why, example           string // and the first of them

	keys          map[string]*slot
	item, members *slot
}

// optional reports whether some of the parent's objects lack this key.
func (s *slot) optional() bool { return !s.repeats && s.values < s.parent.objects }

// maxSlots bounds the memory that an output with data for keys can take.
const maxSlots = 4 * maxFields

// A shape is the structure of a document.
type shape struct {
	root    *slot
	slots   []*slot // parents first; without the root
	blurred bool    // past maxSlots, further keys were lumped together
	maps    []string
	now     time.Time
}

// shapeOf reads text, which is known to be valid JSON. It reads tokens rather
// than decoded values, which no longer tell 1 from 1.0. The objects named in
// maps have data for keys.
func shapeOf(text []byte, maps []string, now time.Time) *shape {
	s := &shape{root: &slot{}, maps: maps, now: now}
	s.read(jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)), s.root)
	return s
}

func (s *shape) read(dec *jsontext.Decoder, into *slot) {
	into.values++
	switch dec.PeekKind() {
	case '{':
		into.types |= object
		into.objects++
		for _, _ = dec.ReadToken(); dec.PeekKind() == '"'; {
			key, _ := dec.ReadToken()
			s.read(dec, s.member(into, key.String()))
		}
		_, _ = dec.ReadToken()
	case '[':
		into.types |= array
		for _, _ = dec.ReadToken(); dec.PeekKind() != ']' && dec.PeekKind() != 0; {
			s.read(dec, s.repeated(into, &into.item, anyItem))
		}
		_, _ = dec.ReadToken()
	default:
		raw, _ := dec.ReadValue()
		into.types |= scalarType(raw, into.meaning)
		if raw.Kind() == 'n' {
			into.nulls++
		}
		into.checkValue(raw, s.now)
	}
}

func scalarType(raw jsontext.Value, m meaning) types {
	switch raw.Kind() {
	case '"':
		return str
	case 'n':
		return null
	case 't', 'f':
		return boolean
	}
	if m.fractional() || bytes.ContainsAny(raw, ".eE") {
		return number
	}
	return integer
}

func (s *shape) member(of *slot, key string) *slot {
	isOneTooMany := !of.isMap && of.keys[key] == nil && len(s.slots) >= maxSlots
	s.blurred = s.blurred || isOneTooMany
	if of.isMap || isOneTooMany {
		return s.repeated(of, &of.members, anyKey)
	}
	if of.keys[key] == nil {
		if of.keys == nil {
			of.keys = map[string]*slot{}
		}
		of.keys[key] = s.add(&slot{place: of.key(key), parent: of, meaning: meaningOf(key).or(of.meaning)})
	}
	return of.keys[key]
}

func (s *shape) repeated(of *slot, child **slot, step string) *slot {
	if *child == nil {
		*child = s.add(&slot{place: of.step(step, step), parent: of, meaning: of.meaning, repeats: true})
	}
	return *child
}

func (s *shape) add(child *slot) *slot {
	child.isMap = slices.Contains(s.maps, child.shown)
	s.slots = append(s.slots, child)
	return child
}

// locate returns the place of a concrete path, whose last key may be absent.
func (s *shape) locate(path []string) place {
	current := s.root
	for _, step := range path {
		switch {
		case current.keys[step] != nil:
			current = current.keys[step]
		case current.item != nil && strings.Trim(step, "0123456789") == "":
			current = current.item
		case current.members != nil:
			current = current.members
		default:
			return current.key(step)
		}
	}
	return current.place
}

// fields returns the shape as the ledger keeps it.
func (s *shape) fields() []state.OutputField {
	fields := make([]state.OutputField, len(s.slots))
	for i, slot := range s.slots {
		fields[i] = state.OutputField{Path: slot.stored, Types: slot.types.names(), Optional: slot.optional()}
	}
	slices.SortFunc(fields, func(a, b state.OutputField) int { return strings.Compare(a.Path, b.Path) })
	return fields
}

// tooWide points at the object with the most keys, which is likely to be a map.
func (s *shape) tooWide() string {
	widest := slices.MaxFunc(s.slots, func(a, b *slot) int { return len(a.keys) - len(b.keys) })
	return fmt.Sprintf("the output has more than %d different fields; if the keys of %s are data, list it under maps in the project file",
		maxFields, widest.shown)
}
