package formats

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"

	"github.com/go-json-experiment/json/jsontext"
)

// workspace reads the skill-creator runs in the folder. An iteration that has
// only its benchmark.json is left for looseFiles.
func (f *folder) workspace() error {
	root, err := filepath.Abs(f.dir)
	if err != nil || !f.wants("skill-creator") {
		return err
	}
	// shown turns an absolute path back into one like those that the user typed.
	shown := func(path string) string {
		below, _ := filepath.Rel(root, path) // both are absolute, and one holds the other
		return filepath.Join(f.dir, below)
	}
	iterations, claimed := f.iterations(root), map[string]bool{}
	chosen := f.latest(slices.Sorted(maps.Keys(iterations)))
	for dir, runs := range iterations {
		claimed[shown(dir)] = len(runs) > 0 || !slices.Contains(chosen, dir)
	}
	f.claim(claimed)
	for _, dir := range slices.DeleteFunc(chosen, func(dir string) bool { return len(iterations[dir]) == 0 }) {
		s, whole := newSheet("skill-creator", shown(dir)), len(dir) >= len(root)
		if !whole { // the user named a part of the iteration
			f.files = nil
		}
		if err := readIteration(f.ctx, s, withSiblings(iterations[dir], root), whole); err != nil {
			return err
		}
		if err := f.keep(s); err != nil {
			return err
		}
	}
	return nil
}

// iterations finds the runs that left a file, by iteration and then by folder.
func (f *folder) iterations(root string) map[string]map[string]runFolder {
	found := map[string]map[string]runFolder{}
	var timed []runFolder
	for _, path := range f.files {
		below, _ := filepath.Rel(f.dir, path) // Walk joined the two
		path = filepath.Join(root, below)
		switch dir, name := filepath.Dir(path), filepath.Base(path); {
		case strings.Contains(filepath.ToSlash(filepath.Dir(below)), "/outputs/"): // the agent's own files
		case name == "timing.json":
			timed = append(timed, locate(dir))
		case name == "benchmark.json" && strings.HasPrefix(filepath.Base(dir), "iteration-"):
			found[dir] = orEmpty(found[dir])
		case strings.Contains(name, "grading"):
			if run, ok := gradedRun(path); ok && (found[run.iteration][run.dir].grading == "" || dir == run.dir) {
				found[run.iteration] = orEmpty(found[run.iteration])
				found[run.iteration][run.dir] = run
			}
		}
	}
	for _, run := range timed {
		if runs := found[run.iteration]; len(runs) > 0 && runs[run.dir].dir == "" {
			runs[run.dir] = run
		}
	}
	return found
}

func orEmpty(runs map[string]runFolder) map[string]runFolder {
	if runs == nil {
		return map[string]runFolder{}
	}
	return runs
}

// latest keeps only the last of iteration-1, iteration-2 and so on. Each tests
// another version of the skill, so they are not repeats.
func (f *folder) latest(iterations []string) []string {
	last, highest := "", int32(-1)
	for _, dir := range iterations {
		digits, ok := strings.CutPrefix(filepath.Base(dir), "iteration-")
		n, numbered := scalar.ParseCount(digits)
		if !ok || !numbered {
			return iterations
		}
		if n > highest {
			last, highest = dir, n
		}
	}
	if len(iterations) < 2 {
		return iterations
	}
	f.Warnings = append(f.Warnings, fmt.Sprintf("%s: read %s, the latest of %d iterations; name another's folder to read that",
		f.dir, filepath.Base(last), len(iterations)))
	return []string{last}
}

// withSiblings adds the folders under root of runs that left neither file, and sorts them all.
func withSiblings(runs map[string]runFolder, root string) []runFolder {
	parents, holdsRuns := map[string]bool{}, map[string]bool{}
	for dir, run := range runs {
		parents[filepath.Dir(dir)], parents[run.caseDir], holdsRuns[filepath.Dir(dir)] = true, true, true
	}
	for parent := range parents {
		entries, _ := os.ReadDir(parent) // Walk has read all of those that are under root
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			if entry.IsDir() && len(parent) >= len(root) && !parents[dir] && runs[dir].dir == "" && (evals.RoleOf(entry.Name()) != "" || runName().MatchString(entry.Name())) {
				runs[dir] = locate(dir)
			}
		}
	}
	// A timing.json above a run's own folder marks no further run.
	maps.DeleteFunc(runs, func(dir string, run runFolder) bool { return run.grading == "" && holdsRuns[dir] })
	return slices.SortedFunc(maps.Values(runs), func(a, b runFolder) int { return strings.Compare(a.dir, b.dir) })
}

// withoutCopies leaves out each run whose grading is also in a run-K folder of its
// arm. The aggregator reads only those, so people copy their runs there, often
// under another name for the case.
func withoutCopies(runs []runFolder) []runFolder {
	key := func(run runFolder) [sha256.Size]byte {
		var g map[string]jsontext.Value
		_ = decodeFile(run.grading, &g) // an error comes again with the reading
		// A copy is often given the summary that the aggregator needs.
		verdicts := canonical(g["expectations"]) + canonical(g["assertion_results"]) + canonical(g["assertions"])
		return evals.FingerprintOf(run.arm, cmp.Or(verdicts, run.caseDir+canonical(g["summary"])))
	}
	numbered := map[[sha256.Size]byte]bool{}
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
func readIteration(ctx context.Context, s *sheet, runs []runFolder, whole bool) error {
	ungraded, found := 0, len(runs)
	if runs = withoutCopies(runs); len(runs) < found {
		s.Warn("%d of its gradings were copied to a run-K folder, and count once", found-len(runs))
	}
	for _, run := range runs {
		var g *grading
		if run.grading == "" {
			ungraded++
		} else if err := decodeFile(run.grading, &g); err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), run.addTo(s, g)); err != nil {
			return err
		}
	}
	if ungraded > 0 {
		s.Warn("%d of its runs have no grading.json, and count as unscored", ungraded)
	}
	var b benchmark
	_ = decodeFile(filepath.Join(s.Path, "benchmark.json"), &b) // it often has a shape of its own, and the runs do not need it
	if b.describe(s); whole {
		b.check(s)
	}
	return nil
}
