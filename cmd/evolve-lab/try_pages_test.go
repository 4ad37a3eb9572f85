//go:build unix

package main

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
)

// The agent writes the page's report, and the judge keeps what it reads and prints the page's ruling.
func TestTheJSONOfTheTryPages(t *testing.T) {
	exhibit := testenv.Recipe(t, "judge-input")
	testenv.Home(t)
	dir := testenv.Folder(t,
		"notes/SKILL.md", "",
		"notes/evals/files/minor.log", "",
		"notes/evals/evals.json", strings.Replace(testenv.Recipe(t, "suite"), `"Each entry`, `"It is short", "Each entry`, 1),
		"triggers.json", testenv.Recipe(t, "trigger-set"),
		"report.json", testenv.Recipe(t, "agent-report"),
		"ruling.json", testenv.Recipe(t, "judge-ruling"))
	t.Chdir(dir)
	for suite, want := range map[string]string{"notes/evals/evals.json": "0.33 → 0.33", "triggers.json": "0.50 → 0.50"} {
		var out strings.Builder
		cli.Run(t.Context(), program, &cli.Env{Stdout: &out, Stderr: &out}, []string{
			"try", "notes", "--against", "none", "--evals", suite, "--yes", "--max-runs", "4", "--jobs", "1", "--state-root", testenv.TempDir(t),
			"--judge-run", "cat >seen.json; cat ruling.json",
			"--harness", "command", "--", "sh", "-c", `cp "$0" "$EVOLVE_REPORT"; echo a >NOTES.md`, "report.json",
		})
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %s in\n%s", want, &out)
		}
	}
	var shown, seen map[string]jsontext.Value
	if err := errors.Join(json.Unmarshal([]byte(exhibit), &shown), json.Unmarshal(testenv.Must(os.ReadFile("seen.json")), &seen)); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(slices.Sorted(maps.Keys(shown)), slices.Sorted(maps.Keys(seen))) {
		t.Errorf("the judge read %s", seen)
	}
}
