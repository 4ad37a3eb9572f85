package calibrate

import (
	"slices"

	"evolve/internal/lab/run/batches"
	"evolve/internal/text/plain"
	"evolve/trials"
)

var (
	better  = sequentialRule{goal: trials.GoalBetter}
	noWorse = sequentialRule{goal: trials.GoalNoWorse}
)

func sizes(name string, r rule, cases ...int) (rows []row) {
	for _, n := range cases {
		rows = append(rows, row{name, n, r})
	}
	return rows
}

// Tables returns the tables of docs/calibration.md. reruns may be nil.
func Tables(reruns *Reruns) []Table {
	same, kept, edit, undo, skill := reruns.worlds()
	candidateDown := kept.withOutage("candidate outage", func(c *evalCase) *arm { return &c.candidate })
	baselineDown := kept.withOutage("baseline outage", func(c *evalCase) *arm { return &c.baseline })
	var looks []row
	for _, repeats := range []int{1, 3, 10} {
		looks = append(looks, sizes("compare, "+plain.Count(repeats, "repeat"), oneLook(repeats), 4, 40)...)
	}
	unchanged := []World{reruns.wholeRuns(), reruns.wholeRuns().replayed()}
	rivals := slices.Concat(
		sizes("the mean is higher", higherMean, 23),
		sizes("rules 1", fixedPlan, 23),
		sizes("PACE", pace, 23),
		sizes("evolve", better.test, 23, 8, 3),
		sizes("evolve, baseline known", sequentialRule{goal: trials.GoalBetter, known: 3}.test, 23),
	)
	tables := []Table{{
		Title:  "Changes that should not pass: percent accepted / mean runs",
		worlds: []World{same, placebo, trade, fragile, excuses, harmful, chipped, jumpy},
		rows:   rivals,
	}, {
		Title:  "Changes that should pass: percent accepted / mean runs",
		worlds: []World{faint, modest, good, flakyAPI, edit, skill},
		rows:   rivals,
	}, {
		Title:  "Ten attempts: percent accepted in any / mean runs of one",
		worlds: []World{same, placebo, harmful},
		rows:   sizes("evolve", sequentialRule{goal: trials.GoalBetter, attempts: 10}.test, 23),
	}, {
		Title:  "Replayed runs, recorded from plain tables: percent accepted / mean runs",
		worlds: []World{placebo.replayed(), same.replayed()},
		rows:   sizes("evolve", fromTables, 4, 8, 23),
	}, {
		Title:  "The goal no-worse: percent passed / mean runs",
		worlds: []World{kept, candidateDown, placebo, timeouts, undo, fragile, breaks},
		rows:   sizes("evolve", noWorse.test, 23, 3),
	}, {
		Title:  "Percent called WORSE / mean runs",
		worse:  true,
		worlds: []World{kept, candidateDown, baselineDown, placebo, coins, timeouts, breaks},
		rows: slices.Concat(
			sizes("rules 1", fixedPlan, 40),
			sizes("better", better.test, 4, 40),
			sizes("no-worse", noWorse.test, 4, 23, 40, 400),
			sizes("no-worse, all must-keep", sequentialRule{goal: trials.GoalNoWorse, mustKeep: true}.test, 4),
		),
	}, {
		Title:  "A placebo whose rounds drift: percent accepted / mean runs",
		worlds: []World{same.withShifts(3), same.withShifts(5)},
		rows: slices.Concat(
			sizes("with the guard", better.test, 23, 8, 3),
			sizes("without it", sequentialRule{goal: trials.GoalBetter, unguarded: true}.test, 23, 8, 3),
		),
	}, {
		Title:  "A harness of your own, whose calls drift: percent accepted / mean runs",
		worlds: []World{same.withShifts(3), same.withShifts(5), same, good, edit},
		rows: slices.Concat(
			sizes("four cases a call", ownHarness{size: batches.Size}.test, 60, 23, 8),
			sizes("with --jobs 60", ownHarness{size: 60}.test, 60, 23, 8),
			sizes("it ignores the list", ownHarness{size: batches.Size, ignoresList: true}.test, 60, 23, 8),
		),
	}, {
		Title:  "One look at unchanged runs: percent BETTER / runs",
		worlds: unchanged,
		rows:   looks,
	}, {
		Title:  "One look at unchanged runs: percent failed by --fail-on worse / runs",
		worse:  true,
		worlds: slices.Clone(unchanged),
		rows:   looks,
	}}
	for i := range tables {
		tables[i].worlds = slices.DeleteFunc(tables[i].worlds, func(w World) bool { return w.draw == nil })
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return t.Cells() == 0 })
}
