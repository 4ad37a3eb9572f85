package run

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"evolve/internal/evals"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Slot names one run: its case, arm and repeat.
type Slot struct {
	Case   string       `json:"case"`
	Arm    string       `json:"arm"`
	Repeat int          `json:"repeat"`
	Phase  trials.Phase `json:"phase,omitzero"` // under a fixed plan
}

// A Record is how the run of a Slot went. Its texts are free of credentials.
type Record struct {
	Slot
	Run      string    `json:"run"`
	Time     time.Time `json:"time"` // when it started
	Seconds  float64   `json:"seconds"`
	Model    string    `json:"model,omitzero"`
	Tokens   *int64    `json:"tokens,omitzero"`
	Cost     *float64  `json:"cost_usd,omitzero"`
	ExitCode int       `json:"exit_code"`

	Reply  string         `json:"reply"`
	Opened *bool          `json:"opened_skill"` // nil if the harness does not say
	Files  []graders.File `json:"files,omitempty"`
	graders.Account

	AwaitsJudge bool              `json:"awaits_judge,omitzero"`
	Verdicts    []graders.Verdict `json:"checks"`
	JudgeCost   *float64          `json:"judge_cost_usd,omitzero"`
	Error       trials.ErrorClass `json:"error,omitzero"`  // if set, it has no score,
	Detail      string            `json:"detail,omitzero"` // and this says why
}

// newRecord keeps the start to the microsecond, and the duration unrounded. A quick agent's repeats may agree in
// all else, and would be taken for replays.
func newRecord(t Slot, run string, started time.Time, a agents.Answer) Record {
	return Record{
		Slot: t, Run: run, Time: started.UTC().Truncate(time.Microsecond), Seconds: float64(a.Duration.Nanoseconds()) / 1e9,
		Model: a.Model, Tokens: a.Tokens, Cost: a.Cost, ExitCode: a.ExitCode,
		Opened: a.Opened, Account: graders.NewAccount(a.Calls), Error: a.Error, Detail: a.Detail,
	}
}

// settleTrigger forgives a run that asks only whether the skill is opened for
// failing afterwards: the answer is in by then.
func (o *Record) settleTrigger(c *suites.Case) {
	onlyTrigger := len(c.Checks) == 1 && c.Checks[0].Kind == suites.Opened
	if onlyTrigger && !o.Lost() && o.Opened != nil && *o.Opened {
		o.Error, o.Detail = "", ""
	}
}

// absorb makes a grader's failure the record's own, and returns any other error.
func (o *Record) absorb(err error) error {
	failure, ok := errors.AsType[*graders.Failure](err)
	if !ok {
		return err
	}
	o.Error, o.Detail = failure.Class, failure.Detail
	return nil
}

// blankGrading passes all that the graders said through blank.
func (o *Record) blankGrading(blank func(string) string) {
	o.Detail, o.Verdicts = blank(o.Detail), slices.Clone(o.Verdicts) // the journal may hold the old ones
	for i, v := range o.Verdicts {
		o.Verdicts[i].Why = blank(v.Why)
		if v.Markers != nil {
			o.Verdicts[i].Markers = new(v.Markers.Blanked(blank))
		}
	}
}

// Lost reports whether the record says nothing about the skill.
func (o Record) Lost() bool { return o.Error.Infrastructure() }

// Score returns the share of the checks that passed, if the run has a score.
func (o Record) Score() (score stats.Ratio, scored bool) {
	if o.Error != "" || o.AwaitsJudge {
		return stats.Ratio{}, false
	}
	failed := slices.DeleteFunc(slices.Clone(o.Verdicts), func(v graders.Verdict) bool { return v.Passed })
	return stats.NewRatio(int64(len(o.Verdicts)-len(failed)), int64(len(o.Verdicts))), true
}

// Row returns a record as evidence. What a row may store holds no prompt, reply or check's text.
func (r *Runner) Row(o Record) evals.Row {
	c := r.Suite.Case(o.Case)
	row := evals.Row{
		Case: c.StoredID(), Label: c.ID, CaseDigest: c.Digest,
		Arm: o.Arm, Repeat: o.Repeat, Phase: string(o.Phase), Error: o.Error,
		Model: evals.Slug("model", o.Model), Runtime: r.Agent.Runtime, Run: o.Run, Time: o.Time,
		Skill: r.Arm(o.Arm).Digest(), Cost: o.Cost, Seconds: &o.Seconds,
	}
	row.Score, row.Scored = o.Score()
	if row.Scored {
		row.OutOf, row.Checks = len(o.Verdicts), checksOf(o.Verdicts)
	}
	if o.Tokens != nil {
		row.Tokens = new(float64(*o.Tokens))
	}
	return row
}

func checksOf(verdicts []graders.Verdict) (checks []evals.Check) {
	for _, v := range verdicts {
		check := evals.Check{Name: v.Check, Definition: evals.FingerprintOf(string(v.Digest)), Verdict: evals.Fail}
		if v.Passed {
			check.Verdict = evals.Pass
		}
		checks = append(checks, check)
	}
	return checks
}

// Unscored gives each kind of failure of each arm once, with its first message.
func Unscored(records []Record) (lines []string) {
	var firsts []Record
	counts := map[string]int{}
	for _, o := range records {
		kind := o.Arm + string(o.Error)
		counts[kind]++
		if counts[kind] == 1 && o.Error != "" {
			firsts = append(firsts, o)
		}
	}
	for _, o := range firsts {
		runs := plain.Count(counts[o.Arm+string(o.Error)], "run")
		lines = append(lines, fmt.Sprintf("%s of the %s arm had no score (%s), first in case %s: %s", runs, o.Arm, o.Error, o.Case, o.Detail))
	}
	return lines
}
