package formats

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
)

// withSiblings adds the folders under root of runs that left no file, and sorts them all.
func withSiblings(runs map[string]runFolder, root string) []runFolder {
	parents, holdsRuns := map[string]bool{}, map[string]bool{}
	for dir, run := range runs {
		parents[filepath.Dir(dir)] = true
		parents[run.caseDir] = parents[run.caseDir] || run.arm != "" // else its grading has all its arms
		holdsRuns[filepath.Dir(dir)] = true
	}
	for parent, mayHoldRuns := range parents {
		if !mayHoldRuns || len(parent) < len(root) {
			continue
		}
		entries, _ := os.ReadDir(parent) // Walk has read all of those that are under root
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			namedAsRun := evals.RoleOf(entry.Name()) != "" || runName().MatchString(entry.Name())
			if entry.IsDir() && namedAsRun && !parents[dir] && runs[dir].dir == "" {
				runs[dir] = locate(dir)
			}
		}
	}
	// A timing.json above a run's own folder marks no further run, nor does one below a grading of all arms.
	maps.DeleteFunc(runs, func(dir string, run runFolder) bool {
		return run.grading == "" && (holdsRuns[dir] || runs[run.caseDir].grading != "" && runs[run.caseDir].arm == "")
	})
	return slices.SortedFunc(maps.Values(runs), func(a, b runFolder) int { return strings.Compare(a.dir, b.dir) })
}

// withoutCopies leaves out each run whose grading is also in a run-K folder of its
// arm. The aggregator reads only those, so people copy their runs there, often
// under another name for the case.
func withoutCopies(runs []runFolder) []runFolder {
	if !slices.ContainsFunc(runs, func(run runFolder) bool { return run.repeat == "" && run.grading != "" }) {
		return runs
	}
	key := func(run runFolder) evals.Fingerprint {
		grading, _ := treeOf(run.grading) // an error comes again with the reading
		switch list := gradeOf(grading, "").list; {
		case list != nil: // and not the summary, which a copy is often given for the aggregator
			return evals.FingerprintOf(run.arm, list.spell())
		case grading != nil:
			return evals.FingerprintOf(run.arm, run.caseDir, grading.spell())
		}
		return evals.FingerprintOf(run.dir)
	}
	numbered := map[evals.Fingerprint]bool{}
	for _, run := range runs {
		if run.repeat != "" && run.grading != "" {
			numbered[key(run)] = true
		}
	}
	return slices.DeleteFunc(runs, func(run runFolder) bool {
		return len(numbered) > 0 && run.repeat == "" && run.grading != "" && numbered[key(run)]
	})
}

// readIteration adds the runs. whole says that they are all that the iteration has.
func readIteration(ctx context.Context, s *sheet, found []runFolder, whole bool) error {
	runs := withoutCopies(found)
	if len(runs) < len(found) {
		s.Warn("%d of its gradings were copied to a run-K folder, and count once", len(found)-len(runs))
	}
	into := newIterationSheet(s)
	var ungraded, unclear int
	for _, run := range runs {
		grading, err := treeOf(run.grading)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		switch {
		case grading == nil:
			ungraded++
		case !anyGraded(run.runs(grading)):
			unclear++
		}
		if err := run.addTo(into, grading); err != nil {
			return err
		}
	}
	if ungraded > 0 {
		s.Warn("%d of its runs have no grading.json, and count as unscored", ungraded)
	}
	if unclear > 0 {
		s.Warn(`%d of its gradings have no verdict such as {"expectations": [{"text": "...", "passed": true}]}, and count as unscored`, unclear)
	}
	benchmark := summaryOf(filepath.Join(s.Path, "benchmark.json"))
	into.describe(benchmark)
	if whole {
		checkMeans(s, benchmark)
	}
	return nil
}

// summaryOf returns what a benchmark.json says beside its runs. It is nil if that cannot be read, since the runs' own files suffice.
func summaryOf(path string) (summary *node) {
	err := readSideFile(path, func(j *stream.JSON) (err error) {
		summary, err = (&treeReader{JSON: j, documented: func(*node) error { return nil }}).documents()
		return err
	})
	if err != nil {
		return nil
	}
	return summary
}
