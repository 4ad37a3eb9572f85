package formats

import (
	"cmp"
	"math"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// skill-creator keeps each run in <iteration>/[runs/]<case>/<arm>/[run-K/], with
// a grading.json and a timing.json. A model writes most of it, so it varies.

// checks counts the assertions in a list by their own verdicts.
type checks struct{ passed, total int32 }

func (c *checks) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	var list []struct {
		Passed stream.Text `json:"passed"`
	}
	if err != nil || json.Unmarshal(value, &list, stream.Lenient) != nil {
		return err // assertions without verdicts count for nothing
	}
	unclear := int32(0) // such as "partial", which is no pass
	for _, item := range list {
		switch score, ok := scalar.ParseScore(string(item.Passed)); {
		case !ok:
			unclear++
		case score.Known():
			c.passed, c.total = c.passed+int32(score.Part)/score.Whole, c.total+1
		}
	}
	if c.total > 0 {
		c.total += unclear
	}
	return nil
}

// A tally is the summary that a grader or the aggregator gives of one run.
type tally struct {
	Passed  scalar.Amount `json:"passed"`
	Failed  scalar.Amount `json:"failed"`
	Total   scalar.Amount `json:"total"`
	Rate    scalar.Amount `json:"pass_rate"`
	Seconds scalar.Amount `json:"time_seconds"`
}

func (t tally) checks() checks {
	total := t.Total.Or(scalar.Amount{Value: t.Passed.Value + t.Failed.Value, Known: t.Failed.Known})
	if !t.Passed.Known || !total.Known || total.Value < 1 || total.Value > math.MaxInt32 {
		return checks{}
	}
	return checks{int32(t.Passed.Value), int32(total.Value)}
}

// grade scores e by the checks, else by the stated rate. A rate of 0 with no
// checks is what the aggregator writes for a value that is missing.
func (c checks) grade(e *evals.Entry, stated tally) {
	if c.total > 0 {
		e.Score, e.Counted = scalar.Share{Part: float64(c.passed), Whole: c.total}, true
	} else if stated.Rate.Value != 0 {
		e.Score = scalar.ScoreOf(stated.Rate.Value)
	}
}

type grading struct {
	Expectations checks         `json:"expectations"`
	Results      checks         `json:"assertion_results"`
	Assertions   checks         `json:"assertions"`
	Summary      jsontext.Value `json:"summary"` // sometimes a sentence
	Timing       timing         `json:"timing"`
	tally                       // where some graders put the summary
}

// UnmarshalJSONFrom reads a grading, or its assertions on their own.
func (g *grading) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return g.Expectations.UnmarshalJSONFrom(d)
	}
	type fields grading
	return json.UnmarshalDecode(d, (*fields)(g))
}

// timing leaves out total_duration_seconds, which may include the grader's time.
type timing struct {
	Tokens   scalar.Amount `json:"total_tokens"`
	Millis   scalar.Amount `json:"duration_ms"`
	Executor scalar.Amount `json:"executor_duration_seconds"`
}

// A runFolder is where one run lies in a workspace.
type runFolder struct {
	dir, iteration, caseDir, name, arm string
	repeat                             string
	grading                            string // "" if the run was not graded
}

var (
	runName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^run[-_]?(\d+)$`) })
	evalName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^eval[-_](\d+)`) })
	armTail  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+)[-_]((with|without|old|new)[-_]skill)$`) })
)

// gradedRun returns the run that a file at an absolute path grades. A name such
// as eval-3-grading.json or grading_with_skill.json stands for one more folder.
func gradedRun(path string) (runFolder, bool) {
	stem := strings.TrimSuffix(filepath.Base(path), ".json")
	rest := strings.Trim(strings.Replace(stem, "grading", "", 1), "-_.")
	graded := strings.Contains(stem, "grading") && (rest == "" || evals.RoleOf(rest) != "" || evalName().MatchString(rest))
	dir := filepath.Dir(path)
	if graded {
		dir = filepath.Join(dir, rest)
	}
	if filepath.Base(dir) == "outputs" {
		dir = filepath.Dir(dir)
	}
	run := locate(dir)
	run.grading = path
	return run, graded
}

// locate reads a run's place from the path of its folder, which is absolute.
func locate(dir string) runFolder {
	r, at := runFolder{dir: dir}, dir
	if run := runName().FindStringSubmatch(filepath.Base(at)); run != nil {
		r.repeat, at = run[1], filepath.Dir(at)
	}
	own, parent := filepath.Base(at), filepath.Dir(at)
	r.iteration, r.caseDir, r.name = parent, at, own
	switch tail := armTail().FindStringSubmatch(own); {
	case tail != nil: // <case>-<arm>
		r.name, r.arm = tail[1], tail[2]
	case evals.RoleOf(own) == "" && evals.RoleOf(filepath.Base(parent)) != "": // <arm>/<case>
		r.iteration, r.arm = filepath.Dir(parent), filepath.Base(parent)
	case evals.RoleOf(own) != "" || !evalName().MatchString(own):
		r.iteration, r.caseDir, r.name, r.arm = filepath.Dir(parent), parent, filepath.Base(parent), own
	}
	if filepath.Base(r.iteration) == "runs" {
		r.iteration = filepath.Dir(r.iteration)
	}
	return r
}

// addTo adds the run. g is nil if it was never graded, which makes it unscored;
// skill-creator's own summary would leave it out.
func (r runFolder) addTo(s *sheet, g *grading) error {
	var metadata struct {
		ID     stream.Text `json:"eval_id"`
		Name   stream.Text `json:"eval_name"`
		Prompt stream.Text `json:"prompt"`
	}
	var clock timing
	for path, v := range map[string]any{filepath.Join(r.caseDir, "eval_metadata.json"): &metadata, filepath.Join(r.dir, "timing.json"): &clock} {
		if err := decodeFile(path, v); err != nil {
			return err
		}
	}
	e := evals.Entry{Subject: evals.Subject{Name: r.name, Label: firstOf(string(metadata.Name), r.name)}, Setting: evals.Setting{Arm: scalar.Keyword(r.arm)}}
	if numbered := evalName().FindStringSubmatch(r.name); numbered != nil {
		e.Name = firstOf(strings.TrimLeft(numbered[1], "0"), "0")
	}
	if e.Name = firstOf(string(metadata.ID), e.Name); metadata.Prompt != "" {
		e.Content = evals.FingerprintOf(scalar.Tidy(string(metadata.Prompt)))
	}
	e.Repeat, e.Numbered = scalar.ParseCount(firstOf(r.repeat, "1"))
	e.File, e.Tokens, e.Seconds = r.dir, clock.Tokens.Nonzero(), clock.Millis.Nonzero().Over(1000).Or(clock.Executor)
	if g != nil {
		stated := g.tally
		_ = json.Unmarshal(g.Summary, &stated, stream.Lenient) // there may be none
		counted := cmp.Or(g.Expectations, g.Results, g.Assertions, stated.checks())
		if own := stated.checks(); own.total > 0 && own != counted {
			s.Warn("the summary of %s, %s says %d of %d passed, but its assertions say %d of %d",
				r.name, r.arm, own.passed, own.total, counted.passed, counted.total)
		}
		counted.grade(&e, stated)
		e.Seconds = e.Seconds.Or(g.Timing.Executor.Nonzero())
	}
	return s.Add(&e)
}

// readGrading reads a grading.json that was named on its own.
func readGrading(s *sheet, j *stream.JSON, _ *Options) error {
	path, err := filepath.Abs(s.Path)
	if err != nil {
		return err
	}
	run, _ := gradedRun(path)
	return s.whole(j, each(j, func(g *grading, _ int) error { return run.addTo(s, g) }))
}
