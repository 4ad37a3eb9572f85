package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

// The types of a field, as node.Value.Kind spells them.
const (
	text    = "a string"
	object  = "a map"
	list    = "a list"
	boolean = "a boolean"
	number  = "a number"
)

// A shape is what a harness accepts as a value. It returns the first flaw, or nil.
type shape func(node.Value) *flaw

// A flaw is why a value does not have its shape.
type flaw struct {
	id      rules.ID
	at      node.Value
	field   string // the keys that lead to it, as in mcpServers.db.args
	problem string // goes on from the field's name
}

func wrong(v node.Value, format string, args ...any) *flaw {
	return &flaw{id: rules.BadField, at: v, problem: fmt.Sprintf(format, args...)}
}

// under notes the key under which a flaw, if there is one, was found.
func (f *flaw) under(key string) *flaw {
	if f != nil {
		f.field = strings.TrimSuffix(rules.Clip(key, 60)+"."+f.field, ".")
	}
	return f
}

func anything(node.Value) *flaw { return nil }

// byKind accepts the types that it has a shape for.
func byKind(shapes map[string]shape) shape {
	return func(v node.Value) *flaw {
		if s := shapes[v.Kind()]; s != nil {
			return s(v)
		}
		return wrong(v, "is %s and must be %s", v.Kind(), strings.Join(slices.Sorted(maps.Keys(shapes)), " or "))
	}
}

func is(kind string) shape { return byKind(map[string]shape{kind: anything}) }

// all accepts what each of the shapes accepts.
func all(shapes ...shape) shape {
	return func(v node.Value) *flaw {
		for _, s := range shapes {
			if f := s(v); f != nil {
				return f
			}
		}
		return nil
	}
}

func orNull(s shape) shape {
	return func(v node.Value) *flaw {
		if !v.IsSet() {
			return nil
		}
		return s(v)
	}
}

// holds accepts a value for which ok is true, and otherwise says that it must be as demanded.
func holds(demand string, ok func(node.Value) bool) shape {
	return func(v node.Value) *flaw {
		if ok(v) {
			return nil
		}
		return wrong(v, "must %s", demand)
	}
}

// textThat accepts a string for which ok is true.
func textThat(demand string, ok func(string) bool) shape {
	return all(is(text), holds(demand, func(v node.Value) bool { return ok(v.Text()) }))
}

func among(values ...string) shape {
	return textThat("be one of "+strings.Join(values, ", "), func(s string) bool { return slices.Contains(values, s) })
}

func atLeast(least float64) shape {
	return holds(fmt.Sprintf("be a whole number from %v up", least), func(v node.Value) bool {
		n, ok := v.Number()
		return ok && n >= least && n == float64(int64(n))
	})
}

func listOf(item shape) shape {
	return all(is(list), func(v node.Value) *flaw {
		for _, element := range v.Items() {
			if f := item(element); f != nil {
				return f
			}
		}
		return nil
	})
}

// mapOf accepts a map whose keys are names of the author's choosing.
func mapOf(value shape) shape {
	return all(is(object), func(v node.Value) *flaw {
		for _, p := range v.Pairs() {
			if f := value(p.Value); f != nil {
				return f.under(p.Key)
			}
		}
		return nil
	})
}

// keysThat accepts a map for whose every key ok is true.
func keysThat(problem string, ok func(key string) bool) shape {
	return func(v node.Value) *flaw {
		for _, p := range v.Pairs() {
			if !ok(p.Key) {
				return wrong(p.Value, "%s", problem).under(p.Key)
			}
		}
		return nil
	}
}

// fields are the known keys of a map.
type fields map[string]shape

// flaws returns the flaw of each known key that v has.
func (fs fields) flaws(v node.Value) (found []*flaw) {
	seen := map[string]bool{}
	for _, p := range slices.Backward(v.Pairs()) { // the last of a repeated key counts
		if s := fs[p.Key]; s != nil && !seen[p.Key] {
			seen[p.Key] = true
			if f := s(p.Value); f != nil {
				found = append(found, f.under(p.Key))
			}
		}
	}
	return found
}

// record accepts a map with the required keys, and ignores unknown ones.
func record(fs fields, required ...string) shape {
	return all(is(object), func(v node.Value) *flaw {
		if found := fs.flaws(v); found != nil {
			return found[0]
		}
		for _, key := range required {
			if !v.Get(key).Exists() {
				return wrong(v, "is missing").under(key)
			}
		}
		return nil
	})
}

// closedRecord is a record that refuses unknown keys.
func closedRecord(fs fields, required ...string) shape {
	return all(record(fs, required...), keysThat("is not a known key", func(key string) bool { return fs[key] != nil }))
}

// tagged accepts a map whose `type` chooses its shape. The shape under "" is for one without a type.
func tagged(shapes map[string]shape) shape {
	types := slices.DeleteFunc(slices.Sorted(maps.Keys(shapes)), func(name string) bool { return name == "" })
	return all(record(fields{"type": among(types...)}), func(v node.Value) *flaw {
		if s := shapes[v.Get("type").Text()]; s != nil {
			return s(v)
		}
		return wrong(v, "is missing").under("type")
	})
}

var (
	anyText  = is(text)
	someText = textThat("not be empty", func(s string) bool { return s != "" })
	texts    = listOf(anyText)
)
