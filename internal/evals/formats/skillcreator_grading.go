package formats

import (
	"cmp"
	"path/filepath"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files"
	"evolve/internal/files/stream"
)

// runs returns the runs in the grading, which may be nil. One that was never graded is
// unscored; skill-creator's own summary would leave it out.
func (r runFolder) runs(grading *node) []foundRun {
	at := place{name: r.name, arm: r.arm}
	if runs := runsIn(grading, at, unnamed); len(runs) > 0 {
		return runs
	}
	return []foundRun{{at, cmp.Or(grading, new(node))}}
}

// addTo adds the runs in the grading, with what the files beside it say.
func (r runFolder) addTo(s iterationSheet, grading *node) (err error) {
	paths := []string{filepath.Join(r.caseDir, "eval_metadata.json")}
	for _, kind := range []string{"eval_metadata", "timing", "config", "metadata", "metrics"} {
		paths = append(paths, r.file(kind, ".json"))
	}
	sides := make([]*node, len(paths))
	for i, path := range paths {
		sides[i], err = treeOf(path)
		if err != nil {
			return err
		}
	}
	metadata, runs := cmp.Or(sides[0], sides[1]), r.runs(grading)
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
		if err := s.add(&e); err != nil {
			return err
		}
	}
	return nil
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
	grading, err := (&treeReader{JSON: j}).documents()
	if err != nil {
		return err
	}
	into := newIterationSheet(s)
	if namesCases(grading) {
		return (&benchmark{iterationSheet: into}).finish(grading)
	}
	path, err := filepath.Abs(s.Path)
	if err != nil {
		return err
	}
	run, _ := runOf(path, "grading")
	if namesArms(grading) {
		run = run.asCase()
	}
	if err := run.addTo(into, grading); err != nil {
		return err
	}
	into.describe(nil)
	return nil
}
