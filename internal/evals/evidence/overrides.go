package evidence

import (
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/patterns"
	"evolve/schemas"
)

// Overrides are signature fields that the user has set, by name.
type Overrides map[string]string

// ParseOverrides reads FIELD=VALUE settings. The schema judges the values later.
func ParseOverrides(settings []string) (Overrides, error) {
	var names []string
	known, overrides := map[string]bool{}, Overrides{}
	for _, field := range new(patterns.Signature).Fields() {
		names, known[field.Name] = append(names, field.Name), true
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(strings.ToLower(setting), "=")
		name = strings.ReplaceAll(strings.TrimSpace(name), "-", "_")
		if value = strings.TrimSpace(value); !known[name] || len(value) < 2 || !schemas.Plain(value) {
			return nil, fault.Refuse("usage", "--set takes FIELD=VALUE, where the value is 2 to 64 letters, digits and . _ -, and no credential").
				WithHint("the fields are %s", strings.Join(names, ", "))
		}
		if _, repeated := overrides[name]; repeated {
			return nil, fault.Refuse("usage", "--set gives %s more than once, and a field takes one value", name)
		}
		overrides[name] = evals.Slug(name, value)
	}
	return overrides, nil
}

// Apply sets the overridden fields of s.
func (o Overrides) Apply(s *patterns.Signature) {
	for _, field := range s.Fields() {
		if value, ok := o[field.Name]; ok {
			*field.Value = value
		}
	}
}
