package outputs

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"evolve/internal/state"
	"evolve/internal/text/plain"
)

// A History is past evaluations by skill, newest first.
type History map[string][]Past

// A Past is one evaluation as the ledger remembers it.
type Past struct {
	Entry           int64                 `json:"entry"`
	Project         ProjectID             `json:"project,omitzero"`
	EvaluatedAt     string                `json:"evaluated_at"`
	Verdict         string                `json:"status"`
	Version         string                `json:"skill_version"`
	Violations      int                   `json:"violations_count"`
	Regressions     int                   `json:"regressions_count"`
	OutputHash      string                `json:"output_hash"`
	BaselineUpdated bool                  `json:"baseline_updated"`
	Accepted        int                   `json:"breaking_changes_accepted"`
	By              string                `json:"by,omitzero"`
	Findings        []state.OutputFinding `json:"findings"`
}

// Recall returns the latest evaluations of the named skills, or of all. A skill that
// the project has evaluated is shown without its namesakes in other projects.
func Recall(st *state.State, project ProjectID, names []string, last int) History {
	history := History{}
	for skill, filed := range filings(st) {
		if len(names) > 0 && !slices.Contains(names, skill) {
			continue
		}
		if slices.Contains(filed, project.file(skill)) {
			filed = []string{project.file(skill), skill}
		}
		var past []Past
		for _, name := range filed {
			for _, r := range st.OutputHistory(name, last) {
				past = append(past, pastOf(r))
			}
		}
		slices.SortFunc(past, func(a, b Past) int { return cmp.Compare(b.Entry, a.Entry) })
		history[skill] = past[:min(len(past), last)]
	}
	return history
}

func pastOf(r state.OutputRecord) Past {
	e := r.Request
	p := Past{
		Entry: r.Seq, EvaluatedAt: r.Time.UTC().Format(time.RFC3339), Verdict: e.Verdict, Version: e.Version,
		Violations: e.Violations, Regressions: e.Regressions, OutputHash: string(e.Output[:min(len(e.Output), 8)]),
		BaselineUpdated: e.Baseline != nil, Findings: e.Findings,
	}
	_, p.Project = unfile(e.Skill)
	if e.By != nil {
		p.By = e.By.String()
	}
	for _, f := range e.Findings {
		if p.BaselineUpdated && Severity(f.Severity) == Critical {
			p.Accepted++
		}
	}
	return p
}

// Table returns a skill's evaluations as rows under a header.
func (h History) Table(skill string) [][]string {
	rows := [][]string{{"entry", "project", "evaluated", "result", "version", "violations", "regressions", "output", "note"}}
	for _, p := range h[skill] {
		rows = append(rows, []string{
			strconv.FormatInt(p.Entry, 10), cmp.Or(string(p.Project), "-"), p.EvaluatedAt, p.Verdict, cmp.Or(p.Version, "-"),
			strconv.Itoa(p.Violations), strconv.Itoa(p.Regressions), cmp.Or(p.OutputHash, "-"), p.note(),
		})
	}
	return rows
}

func (p Past) note() (note string) {
	switch {
	case p.Accepted > 0:
		note = "new baseline, accepting " + plain.Count(p.Accepted, "breaking change")
	case p.BaselineUpdated:
		note = "new baseline"
	case len(p.Findings) > 0:
		f := p.Findings[0]
		return f.Severity + " " + f.Kind + " at " + cmp.Or(f.Path, root)
	default:
		return "-"
	}
	if p.By != "" {
		note += ", by " + p.By
	}
	return note
}
