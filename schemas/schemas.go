// Package schemas holds the JSON Schema of every record, which is the one
// statement of that record's rules, and reads records strictly against it.
//
// A schema is a file in json/. It may refer to "#/$defs/NAME", where NAME is a
// definition in json/_defs.json or another schema; [Schema.Source] puts those
// in, so that every published schema stands alone. Where a value has a pattern,
// the description beside it completes the sentence "must be ...".
package schemas

import (
	"embed"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

//go:embed json/*.json
var files embed.FS

// A Schema is the rules of one kind of record. It is compiled on first use.
// The zero Schema admits nothing.
type Schema struct {
	Name     string
	load     func() map[string]any
	compiled func() *jsonschema.Schema
}

var all = sync.OnceValue(func() map[string]*Schema {
	byName := map[string]*Schema{}
	for _, name := range Names() {
		s := &Schema{Name: name}
		s.load = sync.OnceValue(func() map[string]any { return assemble(name) })
		s.compiled = sync.OnceValue(func() *jsonschema.Schema { return must(compile(name, s.document(), true)) })
		byName[name] = s
	}
	return byName
})

// Names lists the schemas in order.
func Names() []string {
	var names []string
	for _, file := range must(fs.ReadDir(files, "json")) {
		if name := strings.TrimSuffix(file.Name(), ".json"); name != "_defs" {
			names = append(names, name)
		}
	}
	return names
}

// Get returns the named schema, or nil.
func Get(name string) *Schema { return all()[name] }

func (s *Schema) document() map[string]any {
	if s.load == nil {
		return nil
	}
	return s.load()
}

// Title says in a few words what the record is.
func (s *Schema) Title() string {
	title, _ := s.document()["title"].(string)
	return title
}

// Source returns the schema as a JSON document that stands alone.
func (s *Schema) Source() []byte {
	return append(must(json.Marshal(s.document(), json.Deterministic(true), jsontext.WithIndent("  "))), '\n')
}

// Compile compiles a schema document that may refer to nothing outside itself:
// no file is read and no address fetched. Formats are enforced.
func Compile(name string, document any) (*jsonschema.Schema, error) {
	return compile(name, document, false)
}

// compile is Compile. With firstOnly, an array is checked up to its first bad item.
func compile(name string, document any, firstOnly bool) (*jsonschema.Schema, error) {
	c := jsonschema.NewCompiler()
	c.UseLoader(closedLoader{})
	c.AssertFormat()
	url := "evolve:///" + name // with a path, so that a relative reference resolves to another address
	if err := c.AddResource(url, document); err != nil {
		return nil, err
	}
	compiled, err := c.Compile(url)
	if err == nil {
		limitBreaches(compiled, firstOnly)
	}
	return compiled, err
}

type closedLoader struct{}

func (closedLoader) Load(string) (any, error) {
	return nil, errors.New("a schema may refer only to its own parts")
}

var common = sync.OnceValue(func() map[string]any { return parse("_defs") })

func parse(name string) (document map[string]any) {
	if err := json.Unmarshal(must(files.ReadFile("json/"+name+".json")), &document); err != nil {
		panic("schemas: " + name + ": " + err.Error())
	}
	return document
}

// assemble returns the named schema with every definition that it needs.
func assemble(name string) map[string]any {
	document, defs := parse(name), map[string]any{}
	var gather func(node any)
	gather = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, child := range node {
				gather(child)
			}
		case map[string]any:
			ref, _ := node["$ref"].(string)
			if def, ok := strings.CutPrefix(ref, "#/$defs/"); ok && defs[def] == nil {
				if defs[def] = common()[def]; defs[def] == nil {
					defs[def] = parse(def)
				}
				gather(defs[def])
			}
			for _, child := range node {
				gather(child)
			}
		}
	}
	if own, ok := document["$defs"].(map[string]any); ok {
		defs = own
	}
	gather(document)
	document["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	document["$defs"] = defs
	return document
}

// must is for the embedded files, whose faults a test finds before any user.
func must[T any](v T, err error) T {
	if err != nil {
		panic("schemas: " + err.Error())
	}
	return v
}
