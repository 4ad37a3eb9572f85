package checkreport

import (
	"fmt"
	"path"
	"slices"

	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/plain"
)

func summary(results []*check.Result) string {
	verdicts, severities := map[check.Verdict]int{}, map[rules.Severity]int{}
	skills := 0
	for _, r := range results {
		if r.Kind == check.Skill {
			skills++
			verdicts[r.Verdict]++
		}
	}
	for _, f := range distinct(results) {
		severities[f.Severity]++
	}
	return fmt.Sprintf("%s: %d ACCEPT, %d REVISE, %d ESCALATE; %s, %s, %s", plain.Count(skills, "skill"),
		verdicts[check.Accept], verdicts[check.Revise], verdicts[check.Escalate],
		plain.Count(severities[rules.Error], "error"), plain.Count(severities[rules.Warning], "warning"), plain.Count(severities[rules.Info], "note"))
}

func count(results []*check.Result, id rules.ID) (n int) {
	for _, r := range results {
		for _, f := range r.Findings {
			if f.RuleID == id {
				n += f.Count
			}
		}
	}
	return n
}

// distinct returns every finding with File as a path from the working folder.
// What several skills of one plugin found in its manifest is listed once.
func distinct(results []*check.Result) (all []rules.Finding) {
	type key struct {
		id            rules.ID
		file, message string
		line          int
	}
	finder := map[key]*check.Result{}
	for _, r := range results {
		for _, f := range r.Findings {
			f.File, f.Repeats = location(r, f), slices.Clone(f.Repeats)
			for i := range f.Repeats {
				f.Repeats[i].File = path.Join(r.Path, f.Repeats[i].File)
			}
			k := key{id: f.RuleID, file: f.File, message: f.Message, line: f.Line}
			if finder[k] == nil || finder[k] == r {
				finder[k], all = r, append(all, f)
			}
		}
	}
	return all
}

// turnedOff describes each switch once, with all that it hid.
func turnedOff(results []*check.Result) (lines []string) {
	hidden := map[string]int{}
	for _, r := range results {
		for _, d := range r.Disabled {
			line := fmt.Sprintf("%s by %s", d.RuleID, d.By)
			if _, seen := hidden[line]; !seen {
				lines = append(lines, line)
			}
			hidden[line] += d.Findings
		}
	}
	for i, line := range lines {
		lines[i] += " (" + plain.Count(hidden[line], "finding") + ")"
	}
	return lines
}
