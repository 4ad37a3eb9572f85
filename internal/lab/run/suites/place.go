package suites

import (
	"fmt"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/lab/skilldir/node"
)

// A place is a value in a file, which knows where it is.
type place struct {
	node.Value
	file, field string
}

// get returns the first of the keys that is set, in any letter case.
func (p place) get(keys ...string) place {
	pairs := p.Pairs()
	for _, key := range keys {
		i := slices.IndexFunc(pairs, func(pair node.Pair) bool { return strings.EqualFold(pair.Key, key) && pair.Value.IsSet() })
		if i >= 0 {
			return place{pairs[i].Value, p.file, strings.TrimPrefix(p.field+"."+key, ".")}
		}
	}
	return place{}
}

// text returns the first of the keys that holds text that is not blank.
func (p place) text(keys ...string) string {
	for _, key := range keys {
		if text := p.get(key).Text(); strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// items returns the elements of a list, or any other set value by itself.
func (p place) items() (list []place) {
	if p.IsSet() && !p.IsList() {
		return []place{p}
	}
	for i, item := range p.Items() {
		list = append(list, place{item, p.file, fmt.Sprintf("%s[%d]", p.field, i)})
	}
	return list
}

func (p place) refuse(format string, args ...any) *fault.Error {
	return fault.Refuse("invalid-evals", format, args...).In(p.field).At(p.file, p.Line())
}

// Spell writes a value of any shape as text that a judge can read.
func Spell(v node.Value) string {
	var text strings.Builder
	spellTo(&text, v)
	return text.String()
}

func spellTo(text *strings.Builder, v node.Value) {
	switch {
	case v.IsMap():
		text.WriteString("{")
		for i, pair := range v.Pairs() {
			text.WriteString(separator(i) + pair.Key + ": ")
			spellTo(text, pair.Value)
		}
		text.WriteString("}")
	case v.IsList():
		text.WriteString("[")
		for i, item := range v.Items() {
			text.WriteString(separator(i))
			spellTo(text, item)
		}
		text.WriteString("]")
	default:
		text.WriteString(v.Text())
	}
}

func separator(index int) string {
	if index == 0 {
		return ""
	}
	return "; "
}
