package formats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// `waza run -o FILE` writes one outcome. With --baseline, a second one inside it
// has the runs without the skill.

type wazaTask struct {
	ID     stream.Text    `json:"test_id"`
	Name   stream.Text    `json:"display_name"`
	Cached stream.Present `json:"cached"`
	Runs   []wazaRun      `json:"runs"`
}

type wazaRun struct {
	Number  stream.Text   `json:"run_number"`
	Status  stream.Text   `json:"status"` // passed, failed, error or skipped
	Millis  scalar.Amount `json:"duration_ms"`
	Error   stream.Text   `json:"error_msg"`
	Reply   replyText     `json:"final_output"`
	Graders map[string]struct {
		Score  scalar.Amount  `json:"score"`
		Weight scalar.Amount  `json:"weight"`
		Passed stream.Present `json:"passed"`
	} `json:"validations"`
	Usage   wazaUsage `json:"usage"`
	Session struct {
		Usage wazaUsage `json:"usage"`
	} `json:"session_digest"`
}

type wazaUsage struct {
	Input  scalar.Amount `json:"input_tokens"`
	Output scalar.Amount `json:"output_tokens"`
}

func (u wazaUsage) tokens() scalar.Amount { return u.Input.Plus(u.Output).Nonzero() }

func readWaza(s *sheet, j *stream.JSON, opt *Options) error {
	var config struct {
		Model  stream.Text `json:"model_id"`
		Engine stream.Text `json:"engine_type"`
	}
	fields := map[string]any{"eval_id": (*stream.Text)(&s.Run), "skill": (*stream.Text)(&s.skill), "timestamp": &s.When, "config": &config}
	tasks := func(arm string) error {
		return j.Elements(each(j, func(task *wazaTask, line int) error { return task.addTo(s, arm, opt.Scorer, line) }))
	}
	hasBaseline := false
	err := s.whole(j, func() error {
		return j.Members(func(name string) error {
			switch {
			case fields[name] != nil:
				return j.Decode(fields[name])
			case name == "tasks":
				return tasks("")
			case name != "baseline_outcome":
				return j.SkipValue()
			}
			return j.Members(func(name string) error {
				if name != "tasks" {
					return j.SkipValue()
				}
				hasBaseline = true
				return tasks("without_skill")
			})
		})
	})
	s.Model, s.Runtime = string(config.Model), string(config.Engine)
	for i := range s.Settings {
		if hasBaseline {
			s.Settings[i].Arm = cmp.Or(s.Settings[i].Arm, "with_skill")
		}
	}
	return err
}

func (t *wazaTask) addTo(s *sheet, arm, scorer string, line int) error {
	if t.ID == "" {
		return s.Refuse(line, "is missing").In("test_id")
	}
	if len(t.Runs) == 0 { // as when a hook failed before the task
		t.Runs = []wazaRun{{}}
	}
	for i := range t.Runs {
		e := t.Runs[i].entry(s, scorer)
		e.Name, e.Label, e.Arm = string(t.ID), string(t.Name), arm
		e.Line, e.Order, e.Cached = line, int64(i), bool(t.Cached)
		if err := s.Add(&e); err != nil {
			return err
		}
	}
	return nil
}

// entry scores a run as waza does, by the weighted mean of its graders.
func (r *wazaRun) entry(s *sheet, scorer string) evals.Entry {
	e := evals.Entry{Reply: evals.Reply(r.Reply), Seconds: r.Millis.Nonzero().Over(1000), Tokens: r.Usage.tokens().Or(r.Session.Usage.tokens())}
	e.Repeat, e.Numbered = scalar.ParseCount(string(r.Number))
	switch r.Status {
	case "error":
		message, judge := strings.CutPrefix(firstOf(r.Error, "crash"), "running graders: ")
		e.Class = evals.Trouble{Message: message, Judge: judge}.Class()
	case "skipped":
		e.Class = trials.Skipped
	case "passed", "failed":
		e.Verdict = evals.VerdictOf(r.Status == "passed")
	}
	var sum, weights float64
	for _, name := range slices.Sorted(maps.Keys(r.Graders)) {
		s.sawScore(name)
		g := r.Graders[name]
		check := evals.Check{Name: name, Verdict: evals.VerdictOf(bool(g.Passed)), Weight: cmp.Or(max(g.Weight.Value, 0), 1)}
		raw := g.Score.Or(scalar.AmountOf(check.Verdict.Score().Part))
		check.Score = s.checkScore(raw)
		switch scorer {
		case name:
			e.Raw, e.Verdict = raw, check.Verdict
		case "":
			sum += raw.Value * check.Weight
			weights += check.Weight
			e.Raw, e.Checks = scalar.AmountOf(rounded(sum/weights)), append(e.Checks, check)
		}
	}
	return e
}
