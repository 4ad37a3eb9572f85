// Package words finds the user's own words for the cases and checks that a ledger
// holds as digests. A text stands for a digest only if it hashes to it, so a file
// about something else can do no harm.
package words

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"evolve/internal/evals"
	"evolve/internal/text/plain"
)

// A Book holds words by what is stored for them. They are for display only, and come out with no credential.
type Book map[string]string

// Case returns what the user calls a case, or "".
func (b Book) Case(id string) string { return plain.Redact(b[id]) }

// Check returns the words of a check, or "".
func (b Book) Check(id string) string { return plain.Redact(b[evals.WordsOfCheck(id)]) }

func (b Book) addCheck(text string) { b[evals.WordsOfCheck(evals.Check{Name: text}.ID())] = text }

// AddRows takes the names of the rows' cases and checks.
func (b Book) AddRows(rows iter.Seq[evals.Row]) {
	added := map[string]bool{}
	for row := range rows {
		b[row.Case] = row.Label
		for _, check := range row.Checks {
			if !added[check.Name] {
				added[check.Name] = true
				b.addCheck(check.Name)
			}
		}
	}
}

const nearbyBudget = 32 << 20 // bytes that are read unasked

// usualPlaces returns where a skill keeps its suite, and skill-creator its gradings.
func usualPlaces() []string {
	places := []string{"evals.json", "evals/evals.json", "*/evals/evals.json", "skills/*/evals/evals.json", ".*/skills/*/evals/evals.json"}
	for _, file := range []string{"benchmark.json", "*/*/grading.json", "*/*/*/grading.json"} {
		for _, workspace := range []string{"", "*-workspace/", "skills/*-workspace/"} {
			places = append(places, workspace+"iteration-*/"+file)
		}
	}
	return places
}

// AddNearby takes the suites in the usual places under dir, and passes over any that it cannot read.
func (b Book) AddNearby(dir string) {
	left := int64(nearbyBudget)
	for _, place := range usualPlaces() {
		found, _ := fs.Glob(os.DirFS(dir), place)
		for _, name := range found {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= left {
				left -= info.Size()
				_ = b.AddSuite(path)
			}
		}
	}
}
