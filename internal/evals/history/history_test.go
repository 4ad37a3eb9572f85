package history

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
	"evolve/trials"
	"evolve/trials/stats"
)

func gather(t testing.TB, arm string, paths ...string) []evals.Version {
	t.Helper()
	read := func(path string) (*evals.Set, error) {
		return formats.Load(t.Context(), []string{path}, formats.Options{Columns: evals.VersionColumns()})
	}
	versions, _, err := Gather(Sources{Paths: paths, Choice: evals.VersionChoice{Choice: evals.Choice{Arm: arm}}, Read: read})
	if err != nil {
		t.Fatal(err)
	}
	return versions
}

func follow(versions []evals.Version) History { return testenv.Must(Of(versions, Options{})) }

// synthetic makes versions v0, v1 and so on, of one run a case.
func synthetic(versions, cases int, run func(version, c int) evals.Row) (all []evals.Version) {
	for v := range versions {
		var rows evals.List
		for c := range cases {
			row := run(v, c)
			row.Case, row.Label = fmt.Sprint("c", c), fmt.Sprint("c", c)
			if row.Scored || row.Error != "" {
				rows = append(rows, row)
			}
		}
		all = append(all, evals.Version{Name: fmt.Sprint("v", v), Runs: evals.Arm{Rows: rows}})
	}
	return all
}

func noisy(random *rand.Rand, mean float64) evals.Row {
	score := min(1, max(0, mean+0.1*random.NormFloat64()))
	return evals.Row{Scored: true, Score: stats.NewRatio(int64(math.Round(100*score)), 100)}
}

// graded returns a run of checks such as "+passed" and "-failed".
func graded(checks ...string) evals.Row {
	row, passed := evals.Row{Scored: true}, 0
	for _, c := range checks {
		row.Checks = append(row.Checks, evals.Check{Name: c[1:], Verdict: evals.VerdictOf(c[0] == '+')})
		passed += strings.Count(c[:1], "+")
	}
	row.Score = stats.NewRatio(int64(passed), int64(len(checks)))
	return row
}

func TestChecks(t *testing.T) {
	runs := []evals.Row{
		graded("+easy", "+helped", "-never", "+wobbly", "-mended", "+broke", "-dropped"),
		graded("+easy", "+helped", "-never", "-wobbly", "-mended", "+broke"),
		{Error: trials.RateLimit},
		graded("+easy", "+helped", "-Never.", "+wobbly", "+mended", "-broke"),
		graded("-never", "+easy", "+helped", "-wobbly", "+mended", "-broke"),
	}
	versions := synthetic(len(runs), 1, func(v, _ int) evals.Row { return runs[v] })
	versions[0].Without = synthetic(1, 1, func(int, int) evals.Row { return graded("+easy", "-helped") })[0].Runs
	spell := func(last int) (lines []string) {
		for _, c := range testenv.Must(Of(versions, Options{Last: last})).Checks {
			lines = append(lines, fmt.Sprintf("%s %d/%d %s %s%s idle=%t retired=%t", c.Words, c.Failed, c.Runs, c.Status, c.FailingSince, c.PassingSince, c.Idle, c.Retired))
		}
		return lines
	}
	want := []string{
		"broke 2/4 flaky v3 idle=false retired=false",
		"never 4/4 always-fails  idle=false retired=false",
		"wobbly 2/4 flaky  idle=false retired=false",
		"mended 2/4 flaky v3 idle=false retired=false",
		"easy 0/4 always-passes  idle=true retired=false",
		"helped 0/4 always-passes  idle=false retired=false",
		"dropped 1/1 always-fails  idle=false retired=true",
	}
	if got := spell(0); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if got := spell(2); len(got) != 6 || !slices.Contains(got, "broke 2/2 always-fails  idle=false retired=false") {
		t.Errorf("over the last two, got\n%s", strings.Join(got, "\n"))
	}
}

func TestGatherNamesAndOrdersVersions(t *testing.T) {
	const one = "case,score\na,1\n"
	dir := testenv.Folder(t,
		"files/r10.csv", one, "files/r9.csv", one, "ws/v10/r.csv", one, "ws/v2/r.csv", one, "ws/v11/notes.txt", "under way",
		"numbers.csv", "Version,case,score\n1.10,a,1\n1.9,a,0\n", "commits.csv", "version,case,score\nf00d,b,1\n0abc,a,0\nf00d,a,0\n",
		"arms.csv", "arm,case,score\nterse,a,1\nlong,a,0\n")
	for paths, want := range map[string]string{
		"files": "r9.csv r10.csv", "files/r10.csv files/r9.csv": "r9.csv r10.csv", "ws": "v2 v10", "ws/v2/r.csv ws/v10/r.csv": "v2 v10",
		"ws/v2/r.csv files/r9.csv": "r.csv r9.csv", "files/r9.csv files/r9.csv": "r9.csv r9.csv", "files/r9.csv": "r9.csv",
		"numbers.csv": "1.9 1.10", "commits.csv": "f00d 0abc", "arms.csv": "terse long",
	} {
		var whole, names []string
		for path := range strings.FieldsSeq(paths) {
			whole = append(whole, filepath.Join(dir, path))
		}
		for _, v := range gather(t, "", whole...) {
			names = append(names, v.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gives %q, want %q", paths, got, want)
		}
	}
}

// BenchmarkHistory reads and follows 100 synthetic versions of 1,000 cases, with one slow gain and one fall.
func BenchmarkHistory(b *testing.B) {
	random := rand.New(rand.NewPCG(4, 4))
	var table strings.Builder
	table.WriteString("version,case,score\n")
	for v := range 100 {
		mean := 0.5 + 0.01*float64(min(max(v-30, 0), 10)) - 0.05*float64(v/80)
		for c := range 1000 {
			fmt.Fprintf(&table, "v%d,case-%d,%.1f\n", v, c, noisy(random, mean).Score.Float())
		}
	}
	path := filepath.Join(testenv.Folder(b, "runs.csv", table.String()), "runs.csv")
	for b.Loop() {
		if h := follow(gather(b, "", path)); len(h.Steps) != 2 {
			b.Fatal(spelled(h.Steps))
		}
	}
}
