package packages

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
)

// Whatever a package and a reviewer's file hold, report-v2 is JSON in ASCII, and the reviewer changes none of it.
func FuzzPackage(f *testing.F) {
	f.Add(definition("")+"See [it](references/a.md) and assets/b.png.\n",
		"cases:\n- {id: a, prompt: b, trigger_expected: true, rubric: [c], assertions: [{type: contains, target: d, weight: 2}]}\n",
		"reviewer: me\nfindings:\n- {severity: high, evidence: a, remedy: b}\ncoverage:\n- {branch: a, state: exercised}\n")
	f.Add("---\nname: [é]\nversion: 1.50\n---\n", "- a", `[{"package": "other"}]`)
	f.Fuzz(func(t *testing.T, definition, cases, findings string) {
		dir := t.TempDir()
		testenv.Write(t, dir, "skills/tidy/SKILL.md", definition, "skills/tidy/"+casesFile, cases, "findings.yaml", findings)
		audit := Run([]string{dir}, nil)
		var before, after strings.Builder
		testenv.Check(t, audit.WriteRecords(&before))
		if !jsontext.Value(before.String()).IsValid() || strings.ContainsFunc(before.String(), func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Fatal(before.String())
		}
		if err := audit.Merge(filepath.Join(dir, "findings.yaml")); err != nil && !fault.Is(err, "findings-invalid") {
			t.Fatal(err)
		}
		audit.WriteReview(io.Discard)
		testenv.Check(t, audit.WriteRecords(&after))
		if after.String() != before.String() {
			t.Fatalf("the record became %s", after.String())
		}
	})
}
