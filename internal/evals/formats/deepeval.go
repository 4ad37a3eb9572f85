package formats

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
)

// DeepEval writes a test run to DEEPEVAL_RESULTS_FOLDER, and under "testRunData" in
// .deepeval/.latest_test_run.json. What evaluate() returns is the same in snake case.

type deepEvalCase struct {
	Name      stream.Text      `json:"name"`
	Input     stream.Text      `json:"input"`
	Scenario  stream.Text      `json:"scenario"` // of a conversation
	Context   jsontext.Value   `json:"context"`
	Reply     replyText        `json:"actualOutput,case:ignore"`
	Success   *bool            `json:"success"`
	Metrics   []deepEvalMetric `json:"metricsData,case:ignore"`
	Earlier   []deepEvalMetric `json:"metricsMetadata"` // their name in early versions
	Seconds   scalar.Amount    `json:"completionTime"`  // runDuration is the judge's
	TokenCost scalar.Amount    `json:"tokenCost"`
}

type deepEvalMetric struct {
	Name      stream.Text    `json:"name"`
	Metric    stream.Text    `json:"metric"`
	Score     scalar.Amount  `json:"score"`
	Threshold scalar.Amount  `json:"threshold"`
	Strict    stream.Present `json:"strictMode,case:ignore"`
	Success   *bool          `json:"success"`
	Error     stream.Text    `json:"error"`
}

// lowerIsBetter reports whether the verdict shows that. The log does not say, and
// metrics such as Toxicity pass below their threshold.
func (m *deepEvalMetric) lowerIsBetter() bool {
	switch {
	case m.Success == nil || !m.Score.Known || !m.Threshold.Known:
		return false
	case m.Score == m.Threshold:
		return bool(m.Strict) && m.Threshold.Value == 0
	}
	return *m.Success == (m.Score.Value < m.Threshold.Value)
}

type deepEvalRun struct {
	evals.Entry
	metrics []deepEvalMetric
}

type deepEval struct {
	*sheet
	j    *stream.JSON
	runs []*deepEvalRun

	reversed map[stream.Text]bool // the metrics of which less is better
	inputs   map[string]evals.Fingerprint
	shared   map[string]bool // the names that several inputs have
	passed   scalar.Amount
}

func readDeepEval(s *sheet, j *stream.JSON, opt *Options) error {
	d := deepEval{
		sheet: s, j: j,
		reversed: map[stream.Text]bool{}, inputs: map[string]evals.Fingerprint{}, shared: map[string]bool{},
	}
	if err := s.whole(j, func() error { return j.Members(d.member) }); err != nil {
		return err
	}
	if opt.Scorer != "" {
		if _, err := s.chooseScore(opt.Scorer); err != nil {
			return err
		}
	}
	passed := 0
	for _, run := range d.runs {
		if run.Verdict == evals.Pass {
			passed++
		}
		d.grade(run, opt.Scorer)
		if d.shared[run.Name] || run.Content != (evals.Fingerprint{}) && numberedCase().MatchString(run.Name) {
			run.Name = ""
		} else {
			run.Label = ""
		}
		if err := s.Add(&run.Entry); err != nil {
			return err
		}
	}
	s.expect("passed cases", d.passed, passed)
	return nil
}

// numberedCase matches the names that DeepEval and pytest give cases by their order.
var numberedCase = lazy.Regexp(`^$|(test_case|golden)_?\d+\]?$`)

func (d *deepEval) member(name string) error {
	switch name {
	case "testRunData":
		return d.j.Members(d.member)
	case "testCases", "conversationalTestCases", "test_results":
		return d.j.Elements(each(d.j, d.take))
	case "testPassed":
		return d.j.Decode(&d.passed)
	case "hyperparameters":
		settings, err := readTree(d.j)
		d.Model = settings.word("model")
		return err
	}
	return d.j.SkipValue()
}

func (d *deepEval) take(c *deepEvalCase, line int) error {
	input := firstOf(c.Input, c.Scenario)
	switch {
	case len(d.runs) == maxHeld:
		return tooManyRuns(d.Path)
	case c.Name == "" && input == "":
		return d.Refuse(line, "a test case has neither a name nor an input")
	}
	run := &deepEvalRun{metrics: slices.Concat(c.Metrics, c.Earlier)}
	run.Name, run.Label, run.Line = string(c.Name), shorten(input), line
	run.Reply, run.Seconds, run.Cost = evals.Reply(c.Reply), c.Seconds, c.TokenCost
	if input != "" {
		run.Content = evals.FingerprintOf(scalar.Tidy(input), canonical(c.Context))
		d.inputs[run.Name] = cmp.Or(d.inputs[run.Name], run.Content)
		d.shared[run.Name] = d.shared[run.Name] || d.inputs[run.Name] != run.Content
	}
	if c.Success != nil {
		run.Verdict = evals.VerdictOf(*c.Success)
	}
	for i := range run.metrics {
		m := &run.metrics[i]
		m.Name = cmp.Or(m.Name, m.Metric)
		if m.Name == "" {
			return d.Refuse(line, "a metric has no name").In("metricsData")
		}
		d.sawScore(string(m.Name))
		if m.lowerIsBetter() {
			d.reversed[m.Name] = true
		}
	}
	d.runs = append(d.runs, run)
	return nil
}

// grade scores a run by the mean of its metrics, or by the one asked for.
func (d *deepEval) grade(run *deepEvalRun, scorer string) {
	var sum float64
	for _, m := range run.metrics {
		if scorer != "" && string(m.Name) != scorer {
			continue
		}
		check := evals.Check{Name: string(m.Name)}
		if m.Success != nil {
			check.Verdict = evals.VerdictOf(*m.Success)
		}
		raw := m.Score
		switch {
		case m.Error != "" || !raw.Known && m.Success == nil:
			run.Class = evals.Trouble{Judge: true, Message: firstOf(m.Error, "no score")}.Class()
			run.Checks, run.Verdict = nil, evals.NoVerdict
			return
		case !raw.Known:
			raw = scalar.AmountOf(check.Verdict.Score().Part)
		case d.reversed[m.Name] && d.Scale == evals.Scale{}:
			raw.Value = rounded(1 - raw.Value)
		}
		check.Score = d.checkScore(raw)
		sum += raw.Value
		run.Checks = append(run.Checks, check)
	}
	if len(run.Checks) > 0 {
		run.Raw = scalar.AmountOf(rounded(sum / float64(len(run.Checks))))
	}
	if scorer != "" && len(run.Checks) > 0 {
		run.Verdict, run.Checks = run.Checks[0].Verdict, nil
	}
}
