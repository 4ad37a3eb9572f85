package compare

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
)

// realRuns returns the twenty real runs without the skill, each with all its cases in one order.
func realRuns(t *testing.T) (runs []evals.List) {
	set, err := formats.Load(t.Context(), []string{testenv.Shared(t, "samples/reruns/gke.tsv")}, formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	byRepeat := map[int]evals.List{}
	for row := range set.All() {
		if evals.NoSkill(row.Arm) {
			byRepeat[row.Repeat] = append(byRepeat[row.Repeat], row)
		}
	}
	for _, repeat := range slices.Sorted(maps.Keys(byRepeat)) {
		slices.SortFunc(byRepeat[repeat], func(a, b evals.Row) int { return strings.Compare(a.Case, b.Case) })
		runs = append(runs, byRepeat[repeat])
	}
	if len(runs) != 20 {
		t.Fatalf("%d runs", len(runs))
	}
	return runs
}

// deal gives each arm whole runs of some cases, and never the same run.
func deal(rng *rand.Rand, runs []evals.List, cases []int, repeats int) (arms [2]evals.List) {
	for i, run := range rng.Perm(len(runs))[:2*repeats] {
		for _, c := range cases {
			arms[i%2] = append(arms[i%2], runs[run][c])
		}
	}
	return arms
}

var draws = flag.Int("draws", 150, "comparisons for each rate")

func TestZeroingThreeOf24ReliableCasesIsCaught(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	reliable := func(prefix string, cases int) (text string) {
		run := func() int { return min(1, rng.IntN(33)) }
		for i := range cases {
			text += fmt.Sprintf(" %s%d:%d,%d,%d", prefix, i, run(), run(), run())
		}
		return text
	}
	caught := 0
	for range *draws {
		if mustCompare(t, arm(reliable("a", 21)+reliable("z", 3)), arm(reliable("a", 21)+suite("z", 3, "0,0,0"))).Harmful() {
			caught++
		}
	}
	t.Logf("at three repeats, harmful in %d of %d", caught, *draws)
	if 100*caught < 90**draws {
		t.Error("want 90% or more")
	}
}

func TestCasesThatCollapseTogetherAreBroken(t *testing.T) {
	const steady, zeroed, coin = "1,1,1", "0,0,0", "1,0,1"
	for title, tc := range map[string]struct {
		baseline, candidate string
		broken              int
	}{
		"one is only a suspect":     {suite("z", 1, steady), suite("z", 1, zeroed), 0},
		"two are clear":             {suite("z", 2, steady), suite("z", 2, zeroed), 2},
		"a small fall is none":      {suite("z", 2, steady), suite("z", 2, ".8,.8,.8"), 0},
		"single runs show none":     {suite("z", 9, "1"), suite("z", 9, "0"), 0},
		"two among coins are luck":  {suite("z", 2, steady) + suite("c", 6, coin), suite("z", 2, zeroed) + suite("c", 6, "0,1,0"), 0},
		"three among coins are not": {suite("z", 3, steady) + suite("c", 6, coin), suite("z", 3, zeroed) + suite("c", 6, "0,1,0"), 3},
	} {
		if c := mustCompare(t, arm(tc.baseline), arm(tc.candidate)); len(c.Broken()) != tc.broken {
			t.Errorf("%s: %v", title, c.Broken())
		}
	}
}

func TestALenientRoundIsNoGain(t *testing.T) {
	baseline, candidate := arm(suite("a", 20, ".5,.6,.7")), arm(suite("a", 20, ".55,.6,.75"))
	if c := mustCompare(t, baseline, candidate); c.Verdict != Unclear || !c.Drifted {
		t.Errorf("%s, with p %g", c.Verdict, c.P)
	}
}

// The suite is 21 real cases, with all their noise, and three that always pass.
func TestBrokenCasesAreFoundAmongRealNoise(t *testing.T) {
	runs := realRuns(t)
	for _, repeats := range []int{1, 3, 5, 7, 10} {
		rng := rand.New(rand.NewPCG(2, uint64(repeats)))
		var caught, named int
		for range *draws {
			arms := deal(rng, runs, rng.Perm(40)[:21], repeats)
			c := mustCompare(t, append(arms[0], arm(suite("z", 3, times(repeats, "1")))...), append(arms[1], arm(suite("z", 3, times(repeats, "0")))...))
			if c.Harmful() {
				caught++
			}
			if flagged := append(c.Broken(), c.Suspects()...); slices.Contains(flagged, "z0") && slices.Contains(flagged, "z2") {
				named++
			}
		}
		t.Logf("%d repeats: harmful in %d of %d", repeats, caught, *draws)
		if named < *draws || repeats >= 3 && 100*caught < 95**draws {
			t.Errorf("%d repeats: the cases were named %d times", repeats, named)
		}
	}
}

// Cases that pass like coins collapse by chance more often than any others.
func TestChanceRarelyBreaksACase(t *testing.T) {
	const tries = 2000
	rng := rand.New(rand.NewPCG(5, 6))
	coins := func() (text string) {
		for i := range 8 {
			text += fmt.Sprintf(" c%d:%d,%d,%d", i, rng.IntN(2), rng.IntN(2), rng.IntN(2))
		}
		return text
	}
	broke := 0
	for range tries {
		if len(mustCompare(t, arm(coins()), arm(coins())).Broken()) > 0 {
			broke++
		}
	}
	t.Logf("some case broke in %d of %d", broke, tries)
	if 64*broke > tries {
		t.Error("want once in 64 or less")
	}
}
