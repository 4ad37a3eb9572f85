package schemas

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/message"
)

// The library keeps about a kilobyte for each breach, and `{},` can be several. So
// the keywords that apply one schema to any number of members, "items" and
// "additionalProperties", are taken from it and applied here, a member at a time.

// limitBreaches gives those keywords of root and its subschemas to eachMember.
func limitBreaches(root *jsonschema.Schema, firstOnly bool) {
	seen := map[*jsonschema.Schema]bool{nil: true}
	for todo := []*jsonschema.Schema{root}; len(todo) > 0; todo = todo[1:] {
		s := todo[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		each := &eachMember{of: s, item: s.Items2020, firstOnly: firstOnly}
		s.Items2020 = nil
		if item, ok := s.Items.(*jsonschema.Schema); ok { // as drafts before 2020 have it
			each.item, s.Items, s.AdditionalItems = item, nil, nil
		}
		if extra, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			each.extra, s.AdditionalProperties = extra, true
		}
		if each.item != nil || each.extra != nil {
			s.Extensions = append(s.Extensions, each)
		}
		todo = append(todo, each.item, each.extra, s.Ref, s.Not, s.If, s.Then, s.Else, s.Contains)
		todo = append(todo, slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems)...)
		todo = slices.AppendSeq(todo, maps.Values(s.Properties))
		todo = slices.AppendSeq(todo, maps.Values(s.PatternProperties))
		todo = slices.AppendSeq(todo, maps.Values(s.DependentSchemas))
	}
}

// eachMember is a jsonschema.SchemaExt.
type eachMember struct {
	of          *jsonschema.Schema
	item, extra *jsonschema.Schema // for an array's items, and an object's additional properties
	firstOnly   bool               // stop at the first member that fails
}

func (m *eachMember) Validate(ctx *jsonschema.ValidatorContext, v any) {
	var found breaches
	schema, members := m.members(v)
	for step, member := range members {
		err := ctx.Validate(schema, member, []string{step})
		if err == nil {
			continue
		}
		found.failed = true
		found.add(Violations(err))
		if m.firstOnly {
			break
		}
	}
	if found.failed {
		ctx.AddError(&found)
	}
}

// members returns the schema for v's members, and those that it applies to, in order.
func (m *eachMember) members(v any) (*jsonschema.Schema, iter.Seq2[string, any]) {
	if items, ok := v.([]any); ok && m.item != nil {
		return m.item, func(yield func(string, any) bool) {
			for i := len(m.of.PrefixItems); i < len(items); i++ {
				if !yield(strconv.Itoa(i), items[i]) {
					return
				}
			}
		}
	}
	return m.extra, func(yield func(string, any) bool) {
		object, ok := v.(map[string]any)
		if !ok || m.extra == nil {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if m.additional(key) && !yield(key, object[key]) {
				return
			}
		}
	}
}

func (m *eachMember) additional(key string) bool {
	for pattern := range m.of.PatternProperties {
		if pattern.MatchString(key) {
			return false
		}
	}
	return m.of.Properties[key] == nil
}

// mostListed is how many breaches are listed one by one.
const mostListed = 1000

// breaches is a list of Violations that grows only with the schema: past mostListed,
// one that repeats a rule is counted and not kept. It is a jsonschema.ErrorKind.
type breaches struct {
	failed bool // under "if" or "not" the library says only that, and the list is empty
	list   []Violation
	byRule map[[3]string]int // where in list to count
}

func (b *breaches) add(more []Violation) {
	for _, v := range more {
		rule := [3]string{v.rule, v.Keyword}
		if v.Keyword == "required" {
			rule[2] = v.Path[len(v.Path)-1]
		}
		if i, known := b.byRule[rule]; known && len(b.list) >= mostListed {
			b.list[i].Unlisted += 1 + v.Unlisted
			continue
		}
		if b.byRule == nil {
			b.byRule = map[[3]string]int{}
		}
		b.byRule[rule] = len(b.list)
		b.list = append(b.list, v)
	}
}

func (*breaches) KeywordPath() []string { return nil }

func (*breaches) LocalizedString(*message.Printer) string { return "some members are not valid" }
