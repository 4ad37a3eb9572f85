package formats

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// Inspect AI writes one log for each task and model: a JSON file, or a zip
// archive (.eval) of the same parts. Its epochs are our repeats; its
// reductions fold the same samples again, and are not read.

type inspectHeader struct {
	Status      stream.Text    `json:"status"`
	Invalidated stream.Present `json:"invalidated"`
	Eval        struct {
		Task    stream.Text   `json:"task"`
		TaskID  stream.Text   `json:"task_id"`
		RunID   stream.Text   `json:"run_id"`
		EvalID  stream.Text   `json:"eval_id"`
		Created scalar.Moment `json:"created"`
		Model   stream.Text   `json:"model"`
		Solver  stream.Text   `json:"solver"`
	} `json:"eval"`
	Results struct {
		Total scalar.Amount `json:"total_samples"` // cases times epochs
	} `json:"results"`
}

type inspectScore struct {
	Value jsontext.Value `json:"value"`
}

// An inspectSample is a full sample or its summary.
type inspectSample struct {
	ID     stream.Text             `json:"id"`
	Epoch  scalar.Amount           `json:"epoch"`
	Target jsontext.Value          `json:"target"`
	Scores map[string]inspectScore `json:"scores"`
	Score  *inspectScore           `json:"score"` // in the first version of the format
	Usage  map[string]struct {
		Tokens scalar.Amount `json:"total_tokens"`
		Cost   scalar.Amount `json:"total_cost"`
	} `json:"model_usage"`
	Started scalar.Moment `json:"started_at"`
	Seconds scalar.Amount `json:"total_time"`
	Error   labelled      `json:"error"`
	Limit   labelled      `json:"limit"`
}

// A labelled is a string in a summary, and an object with a message or a type in a full sample.
type labelled string

func (l *labelled) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return (*stream.Text)(l).UnmarshalJSONFrom(d)
	}
	var full struct {
		Message stream.Text `json:"message"`
		Type    stream.Text `json:"type"`
	}
	err := json.UnmarshalDecode(d, &full)
	*l = labelled(firstOf(full.Message, full.Type, "unknown"))
	return err
}

// An inspectRun is what is kept of a sample until the whole log has shown
// which scorer and model are meant.
type inspectRun struct {
	evals.Entry
	scores []namedAmount
	tokens []namedAmount // by model
	costs  []namedAmount
}

type namedAmount struct {
	name string
	scalar.Amount
}

func amountNamed(all []namedAmount, name string) scalar.Amount {
	if i := slices.IndexFunc(all, func(a namedAmount) bool { return a.name == name }); i >= 0 {
		return all[i].Amount
	}
	return scalar.Amount{}
}

type inspectLog struct {
	inspectHeader
	runs    []*inspectRun
	at      map[[2]string]int
	scorers map[string]bool
}

func newInspectLog() *inspectLog {
	return &inspectLog{at: map[[2]string]int{}, scorers: map[string]bool{}}
}

func readInspectLog(s *sheet, j *stream.JSON, opt *Options) error {
	log := newInspectLog()
	fields := map[string]any{"status": &log.Status, "invalidated": &log.Invalidated, "eval": &log.Eval, "results": &log.Results}
	if err := s.document(j, fields, "samples", each(j, log.take)); err != nil {
		return err
	}
	return log.addTo(s, opt.Scorer)
}

// take keeps the last sample of each id and epoch, as Inspect does.
func (l *inspectLog) take(sample *inspectSample, line int) error {
	if sample.ID == "" {
		return fault.Refuse("invalid-results", "a sample has no id")
	}
	run := &inspectRun{Entry: evals.Entry{Line: line, When: sample.Started, Seconds: sample.Seconds, Class: evals.Classify(string(sample.Error))}}
	run.Name = string(sample.ID)
	run.Repeat, run.Numbered = scalar.ParseCount(fmt.Sprint(sample.Epoch.Or(scalar.AmountOf(1)).Value))
	if target := canonical(sample.Target); target != "" && target != `""` { // a summary has only the start of the input
		run.Content = evals.FingerprintOf(target)
	}
	if run.Class == "" && (sample.Limit == "time" || sample.Limit == "working") {
		run.Class = trials.Timeout
	}
	if sample.Score != nil {
		l.score(run, "score", sample.Score.Value)
	}
	for name, score := range sample.Scores {
		l.score(run, name, score.Value)
	}
	for model, usage := range sample.Usage {
		run.tokens, run.costs = append(run.tokens, namedAmount{model, usage.Tokens}), append(run.costs, namedAmount{model, usage.Cost})
	}
	key := [2]string{run.Name, strconv.Itoa(int(run.Repeat))}
	if i, ok := l.at[key]; ok {
		l.runs[i] = run
	} else {
		l.at[key], l.runs = len(l.runs), append(l.runs, run)
	}
	return nil
}

// score notes a scorer's value, or each part of one that is an object or a list, as NAME.KEY.
func (l *inspectLog) score(run *inspectRun, name string, value jsontext.Value) {
	parts := map[string]stream.Text{}
	var list []stream.Text
	var single stream.Text
	if json.Unmarshal(value, &parts, stream.Lenient) != nil && json.Unmarshal(value, &list, stream.Lenient) != nil {
		_ = json.Unmarshal(value, &single, stream.Lenient) // Text reads any value
		l.scorers[name], run.scores = true, append(run.scores, namedAmount{name, inspectValue(string(single))})
	}
	for i, part := range list {
		parts[strconv.Itoa(i)] = part
	}
	for key, part := range parts {
		l.scorers[name+"."+key], run.scores = true, append(run.scores, namedAmount{name + "." + key, inspectValue(string(part))})
	}
}

// inspectValue converts as Inspect does, except that what it cannot convert is missing and not 0.
func inspectValue(text string) (a scalar.Amount) {
	switch lower := strings.ToLower(text); {
	case text == "C" || lower == "yes" || lower == "true":
		return scalar.AmountOf(1)
	case text == "P":
		return scalar.AmountOf(0.5)
	case text == "I" || text == "N" || lower == "no" || lower == "false":
		return scalar.AmountOf(0)
	}
	a.Value, a.Known = scalar.ParseNumber(text)
	return a
}

func (l *inspectLog) addTo(s *sheet, scorer string) error {
	if len(l.runs) == 0 {
		return fault.Refuse("no-results", "is an Inspect log without samples, so it has no result for any one case").At(s.Path, 0).
			WithHint("point at a log of a run that got as far as its samples, and was not made with --no-log-samples")
	}
	scorer, err := s.chooseScore(scorer, l.scorers)
	if err != nil {
		return err
	}
	model, unreadable := string(l.Eval.Model), 0
	for _, run := range l.runs {
		e := &run.Entry
		e.Name = path.Base(firstOf(l.Eval.Task, "task")) + "." + e.Name
		// The usage of other models is the graders'.
		e.Tokens, e.Cost = amountNamed(run.tokens, model), amountNamed(run.costs, model)
		if score := amountNamed(run.scores, scorer); score.Known {
			e.Score = scalar.ScoreOf(score.Value)
		} else if e.Class == "" {
			unreadable++
		}
		if err := s.Add(e); err != nil {
			return err
		}
	}
	if ids := l.Eval.EvalID + l.Eval.RunID + l.Eval.TaskID; ids != "" {
		s.Run = string(ids)
	}
	s.Model, s.Runtime, s.When = model, agentIn(string(l.Eval.Solver)), l.Eval.Created
	s.attemptAt, s.unfinished = string(l.Eval.TaskID), l.Status != "success"
	l.caution(s, unreadable)
	return nil
}

func (l *inspectLog) caution(s *sheet, unreadable int) {
	s.expect("samples", l.Results.Total, len(l.runs))
	if s.unfinished {
		s.Warn("the run did not finish (status %s), so samples may be missing", shorten(firstOf(l.Status, "started")))
	}
	if l.Invalidated {
		s.Warn("someone has marked samples in it as invalid; they are read like the rest")
	}
	if len(l.scorers) == 0 {
		s.Warn("no sample has a score; run `inspect score` on it, and point at the scored log")
	} else if unreadable > 0 {
		s.Warn("%d of its samples have no score that is a number, C, P, I, N, yes or no", unreadable)
	}
}
