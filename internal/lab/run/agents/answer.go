package agents

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/skill"
	"evolve/internal/evals"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/proc/complaint"
	"evolve/trials"
)

// An Answer is what a harness's output comes to.
type Answer struct {
	Reply    string // not yet blanked
	Opened   *bool  // whether it opened the skill; nil if the harness does not say
	Calls    []Call // in order; nil if the harness does not say
	Model    string
	Tokens   *int64
	Cost     *float64
	Duration time.Duration
	ExitCode int
	Error    trials.ErrorClass // if set, the run has no score,
	Detail   string            // and this says why
}

// fail notes a failure that the harness reported.
func (a *Answer) fail(t evals.Trouble) {
	a.Error, a.Detail = cmp.Or(t.Class(), trials.Crash), headline(t.Message)
}

func headline(message string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return complaint.Excerpt(first)
}

// ended adds how the process ended, and makes the answer unscored if that was not well.
func (a Answer) ended(r proc.Exit) Answer {
	a.Duration, a.ExitCode = r.Duration, r.ExitCode
	if r.OK() {
		return a
	}
	class := trials.Crash
	switch r.Ending {
	case proc.TimedOut:
		class = trials.Timeout
	case proc.NotStarted:
		class = trials.Setup
	}
	a.Error = cmp.Or(a.Error, class)
	if a.Detail == "" {
		a.Detail = "the harness " + complaint.Of(r)
	} else {
		a.Detail = "the harness " + r.Detail + ": " + a.Detail
	}
	return a
}

// readsSkill reports whether a command or path reads the task's SKILL.md.
func (t Task) readsSkill(text string) bool {
	return t.Skill != "" && strings.Contains(text, t.Skill) && strings.Contains(text, skill.File)
}

// events decodes the lines of out that are events; agents print other things too.
func events[E any](out []byte) iter.Seq[E] {
	return func(yield func(E) bool) {
		for line := range strings.Lines(string(out)) {
			var e E
			isEvent := strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &e, jsontext.AllowInvalidUTF8(true)) == nil
			if isEvent && !yield(e) {
				return
			}
		}
	}
}
