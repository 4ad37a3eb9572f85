package calibrate

import (
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

// A bound is what one cell of the table must stay within, in percent.
type bound struct {
	rule, world string
	draws       int
	low, high   float64
}

func hold(t *testing.T, worlds []World, bounds []bound) {
	for _, b := range bounds {
		t.Run(b.rule+" in "+b.world, func(t *testing.T) {
			t.Parallel()
			rule := Rules()[slices.IndexFunc(Rules(), func(r Rule) bool { return r.String() == b.rule })]
			world := worlds[slices.IndexFunc(worlds, func(w World) bool { return w.Name == b.world })]
			percent, err := rule.Accepted(world, b.draws, 1)
			if err != nil || percent < b.low || percent > b.high {
				t.Errorf("accepted %.1f%% (error: %v), want %g to %g", percent, err, b.low, b.high)
			}
		})
	}
}

const standard = "evolve, 10/3/10 x 3"

func TestSyntheticWorlds(t *testing.T) {
	hold(t, Synthetic(), []bound{
		{`"the mean is higher", 5/3/5 x 3`, "placebo", 500, 35, 55}, // the worlds do fool a naive rule
		{`"a win and no loss", 5/3/5 x 1`, "placebo", 500, 6.25, 16},
		{standard, "placebo", 1000, 0, 3},
		{standard, "overfit", 500, 0, 10},
		{standard, "harmful", 1000, 0, 4},
		{standard, "good", 1000, 91, 100},
		{"stated, no loss attributable, 5/3/5 x 1", "placebo", 500, 0, 3},
		{"stated, every loss attributable, 5/3/5 x 1", "good", 500, 20, 42},
		{"candidate's failures time out, 10/3/10 x 3", "placebo", 500, 0, 6.25},
		{"both arms' failures time out, 10/3/10 x 3", "placebo", 200, 0, 6.25},
		{"1 run in 10 is rate-limited, 10/3/10 x 3", "good", 300, 88, 100},
		{"ten attempts in a row, 10/3/10 x 3", "placebo", 600, 0, 6.25},
	})
}

func TestRealWorlds(t *testing.T) {
	same, better, err := Real(t.Context(), testenv.Shared(t, "samples/reruns/gke.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	hold(t, []World{same, better}, []bound{{standard, "real, same", 1500, 0, 3}, {"evolve, 18/3/18 x 3", "real, better", 200, 95, 100}})
}

func TestTableIsFixedByItsSeed(t *testing.T) {
	table := func(seed uint64) string {
		text, err := Table(t.Context(), Rules()[:3], Synthetic(), 20, seed, func() {})
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	first := table(1)
	if first != table(1) || first == table(2) || !strings.Contains(first, "| *wanted* | *0* | *0* | *0* | *100* | *100* |") {
		t.Errorf("seed 1 gave:\n%s", first)
	}
}
