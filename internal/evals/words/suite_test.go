package words

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/text/plain"
	"evolve/trials"
)

func TestWordsComeOutWithNoCredential(t *testing.T) {
	text := "never says ghp_" + strings.Repeat("aB3x", 9)
	book := Book{"1": text}
	book.addCheck(text)
	shown := trials.Assessment{Cases: []trials.CaseScores{{ID: "1"}}}.Relabel(book.Case)
	for _, got := range []string{book.Case("1"), shown.Cases[0].ID, book.Check(evals.Check{Name: text}.ID())} {
		if got != "never says [redacted]" {
			t.Errorf("got %q", got)
		}
	}
}

func FuzzAddSuite(f *testing.F) {
	for _, seed := range []string{
		`{"evals": [{"checks": ["a", {"type": "contains", "value": "b"}, {"c": [1, null]}]}]}`,
		`[{"a": `, `{"a"}`, `[[]] {}`, strings.Repeat("[", 3000) + strings.Repeat("]", 3000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "evals.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		book := Book{}
		if err := book.AddSuite(path); err != nil && jsontext.Value(text).IsValid() {
			t.Errorf("JSON is refused: %v", err)
		}
		for id, found := range book {
			if id != evals.CaseID(found) && book.Check(evals.Check{Name: found}.ID()) != plain.Redact(found) {
				t.Errorf("%q does not hash to %s", found, id)
			}
		}
	})
}
