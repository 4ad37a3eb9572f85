package history

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/compare"
	"evolve/trials"
)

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

func TestCarriedOverResultsCountOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	checkFalseSteps(t, "three runs, each kept for three versions", func() []evals.Version {
		runs := synthetic(3, 20, func(int, int) evals.Row { return noisy(random, 0.5) })
		return synthetic(8, 20, func(v, c int) evals.Row { return runs[v/3].Runs.At(c) })
	})
}

// Cases come and go, runs and whole versions are lost, and the model changes.
func TestStepsOfUntidyHistoriesAreInOrder(t *testing.T) {
	random, steps := rand.New(rand.NewPCG(6, 6)), 0
	for range 100 {
		var level float64
		var dead bool
		var model string
		h, err := Of(synthetic(2+random.IntN(14), 25, func(v, c int) evals.Row {
			if c == 0 && random.IntN(3) == 0 {
				level, dead, model = random.Float64(), random.IntN(4) == 0, []string{"", "a", "a", "b"}[random.IntN(4)]
			}
			row := noisy(random, level)
			row.Model = model
			if dead || random.IntN(20) == 0 {
				return evals.Row{Error: []trials.ErrorClass{"", trials.Timeout, trials.Outage}[random.IntN(3)]}
			}
			return row
		}), Options{})
		end := 0
		for _, s := range h.Steps {
			if err != nil || s.Start < end || s.End <= s.Start || h.Versions[s.Start].Mean == nil || h.Versions[s.End].Mean == nil {
				t.Fatalf("steps %q, error %v", spelled(h.Steps), err)
			}
			end, steps = s.End, steps+1
		}
	}
	if steps < 30 {
		t.Errorf("only %d steps were found", steps)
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
