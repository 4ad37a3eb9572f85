package outputs

import (
	_ "embed" // the contract
	"errors"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/schemas"
)

// Contract is the JSON Schema that every skill's output must meet.
//
//go:embed skill-output.json
var Contract []byte

// MaxOutput is the size of the largest output, in bytes.
const MaxOutput = 64 << 20

const maxSchemaBytes = 4 << 20

// schemaLimits are low, since compiling takes time by the square of a schema's parts.
var schemaLimits = schemas.Limits{Values: 50_000, Objects: 10_000, Keys: 10_000}

// statuses are the values of status.
var statuses = []string{"success", "partial", "error", "dry_run"}

// A Schema is a skill's own rules, which apply on top of the Contract.
type Schema = jsonschema.Schema

var contract = sync.OnceValue(func() *Schema {
	s, err := compile(Contract, "skill-output.json")
	if err != nil {
		panic(err) // the file is embedded, and tested
	}
	return s
})

// LoadSchema reads a skill's own schema, which may refer only to its own parts.
func LoadSchema(path string) (*Schema, error) {
	text, err := files.ReadFile(path, maxSchemaBytes)
	if err != nil {
		return nil, err
	}
	return compile(text, path)
}

func compile(text []byte, name string) (*Schema, error) {
	document, err := schemaLimits.Parse(text)
	if err != nil {
		return nil, fault.InFile(err, name)
	}
	s, err := schemas.Compile("output", document)
	if err == nil {
		return s, nil
	}
	if _, outside := errors.AsType[*jsonschema.LoadURLError](err); outside {
		return nil, fault.Refuse("invalid-schema", "refers to a schema outside itself; nothing is fetched or read").At(name, 0).
			WithHint(`copy that schema under "$defs" and refer to it as "#/$defs/NAME"`)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if list := schemas.Violations(invalid.Err); len(list) > 0 {
			v := list[0]
			return nil, fault.Refuse("invalid-schema", "%s, so this is not a JSON Schema", v.Message).
				In(schemas.FieldName(v.Path)).At(name, schemas.LineOf(text, v.Path))
		}
	}
	return nil, fault.Refuse("invalid-schema", "is not a usable JSON Schema: %w", err).At(name, 0)
}
