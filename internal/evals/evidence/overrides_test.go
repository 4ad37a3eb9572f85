package evidence

import (
	"slices"
	"testing"

	"evolve/patterns"
	"evolve/schemas"
)

// A setting that is taken names one field of a signature, and gives it a value that may be stored.
func FuzzParseOverrides(f *testing.F) {
	for _, seed := range []string{"role=maker", " Task-Family = Release_Notes.v2 ", "role=", "case=one", "runtime=a=b"} {
		f.Add(seed)
	}
	fields := new(patterns.Signature).Fields()
	f.Fuzz(func(t *testing.T, setting string) {
		overrides, err := ParseOverrides([]string{setting})
		if err != nil {
			return
		}
		if !slices.ContainsFunc(fields[:], func(field patterns.Field) bool { return schemas.Plain(overrides[field.Name]) }) {
			t.Fatalf("%q read as %q", setting, overrides)
		}
		if _, err := ParseOverrides([]string{setting, setting}); err == nil {
			t.Fatalf("%q was taken twice", setting)
		}
	})
}
