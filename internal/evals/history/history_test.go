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
	"evolve/internal/evals/compare"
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

func spelled(steps []Step) string {
	var words []string
	for _, s := range steps {
		words = append(words, fmt.Sprint(s.Verdict, " ", s.From, "-", s.To))
	}
	return strings.Join(words, ", ")
}

func TestRealReruns(t *testing.T) {
	table := testenv.Shared(t, "samples/reruns/gke.tsv")
	if h := follow(gather(t, "without_skill", table)); len(h.Versions) != 20 || len(h.Steps) > 0 {
		t.Errorf("%d runs of no skill have the steps %q", len(h.Versions), spelled(h.Steps))
	}
	h := follow(gather(t, "", table))
	if len(h.Steps) != 1 {
		t.Fatalf("steps are %q, want one", spelled(h.Steps))
	}
	if s := h.Steps[0]; s.Verdict != compare.Better || s.From > "14" || s.To < "16" || s.To > "18" || math.Abs(s.Gain-0.09) > 0.02 {
		t.Errorf("got %+v, want about nine points from 13 to 17", s)
	}
}

// shuffled deals each case's runs to the versions afresh, so that no version differs.
func shuffled(random *rand.Rand, versions []evals.Version, kept int) []evals.Version {
	dealt := make([][]int, versions[0].Runs.Len())
	for c := range dealt {
		dealt[c] = random.Perm(len(versions))
	}
	return synthetic(kept, len(dealt), func(v, c int) evals.Row { return versions[dealt[c][v]].Runs.At(c) })
}

func checkFalseSteps(t *testing.T, name string, history func() []evals.Version) {
	const draws = 160
	found := 0
	for range draws {
		found += min(1, len(follow(history()).Steps))
	}
	t.Logf("%s: a step in %d of %d", name, found, draws)
	if found > draws/16 {
		t.Errorf("%s: that is more than one in 16", name)
	}
}

func TestFalseStepsInRealRuns(t *testing.T) {
	table, random := testenv.Shared(t, "samples/reruns/gke.tsv"), rand.New(rand.NewPCG(1, 1))
	with, without := gather(t, "", table), gather(t, "without_skill", table)
	checkFalseSteps(t, "each case's runs shuffled", func() []evals.Version { return shuffled(random, with, 20) })
	checkFalseSteps(t, "whole reruns shuffled", func() []evals.Version {
		random.Shuffle(len(without), func(i, j int) { without[i], without[j] = without[j], without[i] })
		return without
	})
}

func TestFalseStepsInSyntheticRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	climb := synthetic(12, 20, func(v, _ int) evals.Row { return noisy(random, 0.3+0.04*float64(v)) })
	for _, versions := range []int{2, 4, 12} {
		checkFalseSteps(t, fmt.Sprint(versions, " versions"), func() []evals.Version { return shuffled(random, climb, versions) })
	}
}

func TestSteps(t *testing.T) {
	for want, means := range map[string][]float64{
		"BETTER v0-v1":               {0.4, 0.6},
		"WORSE v4-v5":                {0.6, 0.6, 0.6, 0.6, 0.6, 0.4},
		"WORSE v2-v3, BETTER v3-v4":  {0.6, 0.6, 0.6, 0.3, 0.6, 0.6},
		"BETTER v2-v3, BETTER v6-v7": {0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0.5, 0.7, 0.7, 0.7},
		"BETTER v2-v8":               {0.3, 0.3, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.6, 0.6},
	} {
		random := rand.New(rand.NewPCG(3, 3))
		h := follow(synthetic(len(means), 100, func(v, _ int) evals.Row { return noisy(random, means[v]) }))
		if got := spelled(h.Steps); got != want {
			t.Errorf("%v has the steps %q, want %q", means, got, want)
		}
		if noise := *h.Versions[0].Noise; math.Abs(noise-0.0196) > 0.004 {
			t.Errorf("%v has the noise %v, want about 1.96 × 0.1 / √100", means, noise)
		}
	}
}

func TestOnlyWhatIsSharedIsCompared(t *testing.T) {
	only := func(row evals.Row, kept bool) evals.Row {
		if kept {
			return row
		}
		return evals.Row{}
	}
	pass, fail := graded("+a"), graded("-a")
	for name, c := range map[string]struct {
		before, after func(c int) evals.Row
		suite         SuiteChange
		steps         string
	}{
		"hard cases are dropped": {
			before: func(c int) evals.Row { return []evals.Row{pass, fail}[c%2] },
			after:  func(c int) evals.Row { return only(pass, c%2 == 0) },
			suite:  SuiteChange{Removed: 20},
		},
		"a gain, as cases are dropped": {
			before: func(int) evals.Row { return graded("+a", "-b") },
			after:  func(c int) evals.Row { return only(graded("+a", "+b"), c < 15) },
			suite:  SuiteChange{Removed: 25}, steps: "BETTER v1-v2",
		},
		"a failing check is dropped": {
			before: func(int) evals.Row { return graded("+a", "-b") },
			after:  func(int) evals.Row { return pass },
			suite:  SuiteChange{Rechecked: 40},
		},
		"a new check hides a gain": {
			before: func(int) evals.Row { return graded("+a", "-b") },
			after:  func(int) evals.Row { return graded("+a", "+b", "-c", "-d") },
			suite:  SuiteChange{Rechecked: 40}, steps: "BETTER v1-v2",
		},
		"the prompts are rewritten": {
			before: func(c int) evals.Row { return evals.Row{Scored: true, Content: evals.Fingerprint{1, byte(c)}} },
			after: func(c int) evals.Row {
				return evals.Row{Scored: true, Score: pass.Score, Content: evals.Fingerprint{2, byte(c)}}
			},
			suite: SuiteChange{Rewritten: 40},
		},
		"the model is changed": {
			before: func(int) evals.Row { return evals.Row{Scored: true, Model: "small"} },
			after:  func(int) evals.Row { return evals.Row{Scored: true, Score: pass.Score, Model: "large"} },
		},
		"runs are lost": {
			before: func(int) evals.Row { return pass },
			after:  func(c int) evals.Row { return []evals.Row{pass, {Error: trials.RateLimit}}[c%2] },
		},
		"runs time out": {
			before: func(int) evals.Row { return pass },
			after:  func(c int) evals.Row { return []evals.Row{pass, {Error: trials.Timeout}}[c%2] },
			steps:  "WORSE v1-v2",
		},
	} {
		h := follow(synthetic(4, 40, func(v, i int) evals.Row { return []func(int) evals.Row{c.before, c.after}[v/2](i) }))
		if got := spelled(h.Steps); got != c.steps || h.Versions[2].Suite != c.suite || h.Versions[3].SuiteChanged {
			t.Errorf("%s: steps %q and %+v, want %q and %+v", name, got, h.Versions[2].Suite, c.steps, c.suite)
		}
	}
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
