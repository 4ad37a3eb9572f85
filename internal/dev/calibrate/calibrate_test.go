package calibrate

import (
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/run/batches"
	"evolve/trials"
)

// A bound is what one cell must stay within. Those here leave room for the noise
// of a few hundred draws; `make calibrate` gives the figures themselves.
type bound struct {
	row       row
	world     World
	draws     int
	worse     bool // low and high bound the percent called worse, not accepted
	low, high float64
	mostRuns  float64
}

func hold(t *testing.T, bounds []bound) {
	for _, b := range bounds {
		t.Run(b.row.String()+" in "+b.world.Name, func(t *testing.T) {
			t.Parallel()
			c, err := b.row.measure(t.Context(), b.world, b.draws, 1)
			percent := c.accepted
			if b.worse {
				percent = c.worse
			}
			if err != nil || percent < b.low || percent > b.high+1e-9 || b.mostRuns > 0 && c.runs > b.mostRuns {
				t.Errorf("%.1f%% in %.0f runs (error: %v), want %g to %g in at most %g", percent, c.runs, err, b.low, b.high, b.mostRuns)
			}
		})
	}
}

var (
	large      = row{"evolve", 23, better.test}
	small      = row{"evolve", 3, better.test}
	tenTimes   = row{"ten attempts", 8, sequentialRule{goal: trials.GoalBetter, attempts: 10}.test}
	keepsLarge = row{"no-worse", 23, noWorse.test}
)

func TestSyntheticWorlds(t *testing.T) {
	hold(t, []bound{
		{row: row{"the mean is higher", 23, higherMean}, world: placebo, draws: 300, low: 35, high: 55},
		{row: row{"PACE", 23, pace}, world: fragile, draws: 100, low: 95, high: 100},
		{row: row{"rules 1", 23, fixedPlan}, world: good, draws: 100, low: 85, high: 100},
		{row: large, world: placebo, draws: 600, high: 3},
		{row: small, world: placebo, draws: 600, high: 3},
		{row: large, world: trade, draws: 300, high: 3},
		{row: large, world: fragile, draws: 100, high: 3},
		{row: large, world: chipped, draws: 100, high: 3},
		{row: large, world: jumpy, draws: 400, high: 4},
		{row: large, world: excuses, draws: 200, high: 6.25},
		{row: small, world: excuses, draws: 300, high: 6.25},
		{row: large, world: harmful, draws: 600, high: 9},
		{row: row{"tables", 4, fromTables}, world: placebo.replayed(), draws: 300, high: 6.25},
		{row: row{"tables", 23, fromTables}, world: good, draws: 30, low: 50, high: 100},
		{row: tenTimes, world: placebo, draws: 150, high: 6.25},
		{row: large, world: good, draws: 600, low: 98, high: 100, mostRuns: 92},
		{row: small, world: good, draws: 600, low: 98, high: 100, mostRuns: 40},
		{row: large, world: modest, draws: 400, low: 95, high: 100, mostRuns: 135},
		{row: keepsLarge, world: breaks, draws: 200, worse: true, low: 98, high: 100},
		{row: keepsLarge, world: timeouts, draws: 200, worse: true, high: 4},
	})
}

func TestRealWorlds(t *testing.T) {
	reruns, err := ReadReruns(t.Context(), testenv.Shared(t, "samples/reruns/gke.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	same, kept, edit, _, _ := reruns.worlds()
	outage := kept.withOutage("outage", func(c *evalCase) *arm { return &c.candidate })
	hold(t, []bound{
		{row: row{"compare", 40, oneLook(3)}, world: reruns.wholeRuns(), draws: 200, high: 9},
		{row: row{"compare", 4, oneLook(10)}, world: reruns.wholeRuns().replayed(), draws: 300, high: 9},
		{row: row{"compare", 4, oneLook(10)}, world: reruns.wholeRuns().replayed(), draws: 300, worse: true, high: 11},
		{row: large, world: same, draws: 600, high: 3},
		{row: row{"--run", 23, ownHarness{size: batches.Size}.test}, world: same.withShifts(5), draws: 600, high: 7},
		{row: large, world: edit, draws: 400, low: 88, high: 100, mostRuns: 138},
		{row: keepsLarge, world: kept, draws: 200, low: 96, high: 100},
		{row: keepsLarge, world: outage, draws: 200, low: 96, high: 100},
	})
}

func TestATableIsFixedByItsSeed(t *testing.T) {
	table := func(seed uint64) string {
		text, err := Tables(nil)[1].Markdown(t.Context(), 4, seed, func() {})
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	first := table(1)
	if first != table(1) || first == table(2) || strings.Contains(first, "real-") || !strings.Contains(first, "| evolve, 3 cases | ") {
		t.Errorf("seed 1 gave:\n%s", first)
	}
}
