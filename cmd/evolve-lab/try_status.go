package main

import (
	"fmt"
	"math"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/lab/run/try"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

// A tryStatus shows the evidence so far on Stderr: as one line that is redrawn on
// a terminal, and in a log as a line every round or so.
type tryStatus struct {
	env    *cli.Env
	line   func(try.Progress) string
	redraw bool
	logged int // the runs at the latest line
}

// newTryStatus may be told to count the runs alone. Results that are not yet pushed
// must not be shown, or a job could be killed to be rid of them.
func newTryStatus(env *cli.Env, withEvidence bool) *tryStatus {
	s := &tryStatus{env: env, line: statusLine, redraw: terminal.Is(env.Stderr)}
	if !withEvidence {
		s.line = func(p try.Progress) string { return plain.Count(p.Runs, "run") + " so far" }
	}
	return s
}

// eraseLine also turns wrapping off, so that a narrow terminal cuts the line and can erase it.
const eraseLine, wrapAgain = "\r\x1b[K\x1b[?7l", "\x1b[?7h"

func (s *tryStatus) show(p try.Progress) {
	switch {
	case s.redraw:
		fmt.Fprintf(s.env.Stderr, "%s%s, %d running%s", eraseLine, s.line(p), p.Running, wrapAgain)
	case !s.env.JSON && p.Finding == trials.Open && p.Runs >= s.logged+max(12, 2*len(p.Cases)):
		s.logged = p.Runs
		fmt.Fprintln(s.env.Stderr, s.line(p))
	}
}

func (s *tryStatus) clear() {
	if s.redraw {
		fmt.Fprint(s.env.Stderr, eraseLine+wrapAgain)
	} else if s.logged > 0 {
		fmt.Fprintln(s.env.Stderr)
	}
}

func statusLine(p try.Progress) string {
	if p.Runs == 0 {
		return "waiting for the first pair"
	}
	const width = 12
	filled := int(width * min(1, max(0, math.Log(p.Evidence)/math.Log(p.Bar)))) // evidence multiplies
	bar := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
	parts := []string{fmt.Sprintf("%s evidence %.1f of %.0f", bar, min(p.Evidence, 9999), p.Bar), plain.Count(p.Runs, "run")}
	if means := trials.CaseMeans(p.Cases); len(means) > 0 {
		mean := trials.MeanPair(means)
		parts = append(parts, fmt.Sprintf("score %.2f → %.2f", mean.Baseline.Float(), mean.Candidate.Float()))
	}
	if p.Cost != nil {
		parts = append(parts, fmt.Sprintf("$%.2f", *p.Cost))
	}
	if len(p.Owed) > 0 && p.Owed[0].Why == trials.WhySuspected {
		parts = append(parts, "rerunning a case to be sure of it")
	} else if p.RunsToGo > 0 {
		parts = append(parts, fmt.Sprintf("about %d to go", p.RunsToGo))
	}
	return strings.Join(parts, ", ")
}
