package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A Violation is one breach of a schema, in words that quote the schema but
// never the value. The library's own messages quote both.
type Violation struct {
	Path    []string // of the field itself, also when it is missing or unwanted
	Keyword string   // the JSON Schema keyword that failed
	Code    string   // schema-keys, schema-type or schema-value
	Message string   // reads on from the field's name: "is missing"
	// Unlisted counts later breaches of the same rule that this one stands for.
	Unlisted int
	rule     string // the address of the subschema that failed
}

// Violations lists the breaches in an error of jsonschema's Validate, in order of path.
// Of very many, it lists the first thousand and at least one for each rule.
func Violations(err error) []Violation {
	var list []Violation
	var walk func(e *jsonschema.ValidationError)
	walk = func(e *jsonschema.ValidationError) {
		switch k := e.ErrorKind.(type) {
		case nil: // the library was asked only whether the value is valid
		case *breaches:
			list = append(list, k.list...)
		case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
			for _, cause := range e.Causes {
				walk(cause)
			}
		default:
			list = append(list, violationsAt(e)...)
		}
	}
	if e, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		walk(e)
	}
	slices.SortStableFunc(list, func(a, b Violation) int {
		return cmp.Or(slices.CompareFunc(a.Path, b.Path, compareSteps), strings.Compare(a.Keyword, b.Keyword))
	})
	if len(list) <= mostListed {
		return list
	}
	var shorter breaches
	shorter.add(list)
	return shorter.list
}

// compareSteps orders indexes by number, and keys by letter.
func compareSteps(a, b string) int {
	const digits = "0123456789"
	if len(a) != len(b) && strings.TrimLeft(a, digits) == "" && strings.TrimLeft(b, digits) == "" {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

func violationsAt(e *jsonschema.ValidationError) []Violation {
	v := Violation{Path: e.InstanceLocation, Code: "schema-value", Message: wording(e.ErrorKind), rule: e.SchemaURL}
	if keywords := e.ErrorKind.KeywordPath(); len(keywords) > 0 {
		v.Keyword = keywords[0]
	}
	var keys []string
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		keys = k.Missing
	case *kind.AdditionalProperties:
		keys = slices.Sorted(slices.Values(k.Properties))
	case *kind.Type:
		v.Code = "schema-type"
	}
	if keys == nil {
		return []Violation{v}
	}
	list := make([]Violation, min(len(keys), mostListed))
	for i := range list {
		v.Path, v.Code = append(slices.Clip(e.InstanceLocation), keys[i]), "schema-keys"
		list[i] = v
	}
	list[len(list)-1].Unlisted = len(keys) - len(list)
	return list
}

func wording(k jsonschema.ErrorKind) string {
	number := func(r *big.Rat) string { f, _ := r.Float64(); return string(Canonical(f)) }
	switch k := k.(type) {
	case *kind.Required:
		return "is missing"
	case *kind.AdditionalProperties, *kind.FalseSchema:
		return "is not allowed"
	case *kind.Type:
		return fmt.Sprintf("must be of type %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Const:
		return "must be " + string(Canonical(k.Want))
	case *kind.Enum:
		return "must be one of " + strings.ReplaceAll(strings.Trim(string(Canonical(k.Want)), "[]"), ",", ", ")
	case *kind.Pattern:
		return "must match " + k.Want
	case *kind.Format:
		return "must be a valid " + k.Want
	case *kind.Minimum:
		return "must be at least " + number(k.Want)
	case *kind.Maximum:
		return "must be at most " + number(k.Want)
	case *kind.ExclusiveMinimum:
		return "must be above " + number(k.Want)
	case *kind.ExclusiveMaximum:
		return "must be below " + number(k.Want)
	case *kind.MinItems:
		return fmt.Sprintf("has %d items and needs at least %d", k.Got, k.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("has %d items and may have at most %d", k.Got, k.Want)
	case *kind.MinLength:
		return fmt.Sprintf("has %d characters and needs at least %d", k.Got, k.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("has %d characters and may have at most %d", k.Got, k.Want)
	case *kind.UniqueItems:
		return fmt.Sprintf("repeats item %d as item %d", k.Duplicates[0], k.Duplicates[1])
	case *kind.AnyOf, *kind.OneOf:
		return "does not have exactly one of the allowed forms"
	}
	return "breaks the schema's " + cmp.Or(strings.Join(k.KeywordPath(), "/"), "not") + " rule"
}

// firstViolation picks the breach to report: an unwanted field before all else,
// since it often explains a missing one. A subschema may give its own code as
// "x-code", and explains its pattern in its description.
func (s *Schema) firstViolation(err error) Violation {
	list := Violations(err)
	v := list[max(0, slices.IndexFunc(list, func(v Violation) bool { return v.Keyword == "additionalProperties" }))]
	_, pointer, _ := strings.Cut(v.rule, "#")
	rule := s.document()
	for step := range jsontext.Pointer(pointer).Tokens() {
		rule, _ = rule[step].(map[string]any)
	}
	if code, ok := rule["x-code"].(string); ok && v.Code != "schema-keys" {
		v.Code = code
	}
	if about, ok := rule["description"].(string); ok && v.Keyword == "pattern" {
		v.Message = "must be " + about
	}
	return v
}

func (s *Schema) hint(v Violation) string {
	hint := "`evolve schema " + s.Name + "` prints the rules"
	if v.Keyword == "additionalProperties" {
		return "remove it: a record holds only the listed fields; " + hint
	}
	return hint
}
