package checkreport

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/mdtext"
	"evolve/internal/text/plain"
)

// Markdown writes a report fit for a pull request: a row for each result, then
// the errors, warnings and repairs of each.
func Markdown(w io.Writer, results []*check.Result) {
	rows := [][]string{{"Path", "Verdict", "Score", "Spec", "Claude Code", "Codex", "Errors", "Warnings"}}
	for _, r := range results {
		rows = append(rows, []string{
			mdtext.Code(r.Path), string(r.Verdict), strconv.Itoa(r.Score), string(r.Loads.Spec), string(r.Loads.Claude), string(r.Loads.Codex),
			strconv.Itoa(rules.Count(r.Findings, rules.Error)), strconv.Itoa(rules.Count(r.Findings, rules.Warning)),
		})
	}
	fmt.Fprintf(w, "# Skill audit\n\n%s. A static audit says nothing of how a skill behaves.\n\n%s", summary(results), mdtext.Table(rows))
	for _, r := range results {
		if len(results) == 1 || len(r.Findings) > rules.Count(r.Findings, rules.Info) || len(r.Repairs)+len(r.Profile) > 0 {
			fmt.Fprintf(w, "\n## %s\n", mdtext.Code(r.Path))
			markdownFindings(w, r)
			markdownProfile(w, r)
		}
	}
	markdownTurnedOff(w, results)
}

func markdownFindings(w io.Writer, r *check.Result) {
	rows := [][]string{{"Severity", "Rule", "Place", "Finding", "Remedy"}}
	for _, f := range r.Findings {
		remedy := f.Remedy
		if remedy != f.RuleID.Rule().Remedy {
			remedy = mdtext.Inert(remedy) // it names one of the skill's files
		}
		var places []string
		for _, p := range rules.Ungroup([]rules.Finding{f})[:min(1+len(f.Repeats), maxPlaces)] {
			places = append(places, mdtext.Code(fmt.Sprintf("%s:%d", p.File, p.Line)))
		}
		rows = append(rows, []string{level(f.Severity), string(f.RuleID) + times(f), strings.Join(places, ", "), mdtext.Inert(f.Message), remedy})
	}
	if len(r.Findings) == 0 {
		fmt.Fprint(w, "\nNo findings.\n")
	} else {
		fmt.Fprint(w, "\n", mdtext.Table(rows))
	}
	if len(r.Repairs) > 0 {
		fmt.Fprintf(w, "\n%s.\n\n%s", mdtext.Inert(repairs(r)), mdtext.Block("diff", shownDiff(r)))
	}
}

func markdownProfile(w io.Writer, r *check.Result) {
	if r.Profile == nil {
		return
	}
	rows := profileRows(r)
	for _, row := range rows[1:] {
		row[1] = mdtext.Inert(row[1])
	}
	fmt.Fprint(w, "\n", mdtext.Table(rows))
}

func markdownTurnedOff(w io.Writer, results []*check.Result) {
	for _, line := range turnedOff(results) {
		fmt.Fprintf(w, "\nTurned off: %s.\n", mdtext.Inert(line))
	}
}

// shownDiff is the diff for reading. The JSON result has the exact bytes.
func shownDiff(r *check.Result) string {
	return plain.SafeLines(strings.ReplaceAll(r.Diff, "\r\n", "\n"))
}
