package formats

import (
	"cmp"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// Vally writes results.jsonl, with a line for each trial and a last one that sums them up.

type vallyTrial struct {
	Type       stream.Text   `json:"type"`
	Run        stream.Text   `json:"runId"`
	Eval       stream.Text   `json:"evalName"`
	Variant    stream.Text   `json:"variant"`
	Stimulus   stream.Text   `json:"stimulus"`
	Model      stream.Text   `json:"model"`
	Index      scalar.Amount `json:"trialIndex"`
	Status     stream.Text   `json:"status"` // success, error or skipped
	Millis     scalar.Amount `json:"durationMs"`
	Error      stream.Text   `json:"error"`
	Grade      vallyGrade    `json:"gradeResult"`
	Trajectory struct {
		Stimulus struct {
			Name   stream.Text `json:"name"`
			Prompt stream.Text `json:"prompt"`
		} `json:"stimulus"`
		Reply   replyText   `json:"output"`
		End     stream.Text `json:"endReason"`
		Metrics struct {
			Millis scalar.Amount `json:"wallTimeMs"`
			Usage  struct {
				Total scalar.Amount `json:"totalTokens"`
			} `json:"tokenUsage"`
		} `json:"metrics"`
		Metadata struct {
			Model    stream.Text   `json:"model"`
			Executor stream.Text   `json:"executor"`
			Started  scalar.Moment `json:"startedAt"`
		} `json:"metadata"`
	} `json:"trajectory"`
}

// A vallyGrade is a trial's grade, or one grader's.
type vallyGrade struct {
	Name       stream.Text    `json:"name"`
	Configured stream.Text    `json:"configuredName"`
	Status     stream.Text    `json:"status"`
	Passed     stream.Present `json:"passed"`
	Score      scalar.Amount  `json:"score"`
	Evidence   stream.Text    `json:"evidence"`
	Details    []vallyGrade   `json:"details"`
}

func readVally(s *sheet, j *stream.JSON, opt *Options) error {
	err := s.lines(j, each(j, func(t *vallyTrial, line int) error {
		if t.Type != "" && t.Type != "trial-result" {
			return nil
		}
		e := t.entry()
		if e.Name == "" {
			return s.Refuse(line, "is missing").In("stimulus")
		}
		e.Line = line
		t.Grade.score(s, &e, opt.Scorer)
		return s.Add(&e)
	}))
	// Outside an experiment every trial is of one variant, whose name says nothing.
	anotherArm := func(set evals.Setting) bool { return set.Arm != s.Settings[0].Arm || evals.RoleOf(set.Arm) != "" }
	if !slices.ContainsFunc(s.Settings, anotherArm) {
		for i := range s.Settings {
			s.Settings[i].Arm = ""
		}
	}
	return err
}

func (t *vallyTrial) entry() (e evals.Entry) {
	run := &t.Trajectory
	if stimulus := firstOf(t.Stimulus, run.Stimulus.Name); stimulus != "" { // as Vally's JUnit names it
		e.Name = strings.TrimPrefix(string(t.Eval)+"."+stimulus, ".")
	}
	e.Content, e.Reply = contentOf(string(run.Stimulus.Prompt)), evals.Reply(run.Reply)
	e.Arm, e.Run = scalar.Keyword(string(t.Variant)), string(t.Run)
	e.Model, e.Runtime = firstOf(t.Model, run.Metadata.Model), string(run.Metadata.Executor)
	if e.Model == "unknown" {
		e.Model = ""
	}
	e.Order, e.When = int64(t.Index.Value), run.Metadata.Started
	e.Tokens, e.Seconds = run.Metrics.Usage.Total.Nonzero(), run.Metrics.Millis.Or(t.Millis).Over(1000)
	switch {
	case t.Status == "skipped":
		e.Class = trials.Skipped
	case t.Status == "error":
		e.Class = evals.Classify(firstOf(t.Error, "crash"))
	case run.End == "agent_timeout":
		e.Class = trials.Timeout
	}
	return e
}

// score gives e the grade. With no grader, Vally passes a trial; here it has no score.
func (g *vallyGrade) score(s *sheet, e *evals.Entry, scorer string) {
	for i := range g.Details {
		grader := &g.Details[i]
		name := firstOf(grader.Configured, grader.Name)
		s.sawScore(name)
		if scorer != "" && name != scorer {
			continue
		}
		if broken := grader.broken(); broken != nil {
			e.Class = cmp.Or(evals.Trouble{Judge: true, Message: firstOf(broken.Evidence, "no reason")}.Class(), e.Class)
			e.Checks, e.Raw = nil, scalar.Amount{}
			return
		}
		if scorer != "" {
			e.Raw, e.Verdict = grader.Score, evals.VerdictOf(bool(grader.Passed))
			continue
		}
		e.Checks = append(e.Checks, evals.Check{Name: name, Verdict: evals.VerdictOf(bool(grader.Passed)), Score: s.checkScore(grader.Score)})
	}
	if scorer == "" && g.Score.Known && g.Status != "error" && g.Evidence != "No graders configured" {
		e.Raw, e.Verdict = g.Score, evals.VerdictOf(bool(g.Passed))
	}
}

// broken returns the innermost grader that gave no verdict, or nil.
func (g *vallyGrade) broken() *vallyGrade {
	for i := range g.Details {
		if inner := g.Details[i].broken(); inner != nil {
			return inner
		}
	}
	if g.Status == "error" {
		return g
	}
	return nil
}
