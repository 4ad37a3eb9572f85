package formats

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evolve/internal/evals"
)

// Each of these has the marker zebra or 203, and would survive a careless slug.
var planted = []string{
	"admin:zebra@203.0.113.5", "customers/zebra/contract.pdf", "llm.zebra.acme.com:8443", "zebra.acme.com", "203.0.113.5",
	"zebra@acme.com", "arn:aws:iam::203000000000:role/zebra", "/home/zebra", "root:zebra",
}

// storable returns all of a row that may reach a ledger as a name.
func storable(r evals.Row) []string {
	names := []string{
		r.Case, r.Model, r.Runtime, r.Symptom, r.Phase, string(r.Error),
		evals.Family(r.Model), evals.RuntimeFamily(r.Runtime), evals.Arm{Name: r.Arm}.StoredName(),
	}
	for _, check := range r.Checks {
		names = append(names, check.ID())
	}
	return names
}

// TestPlantedNamesNeverReachARow puts a private name in place of each JSON string and
// key, XML attribute and CSV cell of each fixture in turn.
func TestPlantedNamesNeverReachARow(t *testing.T) {
	quoted, cell := regexp.MustCompile(`"([^"\n]+)"`), regexp.MustCompile(`([^,;\t|\r\n"]+)`)
	leak, digest := regexp.MustCompile(`zebra|203`), regexp.MustCompile(`[0-9a-f]{24}$`)
	tried := map[string]int{}
	for _, archive := range fixtures(t) {
		t.Chdir(t.TempDir())
		files := map[string]string{}
		for _, f := range archive.Files {
			if !strings.HasPrefix(f.Name, "read ") {
				files[f.Name] = string(f.Data)
				write(t, f.Name, files[f.Name])
			}
		}
		for n, name := range slices.Sorted(maps.Keys(files)) {
			text, fields := files[name], quoted
			if strings.HasSuffix(name, "sv") {
				fields = cell
			}
			source, _, _ := strings.Cut(name, "/")
			for i, at := range fields.FindAllStringSubmatchIndex(text, -1) {
				private := planted[(n+i)%len(planted)]
				write(t, name, text[:at[2]]+private+text[at[3]:])
				set, err := Load(t.Context(), []string{source}, Options{Model: private, Runtime: private})
				if err != nil {
					continue
				}
				tried[set.Format]++
				for r := range set.All() {
					for _, stored := range storable(r) {
						if leak.MatchString(digest.ReplaceAllString(stored, "")) {
							t.Fatalf("%s, with %s for %s: %q would be stored", name, private, text[at[2]:at[3]], stored)
						}
					}
				}
			}
			write(t, name, text)
		}
	}
	for _, format := range Names() {
		if tried[format] == 0 {
			t.Errorf("no file of %s was read", format)
		}
	}
}
