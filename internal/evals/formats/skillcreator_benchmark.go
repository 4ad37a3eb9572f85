package formats

import (
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/files/stream"
	"evolve/internal/text/plain"
)

// A benchmark.json sums up an iteration. Few have the shape that skill-creator documents.

func readBenchmark(s *sheet, j *stream.JSON, _ *Options) error {
	b := benchmark{iterationSheet: newIterationSheet(s)}
	doc, err := (&treeReader{JSON: j, documented: b.addDocumented}).documents()
	if err != nil {
		return err
	}
	return b.finish(doc)
}

// A benchmark is a file that holds all the runs of an iteration.
type benchmark struct {
	iterationSheet
	disputed int // runs whose summary contradicts their checks
}

// addDocumented adds one element of the list that skill-creator documents.
func (b *benchmark) addDocumented(item *node) error {
	run := foundRun{place{}.within(item).calledAs(item, cases), item}
	if run.name == "" || run.arm == "" {
		return b.Refuse(int(item.line), "a run lacks the eval_id or configuration that the first one has").WithHint("%s", toWorkspace)
	}
	return b.addRun(run)
}

func (b *benchmark) addRun(run foundRun) error {
	g := run.grade()
	if g.disputed() {
		b.disputed++
	}
	if g.counted.Whole < g.stated.Whole { // the list was shortened
		g = grade{stated: g.stated}
	}
	e := run.entry()
	e.Order = int64(b.Len())
	g.score(&e)
	return b.add(&e)
}

// finish takes what the file says beside its runs, and looks for those if they were not as documented.
func (b *benchmark) finish(doc *node) error {
	if b.Len() == 0 {
		if iterations := doc.find((*node).isList, "iterations").all(); len(iterations) > 0 {
			doc = latestIn(iterations)
			b.Warn("read the latest of its %d iterations; to read another, save it as a file of its own", len(iterations))
		}
		runs := runsIn(doc, place{}, unnamed)
		if !anyGraded(runs) {
			return noRuns(b.Path)
		}
		for _, run := range runs {
			if err := b.addRun(run); err != nil {
				return err
			}
		}
	}
	if b.disputed > 0 {
		b.Warn("in %d of its runs, the result's summary differs from the expectations listed", b.disputed)
	}
	b.describe(doc)
	checkMeans(b.sheet, doc)
	return nil
}

func latestIn(iterations []node) *node {
	latest := &iterations[0]
	for i := range iterations {
		if iterations[i].number("iteration").Value >= latest.number("iteration").Value {
			latest = &iterations[i]
		}
	}
	return latest
}

func noRuns(path string) error {
	refusal := fault.Refuse("no-results", "has no score for any one case: it only describes the evals, or sums up their runs").At(path, 0)
	for _, depth := range []string{"*/", "*/*/", "*/*/*/", "*/*/*/*/"} {
		if gradings, _ := fs.Glob(os.DirFS(filepath.Dir(path)), depth+"grading.json"); len(gradings) > 0 {
			return refusal.WithHint("point at the folder %s, which holds the runs' own grading.json files", plain.Quote(filepath.Dir(path)))
		}
	}
	return refusal.WithHint("point at the iteration folder with each run's grading.json, if it was kept; else %s", tableHint)
}

// checkMeans compares each arm's mean with the one stated, which is rounded.
func checkMeans(s *sheet, benchmark *node) {
	sums, counts := map[string]float64{}, map[string]float64{}
	for arm, score := range s.Scores() {
		if score.Known() {
			sums[arm] += score.Part / float64(score.Whole)
			counts[arm]++
		}
	}
	summary := benchmark.object("run_summary")
	for _, arm := range slices.Sorted(maps.Keys(counts))[:min(len(counts), maxArms)] {
		stated, mean := summary.object(arm).object("pass_rate").number("mean"), sums[arm]/counts[arm]
		if stated.Known && math.Abs(stated.Value-mean) > 0.011 {
			s.Warn("the benchmark's own summary gives %s a mean of %.2f, but its runs have %.2f", arm, stated.Value, mean)
		}
	}
}
