package packages

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"evolve/internal/text/plain"
)

// WriteText prints the scope table, then what each check found.
func (a *Audit) WriteText(w io.Writer) {
	rows := [][]string{{"package", "type", "static", "live", "frontmatter", "references", "evals"}}
	for _, e := range a.Entries {
		row := []string{e.Path, cmp.Or(e.Type, "-"), string(e.Status()), string(e.live())}
		for _, v := range e.Validators {
			row = append(row, string(v.Status))
		}
		rows = append(rows, row)
	}
	if len(a.Entries) > 0 {
		plain.Table(w, "", rows)
		fmt.Fprintln(w)
	}
	for _, e := range a.Entries {
		var lines []string
		if e.Record == nil {
			lines = append(lines, "NOT_RUN: "+e.NotRun)
		} else {
			for _, f := range e.Record.Findings {
				lines = append(lines, fmt.Sprintf("static: [%s] %s", f.Severity, f.Message))
			}
		}
		for _, v := range e.Validators {
			if v.Unread {
				lines = append(lines, fmt.Sprintf("%s validator: %s", v.Name, v.Reason))
			}
			for _, p := range v.Problems {
				lines = append(lines, fmt.Sprintf("%s validator: %s:%d: %s", v.Name, p.File, p.Line, p.Message))
			}
		}
		if len(lines) > 0 {
			fmt.Fprintln(w, plain.Safe(e.Path))
			for _, line := range lines {
				fmt.Fprintln(w, " ", plain.Safe(line))
			}
			fmt.Fprintln(w)
		}
	}
	for _, name := range a.LeftOut {
		fmt.Fprintln(w, "left out:", plain.Safe(name))
	}
	fmt.Fprintln(w, a.summary())
}

func (e *Entry) live() Status {
	if e.Record == nil {
		return NotRun
	}
	return e.Record.Live.Status
}

func (a *Audit) summary() string {
	n := map[Status]int{}
	for _, e := range a.Entries {
		n[e.Status()]++
	}
	text := fmt.Sprintf("%s in scope: %d PASS, %d FAIL, %d NOT_RUN.", plain.Count(len(a.Entries), "package"), n[Pass], n[Fail], n[NotRun])
	if a.Types != nil {
		text += fmt.Sprintf(" Only the type %s is in scope, which leaves out %s.", strings.Join(a.Types, " or "), plain.Count(len(a.Excluded), "package"))
	}
	if a.LeftOut != nil {
		text += fmt.Sprintf(" Left out: %s, since a package is a folder, such as agents/NAME/AGENT.md.", plain.Count(len(a.LeftOut), "flat file"))
	}
	return text + " A static PASS does not show that a package works."
}
