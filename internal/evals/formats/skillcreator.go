package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files"
	"evolve/internal/files/stream"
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
	runName  = pattern(`^(?:run|trial|repeat)[-_]?(\d+)$`)
	evalName = pattern(`^eval[-_](\d+)`)
	armTail  = pattern(`^(.+)[-_]((with|without|old|new)[-_]skill)$`)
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
	case tail != nil && !evalName().MatchString(filepath.Base(parent)) && (evalName().MatchString(own) || !holdsCase(parent)): // <case>-<arm>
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

// holdsCase reports whether dir lies where a case's folder does, so that those in it are arms.
func holdsCase(dir string) bool {
	return !isIteration(dir) && filepath.Base(dir) != "runs" && isIteration(filepath.Dir(dir))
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

// runs returns the runs in the grading, which may be nil. One that was never graded is
// unscored; skill-creator's own summary would leave it out.
func (r runFolder) runs(grading *node) []foundRun {
	at := place{name: r.name, arm: r.arm}
	if runs := runsIn(grading, at, unnamed); len(runs) > 0 {
		return runs
	}
	return []foundRun{{at, cmp.Or(grading, new(node))}}
}

// entries returns the runs in the grading, with what the files beside it say.
func (r runFolder) entries(s *sheet, grading *node) (entries []*evals.Entry, err error) {
	paths := []string{filepath.Join(r.caseDir, "eval_metadata.json")}
	for _, kind := range []string{"eval_metadata", "timing", "config", "metadata", "metrics"} {
		paths = append(paths, r.file(kind, ".json"))
	}
	sides := make([]*node, len(paths))
	for i, path := range paths {
		sides[i], err = treeOf(path)
		if err != nil {
			return nil, err
		}
	}
	metadata, runs := cmp.Or(sides[0], sides[1]), r.runs(grading)
	if len(runs) > maxHeld {
		return nil, tooManyRuns(r.grading)
	}
	for i, run := range runs {
		e := run.entry()
		if len(runs) == 1 {
			e = r.only(run, sides)
		} else if r.repeat != "" {
			e.Numbered = false
		}
		e.Name = cmp.Or(metadata.word("eval_id"), caseNamed(r.name))
		e.Label = cmp.Or(metadata.word("eval_name"), r.name)
		e.Content = cmp.Or(contentOf(metadata.word("prompt")), e.Content)
		e.File, e.Line, e.Order = r.dir, 0, int64(i)
		g := run.grade()
		if g.disputed() {
			s.Warn("the summary of %s, %s says %g of %d passed, but its assertions say %g of %d",
				r.name, run.arm, g.stated.Part, g.stated.Whole, g.counted.Part, g.counted.Whole)
		}
		g.score(&e)
		entries = append(entries, &e)
	}
	return entries, nil
}

// only returns the one run of a folder. The files beside its grading outrank that,
// since a grader may name itself as the model.
func (r runFolder) only(run foundRun, sides []*node) (e evals.Entry) {
	e.Arm, e.Reply = scalar.Keyword(run.arm), r.reply()
	e.Repeat, e.Numbered = scalar.ParseCount(cmp.Or(r.repeat, "1"))
	for _, side := range sides[1:] {
		describeRun(&e, side)
		e.Content = cmp.Or(e.Content, contentOf(side.word("prompt")))
	}
	model := cmp.Or(e.Model, modelIn(sides[0]), run.word("executor_model"))
	describeRun(&e, run.node)
	e.Model = model
	return e
}

// maxReply is the size of the largest reply that is read from a file of its own.
const maxReply = 1 << 20

func (r runFolder) reply() evals.Reply {
	for _, kind := range []string{"output", "response"} {
		for _, path := range []string{r.file(kind, ".md"), filepath.Join(r.dir, "outputs", kind+".md")} {
			if !isFile(path) {
				continue
			}
			text, _ := files.ReadFile(path, maxReply) // a run needs no reply
			return evals.ReplyOf(text)
		}
	}
	return 0
}

// namesCases reports whether a grading is of a whole iteration.
func namesCases(grading *node) bool {
	runs := runsIn(grading, place{}, unnamed)
	isCheck := func(r foundRun) bool { return r.arm == "" && r.grade().list == nil && !r.grade().stated.Known() }
	return anyGraded(runs) && !isCheck(runs[0]) && slices.ContainsFunc(runs, func(r foundRun) bool { return r.name != runs[0].name })
}

func namesArms(grading *node) bool {
	runs := runsIn(grading, place{name: "any"}, unnamed)
	return slices.ContainsFunc(runs, func(r foundRun) bool { return r.arm != runs[0].arm })
}

// readGrading reads a grading.json that was named on its own.
func readGrading(s *sheet, j *stream.JSON, _ *Options) error {
	grading, err := readDocuments(j)
	if err != nil {
		return err
	}
	if namesCases(grading) {
		return addBenchmark(s, grading)
	}
	path, err := filepath.Abs(s.Path)
	if err != nil {
		return err
	}
	run, _ := runOf(path, "grading")
	if namesArms(grading) {
		run = run.asCase()
	}
	entries, err := run.entries(s, grading)
	if err != nil {
		return err
	}
	return addIteration(s, entries, nil)
}
