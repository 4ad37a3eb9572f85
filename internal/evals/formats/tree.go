package formats

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// A node is a JSON value of no fixed shape, such as a model or a person writes.
// Its methods take a nil node for a value that is missing.
type node struct {
	key    string // in the object that holds it
	text   string // of a string, number or boolean
	inside []node
	line   int32 // of an object
	kind   jsontext.Kind
}

func anyNode(*node) bool { return true }

func (n *node) isObject() bool { return n != nil && n.kind == '{' }

func (n *node) isList() bool { return n != nil && n.kind == '[' }

func (n *node) isScalar() bool { return n != nil && n.text != "" }

// all returns an object's members or a list's elements.
func (n *node) all() []node {
	if n == nil {
		return nil
	}
	return n.inside
}

// find returns the member with the first of keys, in any letter case, that is what is wanted.
func (n *node) find(wanted func(*node) bool, keys ...string) *node {
	if !n.isObject() {
		return nil
	}
	for _, key := range keys {
		for i := range n.inside {
			if member := &n.inside[i]; len(member.key) == len(key) && strings.EqualFold(member.key, key) && wanted(member) {
				return member
			}
		}
	}
	return nil
}

func (n *node) object(key string) *node { return n.find((*node).isObject, key) }

// word returns the text under the first of keys that has any.
func (n *node) word(keys ...string) string {
	if member := n.find((*node).isScalar, keys...); member != nil {
		return member.text
	}
	return ""
}

// number returns the number under the first of keys that has one.
func (n *node) number(keys ...string) (a scalar.Amount) {
	n.find(func(member *node) bool {
		a.Value, a.Known = scalar.ParseNumber(member.text)
		return a.Known
	}, keys...)
	return a
}

// spell returns the same text for equal values, in whatever order their members come.
func (n *node) spell() string {
	parts := make([]string, len(n.inside))
	for i := range n.inside {
		parts[i] = n.inside[i].key + ":" + n.inside[i].spell()
	}
	if n.isObject() {
		slices.Sort(parts)
	}
	sum := evals.FingerprintOf(append(parts, n.text)...)
	return string(sum[:])
}
