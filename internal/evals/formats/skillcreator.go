package formats

import (
	"cmp"
	"path/filepath"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/text/lazy"
)

// skill-creator keeps each run in <iteration>/[runs/]<case>/<arm>/[run-K/], with
// a grading.json and a timing.json. A model lays most of it out, so it varies.

// A runFolder is where one run lies in a workspace.
type runFolder struct {
	dir, iteration, caseDir, name, arm string
	repeat                             string

	// beside is the path of any file of the run, with * for its kind, as in
	// with_skill/eval-3-*.json.
	beside  string
	grading string // "" if the run was not graded
}

var (
	runName  = lazy.Regexp(`^(?:run|trial|repeat)[-_]?(\d+)$`)
	evalName = lazy.Regexp(`^eval[-_](\d+)`)
	armTail  = lazy.Regexp(`^(.+)[-_]((with|without|old|new)[-_]skill)$`)
)

// caseNamed returns the id in a name such as eval-03-sums, or else the name.
func caseNamed(name string) string {
	if numbered := evalName().FindStringSubmatch(name); numbered != nil {
		return cmp.Or(strings.TrimLeft(numbered[1], "0"), "0")
	}
	return name
}

func isIteration(dir string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(dir)), "iteration")
}

// runOf returns the run of which a file at an absolute path is the grading, timing or other
// kind. A name such as eval-3-grading.json or grading_with_skill.json stands for one more folder.
func runOf(path, kind string) (runFolder, bool) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	stem, isJSON := strings.CutSuffix(name, ".json")
	rest := strings.Trim(strings.Replace(stem, kind, "", 1), "-_.")
	belongs := isJSON && strings.Contains(stem, kind) && (rest == "" || evals.RoleOf(rest) != "" || evalName().MatchString(rest))
	if !belongs {
		rest = ""
	}
	home := filepath.Join(dir, rest)
	if filepath.Base(home) == "outputs" {
		home = filepath.Dir(home)
	}
	run := locate(home)
	if rest != "" {
		run.beside = filepath.Join(dir, strings.Replace(name, kind, "*", 1))
	}
	return run, belongs
}

// locate reads a run's place from the path of its folder, which is absolute.
func locate(dir string) runFolder {
	r, at := runFolder{dir: dir, beside: filepath.Join(dir, "*.json")}, dir
	if run := runName().FindStringSubmatch(filepath.Base(at)); run != nil {
		r.repeat, at = run[1], filepath.Dir(at)
	}
	own, parent := filepath.Base(at), filepath.Dir(at)
	r.iteration, r.caseDir, r.name = parent, at, own
	tail := armTail().FindStringSubmatch(own)
	switch {
	case tail != nil && !holdsCase(parent): // <case>-<arm>
		r.name, r.arm = tail[1], tail[2]
	case evals.RoleOf(own) == "" && evals.RoleOf(filepath.Base(parent)) != "": // <arm>/<case>
		r.iteration, r.arm = filepath.Dir(parent), filepath.Base(parent)
	case evals.RoleOf(own) != "" || !evalName().MatchString(own) && !isIteration(parent): // <case>/<arm>
		r.iteration, r.caseDir = filepath.Dir(parent), parent
		r.name, r.arm = filepath.Base(parent), own
	}
	if filepath.Base(r.iteration) == "runs" {
		r.iteration = filepath.Dir(r.iteration)
	}
	return r
}

// holdsCase reports whether dir is a case's folder, by its name or its place, so that those in it are arms.
func holdsCase(dir string) bool {
	name := filepath.Base(dir)
	return evalName().MatchString(name) || !isIteration(dir) && name != "runs" && isIteration(filepath.Dir(dir))
}

// asCase is for a grading that holds several arms, and so lies in its case's folder.
func (r runFolder) asCase() runFolder {
	r.iteration, r.caseDir = filepath.Dir(r.dir), r.dir
	r.name, r.arm = filepath.Base(r.dir), ""
	return r
}

// file returns the path of one of the run's files.
func (r runFolder) file(kind, extension string) string {
	dir, name := filepath.Split(strings.TrimSuffix(r.beside, ".json"))
	return dir + strings.Replace(name, "*", kind, 1) + extension
}
