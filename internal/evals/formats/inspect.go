package formats

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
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
		Config  struct {
			Reducers []stream.Text `json:"epochs_reducer"`
		} `json:"config"`
	} `json:"eval"`
	Results struct {
		Total  scalar.Amount `json:"total_samples"` // cases times epochs
		Scores []struct {
			Reducer stream.Text `json:"reducer"`
		} `json:"scores"`
	} `json:"results"`
}

// An inspectRun is what is kept of a sample, which a later one may replace.
type inspectRun struct {
	inspectKey
	line                  int
	content               evals.Fingerprint
	value                 inspectValue
	class                 trials.ErrorClass
	reply                 evals.Reply
	cached                bool
	when                  scalar.Moment
	tokens, cost, seconds scalar.Amount

	// needsFull is for a run that was read from a summary which may hide some of its
	// content, or that it came from the cache: such a run has used no tokens.
	needsFull bool
}

// see takes what only a full sample is sure to show.
func (r *inspectRun) see(sample *inspectSample) {
	r.content, r.reply, r.cached = sample.content(), evals.Reply(sample.Output.Reply), sample.Cache.replayed
}

type inspectKey struct {
	id    string
	epoch float64
}

// maxSamples is the most samples in one log.
const maxSamples = 1_000_000

type inspectLog struct {
	*sheet
	inspectHeader
	scorer string // that was asked for

	runs      []*inspectRun
	at        map[inspectKey]int
	withdrawn int
}

func newInspectLog(s *sheet, opt *Options) *inspectLog {
	return &inspectLog{sheet: s, scorer: opt.Scorer, at: map[inspectKey]int{}}
}

func readInspectLog(s *sheet, j *stream.JSON, opt *Options) error {
	log := newInspectLog(s, opt)
	fields := map[string]any{"status": &log.Status, "invalidated": &log.Invalidated, "eval": &log.Eval, "results": &log.Results}
	if err := s.document(j, fields, "samples", each(j, log.take)); err != nil {
		return err
	}
	return log.addRuns()
}

// take keeps the last sample of each id and epoch, as Inspect does.
func (l *inspectLog) take(sample *inspectSample, line int) error {
	switch {
	case sample.ID == "":
		return fault.Refuse("invalid-results", "a sample has no id")
	case len(l.runs) == maxSamples:
		return fault.Refuse("input-too-large", "more than the limit of %d samples", maxSamples).WithHint("%s", tableHint)
	case bool(sample.Invalidated):
		l.withdrawn++
	}
	run := &inspectRun{
		inspectKey: inspectKey{string(sample.ID), sample.Epoch.Or(scalar.AmountOf(1)).Value}, line: line,
		class: sample.class(), when: sample.Started, seconds: sample.Seconds,
		needsFull: sample.shortened() || len(sample.Usage) == 0,
	}
	run.see(sample)
	usage := sample.Usage[string(l.Eval.Model)] // that of other models is the graders'
	run.tokens, run.cost = usage.Tokens, usage.Cost
	if i, ok := l.at[run.inspectKey]; ok {
		l.runs[i] = run
	} else {
		l.at[run.inspectKey] = len(l.runs)
		l.runs = append(l.runs, run)
	}
	return sample.eachScore(func(name, value string) {
		l.sawScore(name)
		if l.scorer == "" || l.scorer == name { // of several, one must be asked for
			run.value = inspectValueOf(value)
		}
	})
}

// A task has its package's name before it only when it is run from there.
var taskPackage = lazy.Regexp(`^\w+/([\w-]+)$`)

func (l *inspectLog) addRuns() error {
	if len(l.runs) == 0 {
		return fault.Refuse("no-results", "is an Inspect log without samples, so it has no result for any one case").At(l.Path, 0).
			WithHint("point at a log of a run that got as far as its samples, and was not made with --no-log-samples")
	}
	if _, err := l.chooseScore(l.scorer); err != nil {
		return err
	}
	task := taskPackage().ReplaceAllString(firstOf(l.Eval.Task, "task"), "$1")
	l.at = nil
	unreadable, repeated := 0, false
	for _, run := range l.runs {
		if !run.value.Known && run.class == "" {
			unreadable++
		}
		repeated = repeated || run.epoch > 1
		if err := l.Add(run.entry(task)); err != nil {
			return err
		}
	}
	l.Run = string(l.Eval.EvalID + l.Eval.RunID + l.Eval.TaskID)
	l.Model, l.Runtime, l.When = string(l.Eval.Model), agentIn(string(l.Eval.Solver)), l.Eval.Created
	l.attemptAt, l.unfinished = string(l.Eval.TaskID), l.Status != "success"
	l.caution(unreadable, repeated)
	return nil
}

func (r *inspectRun) entry(task string) *evals.Entry {
	e := &evals.Entry{
		Subject: evals.Subject{Name: task + "." + r.id, Content: r.content},
		Repeat:  int32(r.epoch), Numbered: r.epoch >= 0 && r.epoch == float64(int32(r.epoch)), Line: r.line,
		Class: r.class, Reply: r.reply, Cached: r.cached, When: r.when,
		Tokens: r.tokens, Cost: r.cost, Seconds: r.seconds,
	}
	if r.value.isGrade {
		e.Score = scalar.ScoreOf(r.value.Value)
	} else {
		e.Raw = r.value.Amount
	}
	return e
}

func (l *inspectLog) caution(unreadable int, repeated bool) {
	l.expect("samples", l.Results.Total, len(l.runs))
	if l.unfinished {
		l.Warn("the run did not finish (status %s), so samples may be missing", shorten(firstOf(l.Status, "started")))
	}
	if bool(l.Invalidated) && l.withdrawn == 0 {
		l.Warn("someone has marked samples in it as invalid, and it does not say which; they are read like the rest")
	}
	if reducers := l.reducers(); repeated && len(reducers) > 0 {
		l.Warn("the log reduces a sample's epochs by %s, so its own metrics differ from these: here each epoch is one run", evals.Choices(reducers))
	}
	if len(l.scorers) == 0 {
		l.Warn("no sample has a score; run `inspect score` on it, and point at the scored log")
	} else if unreadable > 0 {
		l.Warn("%d of its samples have no score that is a number, C, P, I, N, yes or no", unreadable)
	}
}

// reducers returns how the log folds its epochs, where that is not by their mean.
func (l *inspectLog) reducers() (names []string) {
	all := l.Eval.Config.Reducers
	for _, score := range l.Results.Scores {
		all = append(all, score.Reducer)
	}
	for _, name := range all {
		if name != "" && name != "mean" {
			names = append(names, shorten(string(name)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
