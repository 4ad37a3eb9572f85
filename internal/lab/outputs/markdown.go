package outputs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"evolve/internal/text/mdtext"
	"evolve/internal/text/plain"
)

// Markdown returns the evaluation as a summary table, then each skill's findings.
func (e Evaluation) Markdown(when time.Time) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Output contracts\n\n%s. Evaluated %s.\n\n", e.Summary(), when.UTC().Format("2006-01-02 15:04 UTC"))
	rows := [][]string{{"skill", "result", "critical", "high", "medium", "low", "note"}}
	for _, r := range e.Results {
		row := []string{mdtext.Code(r.Skill), "**" + strings.ToUpper(r.Verdict) + "**"}
		for _, severity := range severities {
			row = append(row, fmt.Sprint(len(slices.DeleteFunc(r.Told(), func(f Finding) bool { return f.Severity != severity }))))
		}
		note := r.Headline()
		if r.Problem != "" {
			note = mdtext.Code(note)
		}
		rows = append(rows, append(row, note))
	}
	b.WriteString(mdtext.Table(rows))
	for _, r := range e.Results {
		if len(r.Findings) == 0 {
			continue
		}
		fmt.Fprintf(&b, "\n## %s\n\n", mdtext.Code(r.Skill))
		rows := [][]string{{"severity", "rule", "finding"}}
		for _, f := range r.Told() {
			rows = append(rows, []string{string(f.Severity), string(f.Kind), mdtext.Code(f.Message)})
		}
		b.WriteString(mdtext.Table(rows))
		if r.Omitted > 0 {
			fmt.Fprintf(&b, "\n%s left out.\n", plain.Count(r.Omitted, "lesser finding"))
		}
	}
	return b.String()
}

// Markdown returns a table for each skill.
func (h History) Markdown() string {
	var b strings.Builder
	b.WriteString("# Output contracts: history\n")
	for _, skill := range slices.Sorted(maps.Keys(h)) {
		fmt.Fprintf(&b, "\n## %s\n\n", mdtext.Code(skill))
		rows := h.Table(skill)
		for _, row := range rows[1:] {
			row[len(row)-1] = mdtext.Code(row[len(row)-1])
		}
		b.WriteString(mdtext.Table(rows))
	}
	return b.String()
}
