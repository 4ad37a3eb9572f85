package formats

import (
	"cmp"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/internal/text/plain"
)

// A benchmark.json sums up an iteration. Few have the shape that skill-creator documents.

func readBenchmark(s *sheet, j *stream.JSON, _ *Options) error {
	doc, err := readDocuments(j)
	if err != nil {
		return err
	}
	return addBenchmark(s, doc)
}

// readDocuments reads a file's one value, or its several as a list.
func readDocuments(j *stream.JSON) (*node, error) {
	all, left := &node{kind: '['}, maxNodes
	err := j.Values(func() error {
		all.inside = append(all.inside, node{})
		return all.inside[len(all.inside)-1].read(j, &left)
	})
	if len(all.inside) == 1 {
		return &all.inside[0], err
	}
	return all, err
}

func addBenchmark(s *sheet, doc *node) error {
	if iterations := doc.find((*node).isList, "iterations").all(); len(iterations) > 0 {
		doc = latestIn(iterations)
		s.Warn("read the latest of its %d iterations; to read another, save it as a file of its own", len(iterations))
	}
	runs := runsIn(doc, place{}, unnamed)
	if !anyGraded(runs) {
		return noRuns(s.Path)
	}
	if len(runs) > maxHeld {
		return tooManyRuns(s.Path)
	}
	entries, disputed := make([]*evals.Entry, len(runs)), 0
	for i, run := range runs {
		g := run.grade()
		if g.disputed() {
			disputed++
		}
		if g.counted.Whole < g.stated.Whole { // the list was shortened
			g = grade{stated: g.stated}
		}
		entries[i] = new(run.entry())
		entries[i].Order = int64(i)
		g.score(entries[i])
	}
	if disputed > 0 {
		s.Warn("in %d of its runs, the result's summary differs from the expectations listed", disputed)
	}
	if err := addIteration(s, entries, doc); err != nil {
		return err
	}
	checkMeans(s, doc)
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

// addIteration adds the runs, and what their benchmark knows, which may be nil. A
// workspace and its benchmark.json then identify the same runs alike.
func addIteration(s *sheet, entries []*evals.Entry, benchmark *node) error {
	// A prompt that differs between a case's runs says where the skill is, and not only what the task is.
	prompts, differs := map[string]evals.Fingerprint{}, map[string]bool{}
	for _, e := range entries {
		if e.Content != (evals.Fingerprint{}) {
			prompts[e.Name] = cmp.Or(prompts[e.Name], e.Content)
			differs[e.Name] = differs[e.Name] || prompts[e.Name] != e.Content
		}
	}
	for _, e := range entries {
		e.Content = prompts[e.Name]
		if differs[e.Name] {
			e.Content = evals.Fingerprint{}
		}
		if err := s.Add(e); err != nil {
			return err
		}
	}
	metadata := benchmark.object("metadata")
	s.Model = cmp.Or(modelIn(metadata), modelIn(benchmark))
	s.When = cmp.Or(momentIn(metadata, "timestamp"), momentIn(benchmark, "timestamp"))
	s.skill = cmp.Or(metadata.word("skill_name"), benchmark.word("skill_name"))
	s.IdentifyByTime()
	return nil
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
