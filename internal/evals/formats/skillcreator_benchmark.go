package formats

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// A benchmark is skill-creator's benchmark.json, which sums up an iteration.
// Its tokens are not read: the aggregator puts a count of characters there,
// without saying so, whenever it has no count of tokens.
type benchmark struct {
	Metadata struct {
		Model stream.Text   `json:"executor_model"`
		Time  scalar.Moment `json:"timestamp"`
	} `json:"metadata"`
	Summary map[string]jsontext.Value `json:"run_summary"`
}

type benchmarkRun struct {
	ID           stream.Text `json:"eval_id"`
	Name         stream.Text `json:"eval_name"`
	Arm          stream.Text `json:"configuration"`
	Repeat       stream.Text `json:"run_number"`
	Result       *tally      `json:"result"`
	Expectations checks      `json:"expectations"`
}

func readBenchmark(s *sheet, j *stream.JSON, _ *Options) error {
	var b benchmark
	disputed := 0
	fields := map[string]any{"metadata": &b.Metadata, "run_summary": &b.Summary}
	err := s.document(j, fields, "runs", each(j, func(run *benchmarkRun, line int) error {
		if run.Arm == "" || run.Result == nil || run.ID+run.Name == "" {
			return s.Refuse(line, "a run lacks the eval_id, configuration or result that skill-creator documents").WithHint("%s", toWorkspace)
		}
		e := evals.Entry{Line: line, Seconds: run.Result.Seconds.Nonzero()}
		e.Name, e.Label, e.Arm = firstOf(run.ID, run.Name), string(run.Name), scalar.Keyword(string(run.Arm))
		e.Repeat, e.Numbered = scalar.ParseCount(string(run.Repeat))
		counted, stated := run.Expectations, run.Result.checks()
		if counted.total > 0 && stated.total > 0 && counted != stated {
			disputed++
		}
		if counted.total < stated.total { // the list was shortened
			counted = stated
		}
		counted.grade(&e, *run.Result)
		return s.Add(&e)
	}))
	if disputed > 0 {
		s.Warn("in %d of its runs, the result's summary differs from the expectations listed", disputed)
	}
	b.describe(s)
	b.check(s)
	return err
}

// describe gives the sheet what the benchmark knows. The workspace and its
// benchmark.json then identify the same runs alike.
func (b *benchmark) describe(s *sheet) {
	if model := string(b.Metadata.Model); !strings.HasPrefix(model, "<") && model != "unknown" { // "<model-name>"
		s.Model = model
	}
	s.When = b.Metadata.Time
	s.IdentifyByTime()
}

// check compares each arm's mean with the one stated, which is rounded.
func (b *benchmark) check(s *sheet) {
	sums, counts := map[string]float64{}, map[string]float64{}
	for arm, score := range s.Scores() {
		if score.Known() {
			sums[arm], counts[arm] = sums[arm]+score.Part/float64(score.Whole), counts[arm]+1
		}
	}
	for _, arm := range slices.Sorted(maps.Keys(counts)) {
		var stated struct {
			Rate struct {
				Mean scalar.Amount `json:"mean"`
			} `json:"pass_rate"`
		}
		_ = json.Unmarshal(b.Summary[arm], &stated, stream.Lenient) // there may be none
		if mean := sums[arm] / counts[arm]; stated.Rate.Mean.Known && math.Abs(stated.Rate.Mean.Value-mean) > 0.011 {
			s.Warn("the benchmark's own summary gives %s a mean of %.2f, but its runs have %.2f", arm, stated.Rate.Mean.Value, mean)
		}
	}
}
