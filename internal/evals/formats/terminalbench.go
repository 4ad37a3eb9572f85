package formats

import (
	"maps"
	"path/filepath"
	"slices"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
	"evolve/trials"
)

// Terminal-Bench 1 writes <run>/results.json, and one for each trial in
// <run>/<task>/<trial>/results.json.

type terminalBenchTrial struct {
	ID          stream.Text            `json:"id"`
	Name        stream.Text            `json:"trial_name"` // <task>.<k>-of-<n>.<run>
	Task        stream.Text            `json:"task_id"`
	Instruction stream.Text            `json:"instruction"`
	Resolved    *bool                  `json:"is_resolved"`
	Mode        stream.Text            `json:"failure_mode"`
	Tests       map[string]stream.Text `json:"parser_results"`
	Input       scalar.Amount          `json:"total_input_tokens"`
	Output      scalar.Amount          `json:"total_output_tokens"`
	Started     scalar.Moment          `json:"agent_started_at"`
	Ended       scalar.Moment          `json:"agent_ended_at"`
}

var attemptMark = lazy.Regexp(`\.(\d+)-of-\d+\.(.+)$`)

func (t *terminalBenchTrial) addTo(s *sheet, file string, line int) error {
	if t.Task == "" {
		return s.Refuse(line, "is missing").In("task_id")
	}
	e := evals.Entry{Line: line, When: t.Started, Seconds: t.Started.Until(t.Ended), Tokens: t.Input.Plus(t.Output).Nonzero()}
	e.Name, e.RowID, e.File = string(t.Task), string(t.ID), file
	if mark := attemptMark().FindStringSubmatch(string(t.Name)); mark != nil {
		attempt, _ := scalar.ParseCount(mark[1])
		e.Order = int64(attempt)
		if t.ID != "" { // the run's name is the user's, and alone may not be unique
			e.Run = mark[2]
		}
	}
	e.Content = contentOf(string(t.Instruction))
	if t.Resolved != nil { // even after a timeout
		e.Score = evals.VerdictOf(*t.Resolved).Score()
	}
	for _, name := range slices.Sorted(maps.Keys(t.Tests)) {
		if passed, graded := scalar.ParseBool(string(t.Tests[name])); graded {
			e.Checks = append(e.Checks, evals.Check{Name: name, Verdict: evals.VerdictOf(passed)})
		}
	}
	switch t.Mode {
	case "", "unset", "none":
	case "parse_error":
		e.Class = trials.Ungraded
	default:
		e.Class = evals.Trouble{Kind: string(t.Mode), NotStarted: t.Mode == "agent_installation_failed"}.Class()
	}
	return s.Add(&e)
}

func readTerminalBench(s *sheet, j *stream.JSON, _ *Options) error {
	var stated struct{ resolved, unresolved scalar.Amount }
	fields := map[string]any{"id": (*stream.Text)(&s.Run), "n_resolved": &stated.resolved, "n_unresolved": &stated.unresolved}
	resolved := 0
	err := s.document(j, fields, "results", each(j, func(t *terminalBenchTrial, line int) error {
		if t.Resolved != nil && *t.Resolved {
			resolved++
		}
		return t.addTo(s, "", line)
	}))
	s.expect("resolved trials", stated.resolved, resolved)
	s.expect("unresolved trials", stated.unresolved, s.Len()-resolved)
	terminalBenchAgent(s, filepath.Dir(s.Path))
	return err
}

func readTerminalBenchTrials(s *sheet, j *stream.JSON, _ *Options) error {
	return s.lines(j, each(j, func(t *terminalBenchTrial, line int) error { return t.addTo(s, "", line) }))
}

// terminalBenchAgent learns the agent and model, which the results do not name.
func terminalBenchAgent(s *sheet, dir string) {
	var metadata struct {
		Agent stream.Text `json:"agent_name"`
		Model stream.Text `json:"model_name"`
	}
	if err := decodeFile(filepath.Join(dir, "run_metadata.json"), &metadata); err != nil {
		s.Warn("the model and agent are unknown: %v", err)
	}
	s.Runtime, s.Model = string(metadata.Agent), string(metadata.Model)
}

// terminalBenchRuns reads each run in the folder: from its summary if it has
// one, else from its trials.
func (f *folder) terminalBenchRuns() error {
	if !f.wants("terminal-bench") {
		return nil
	}
	claimed, runs := map[string]bool{}, map[string]*sheet{}
	for _, path := range f.named("results.json") { // a summary comes before its trials
		if under(path, claimed) {
			continue
		}
		err := f.open(path, func(in input) error {
			if in.format == nil || in.name != "terminal-bench" {
				return nil
			}
			dir := filepath.Dir(path)
			claimed[dir] = true
			if !attemptMark().MatchString(filepath.Base(dir)) {
				return f.read(in)
			}
			run := filepath.Join(dir, "..", "..")
			if runs[run] == nil {
				runs[run] = f.newSheet(in.name, run)
				terminalBenchAgent(runs[run], run)
			}
			var t terminalBenchTrial
			if err := decodeFile(path, &t); err != nil {
				return err
			}
			return t.addTo(runs[run], path, 0)
		})
		if err != nil {
			return err
		}
	}
	for _, run := range slices.Sorted(maps.Keys(runs)) {
		claimed[run] = true
		if err := f.keep(runs[run]); err != nil {
			return err
		}
	}
	f.claim(claimed)
	return nil
}
