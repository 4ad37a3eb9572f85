package formats

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// An iteration is the runs of one version of a skill.
type iteration struct {
	runs      map[string]runFolder // by folder
	summaries []string             // files that each hold all its runs, as the user would name them
}

// A workspace is the iterations under a folder, by their absolute paths.
type workspace struct {
	*folder
	root       string
	iterations map[string]*iteration
}

// workspace reads the one iteration that the folder stands for.
func (f *folder) workspace() error {
	root, err := filepath.Abs(f.dir)
	if err != nil || !f.wants("skill-creator") {
		return err
	}
	w := workspace{f, root, map[string]*iteration{}}
	w.find()
	if len(w.iterations) == 0 {
		return nil
	}
	dir, err := w.choose()
	if err != nil {
		return err
	}
	read, err := w.read(dir)
	f.hasIteration = read
	claimed := map[string]bool{}
	for other := range w.iterations {
		claimed[w.shown(other)] = other != dir || read
	}
	f.claim(claimed)
	if read && len(dir) < len(root) { // the user named a part of the iteration
		f.files = nil
	}
	return err
}

// shown turns an absolute path back into one like those that the user typed.
func (w workspace) shown(path string) string {
	below, _ := filepath.Rel(w.root, path) // both are absolute, and one holds the other
	return filepath.Join(w.dir, below)
}

func (w workspace) at(dir string) *iteration {
	if w.iterations[dir] == nil {
		w.iterations[dir] = &iteration{runs: map[string]runFolder{}}
	}
	return w.iterations[dir]
}

// find fills in the iterations, from the files that their runs left.
func (w workspace) find() {
	var ungraded []runFolder
	leftBy := func(path, kind string) {
		if run, ok := runOf(path, kind); ok {
			ungraded = append(ungraded, run)
		}
	}
	var benchmarks []string
	for _, file := range w.files {
		below, _ := filepath.Rel(w.dir, file) // Walk joined the two
		path := filepath.Join(w.root, below)
		switch name := filepath.Base(path); {
		case strings.Contains(filepath.ToSlash(filepath.Dir(below)), "/outputs/"): // the agent's own files
		case name == "benchmark.json":
			benchmarks = append(benchmarks, path)
		case strings.Contains(name, "grading"):
			w.addGrading(path)
		case strings.Contains(name, "timing"):
			leftBy(path, "timing")
		case strings.HasSuffix(name, "config.json") && evalName().MatchString(name):
			leftBy(path, "config")
		}
	}
	for _, run := range ungraded {
		if it := w.iterations[run.iteration]; it != nil && len(it.runs) > 0 && it.runs[run.dir].dir == "" {
			it.runs[run.dir] = run
		}
	}
	graded := slices.Collect(maps.Keys(w.iterations))
	for _, path := range benchmarks {
		// One that lies above or inside a graded iteration says nothing more.
		dir := filepath.Dir(path)
		related := func(other string) bool {
			return other != dir && (under(other, map[string]bool{dir: true}) || under(dir, map[string]bool{other: true}))
		}
		if !slices.ContainsFunc(graded, related) {
			it := w.at(dir)
			it.summaries = slices.Insert(it.summaries, 0, w.shown(path))
		}
	}
}

func (w workspace) addGrading(path string) {
	run, ok := runOf(path, "grading")
	if !ok {
		return
	}
	run.grading = path
	if evals.RoleOf(run.arm) == "" && !evalName().MatchString(filepath.Base(run.dir)) { // its place alone does not say
		grading, _ := treeOf(path) // an error comes again with the reading
		switch {
		case namesCases(grading):
			it := w.at(filepath.Dir(path))
			it.summaries = append(it.summaries, w.shown(path))
			return
		case namesArms(grading):
			run = run.asCase()
		}
	}
	if runs := w.at(run.iteration).runs; runs[run.dir].grading == "" || filepath.Dir(path) == run.dir {
		runs[run.dir] = run
	}
}

// choose returns the only iteration, or the last of iteration-1, iteration-2 and so
// on. Each tests another version or another skill, so they are never pooled.
func (w workspace) choose() (string, error) {
	siblings := map[string][]string{}
	for dir := range w.iterations {
		siblings[filepath.Dir(dir)] = append(siblings[filepath.Dir(dir)], dir)
	}
	var choices []string
	for _, dirs := range siblings {
		if slices.ContainsFunc(dirs, func(dir string) bool { return iterationNumber(dir) < 0 }) {
			choices = append(choices, dirs...)
			continue
		}
		slices.Sort(dirs)
		choices = append(choices, slices.MaxFunc(dirs, func(a, b string) int { return cmp.Compare(iterationNumber(a), iterationNumber(b)) }))
	}
	if len(choices) > 1 {
		slices.Sort(choices)
		for i, dir := range choices {
			choices[i] = w.shown(dir)
			if it := w.iterations[dir]; dir == w.root && len(it.summaries) > 0 { // or the hint would lead back here
				choices[i] = it.summaries[0]
			}
		}
		return "", severalThings(w.dir, "skills or versions", choices)
	}
	if len(w.iterations) > 1 {
		w.warn("read %s, the latest of %d iterations; name another's folder to read that", filepath.Base(choices[0]), len(w.iterations))
	}
	return choices[0], nil
}

// iterationNumber returns the 3 of iteration-3, or -1 for any other name.
func iterationNumber(dir string) int32 {
	digits, isIteration := strings.CutPrefix(filepath.Base(dir), "iteration-")
	if n, numbered := scalar.ParseCount(digits); isIteration && numbered {
		return n
	}
	return -1
}

// read reads an iteration from its runs' own files, or else from a summary that has any.
func (w workspace) read(dir string) (bool, error) {
	it := w.iterations[dir]
	if len(it.runs) > 0 {
		s := w.newSheet("skill-creator", w.shown(dir))
		if err := readIteration(w.ctx, s, withSiblings(it.runs, w.root), len(dir) >= len(w.root)); err != nil {
			return false, err
		}
		return true, w.keep(s)
	}
	for _, path := range it.summaries {
		err := w.file(path)
		if !fault.Is(err, "no-results") {
			return true, err
		}
		w.why = cmp.Or(w.why, err)
	}
	return false, nil
}
