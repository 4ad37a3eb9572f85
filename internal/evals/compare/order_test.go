package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evolve/internal/evals"
	"evolve/internal/evals/formats"
)

// drawTable draws the rows of one file, with lost, failed, cached and absent runs among them.
func drawTable(r *rapid.T, file int, numbered bool) (rows []string) {
	results := rapid.SampledFrom([]string{"0,,", "1,,", "1,,", "0.5,,", "0,HTTP 429,", ",timeout,", "1,,true", "0,,true", "absent"})
	cases, repeats := rapid.IntRange(1, 5).Draw(r, "cases"), rapid.IntRange(1, 3).Draw(r, "repeats")
	for i := range 2 * cases * repeats {
		arm, name, repeat := []string{"old", "new"}[i%2], i/2%cases, ""
		if numbered {
			repeat = fmt.Sprint(i / 2 / cases)
		}
		if result := results.Draw(r, "result"); result != "absent" {
			rows = append(rows, fmt.Sprintf("c%d,%s,%s,%s,%d", name, arm, repeat, result, 10+file))
		}
	}
	return append(rows, fmt.Sprintf("c0,old,9,1,,,%d", file), fmt.Sprintf("c0,new,9,0,,,%d", file))
}

// answer reads the tables in the order given. It spells their comparison, and the pairs that a test would record.
func answer(r *rapid.T, dir string, tables [][]string) (comparison, pairs string) {
	var paths []string
	for i, rows := range tables {
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i, ".csv")))
		if err := os.WriteFile(paths[i], []byte("case,arm,repeat,score,error,cached,tokens\n"+strings.Join(rows, "\n")), 0o600); err != nil {
			r.Fatal(err)
		}
	}
	set, err := formats.Load(r.Context(), paths, formats.Options{})
	if err != nil {
		r.Fatal(err)
	}
	baseline, candidate, err := evals.Pair(set, set, evals.Choice{}, evals.Choice{})
	if err != nil {
		r.Fatal(err)
	}
	c, err := Arms(baseline, candidate, Options{})
	if err != nil {
		r.Fatal(err)
	}
	interval := fmt.Sprint(c.Interval)
	c.Interval = nil
	for m := range evals.Match(baseline, candidate).Cases() {
		for _, g := range m.Alike() {
			for i := range min(len(g.Baseline), len(g.Candidate)) {
				pairs += fmt.Sprintln(g.Baseline[i].ID(), g.Candidate[i].ID())
			}
		}
	}
	return fmt.Sprintf("%+v %s", c, interval), pairs
}

func TestTheOrderOfFilesAndRowsChangesNothing(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		numbered := rapid.Bool().Draw(r, "numbered")
		var tables, shuffled [][]string
		for file := range rapid.IntRange(1, 3).Draw(r, "files") {
			tables = append(tables, drawTable(r, file, numbered))
			shuffled = append(shuffled, rapid.Permutation(tables[file]).Draw(r, "rows"))
		}
		want, wantPairs := answer(r, dir, tables)
		got, gotPairs := answer(r, dir, rapid.Permutation(shuffled).Draw(r, "order"))
		if got != want {
			r.Fatalf("reordered:\n%s\nwant:\n%s", got, want)
		}
		if numbered && gotPairs != wantPairs { // without numbers, a case's rows are its repeats in order
			r.Fatalf("other runs were paired")
		}
	})
}
