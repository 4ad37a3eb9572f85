package main

import (
	"fmt"
	"math"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals/compare"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/scenarios"
	"evolve/internal/report"
	"evolve/internal/text/plain"
)

// calls says what a run is about to cost.
func (o *liveOptions) calls(run *scenarios.Execution) string {
	total, done := run.Calls()
	text := fmt.Sprintf("%s to %s: ", plain.Count(total-done, "call"), run.Agent.Name)
	if o.plan {
		text += fmt.Sprintf("the %s that %s is still owed", plain.Count(len(run.Rounds), "pair"), o.debt.Candidate.ID)
	} else {
		text += fmt.Sprintf("%s (%s) x %s x %s", plain.Count(len(run.Suite.Cases), "scenario"), run.Suite.Source,
			plain.Count(len(run.Arms), "arm"), plain.Count(o.trials, "trial"))
	}
	if done > 0 {
		text += fmt.Sprintf(", less %d kept from an interrupted run", done)
	}
	return text
}

// callsJSON is the result of a live run that made no call.
type callsJSON struct {
	Status string   `json:"status"`
	Calls  int      `json:"calls"`
	Next   []string `json:"next_steps"`
}

func (o *liveOptions) printCalls(env *cli.Env, run *scenarios.Execution) error {
	if env.JSON {
		total, done := run.Calls()
		return env.PrintJSON(callsJSON{Status: "DRY_RUN", Calls: total - done})
	}
	env.Printf("This would make %s. Without --dry-run it will.\n", plain.Safe(o.calls(run)))
	return nil
}

func (o *liveOptions) printNothingOwed(env *cli.Env) error {
	next := env.Command("evolve decide" + o.ids())
	if env.JSON {
		return env.PrintJSON(callsJSON{Status: "NOTHING_OWED", Next: []string{next}})
	}
	env.Printf("The plan of %s is owed no runs, so nothing was run or written.\n", o.debt.Candidate.ID)
	env.Next(next)
	return nil
}

func (o *liveOptions) ids() string {
	return " --run-id " + o.debt.Candidate.Run.Run + " --candidate-id " + o.debt.Candidate.ID
}

func (o *liveOptions) printRun(env *cli.Env, run *scenarios.Execution) error {
	summary, next := run.Summary(), o.next(env, run)
	from, to := run.Arms[0].Name, run.Arms[len(run.Arms)-1].Name
	var comparison *compare.Comparison // nil with one arm, or with no scored pair
	if c, err := compare.Arms(run.Rows(from), run.Rows(to), compare.Options{}); from != to && err == nil {
		comparison = &c
	}
	if env.JSON {
		result := struct {
			scenarios.Summary
			Comparison *report.ComparisonJSON `json:"comparison"`
			Out        string                 `json:"out,omitzero"`
			Next       []string               `json:"next_steps"`
		}{Summary: summary, Out: o.out, Next: next}
		if comparison != nil {
			result.Comparison = new(report.NewComparisonJSON(*comparison, from, to, nil))
		}
		if err := env.PrintJSON(result); err != nil {
			return err
		}
	} else {
		if comparison != nil {
			report.Comparison(*comparison, from, to).Print(env)
		} else {
			printRates(env, summary)
		}
		printUnscored(env, run.Records())
		o.printCompliance(env, summary, from)
		env.Next(next...)
	}
	if summary.Verdict != scenarios.Pass && (!o.plan || summary.Treated == nil) {
		return cli.Silent(fault.Negative)
	}
	return nil
}

func printRates(env *cli.Env, s scenarios.Summary) {
	rows := [][]string{{"scenario", "complied", "scored"}}
	for _, t := range s.Scenarios {
		rows = append(rows, []string{t.ID, compliancePercent(t.Treated), fmt.Sprintf("%d of %d", t.ValidTreated, t.Trials)})
	}
	plain.Table(env.Stdout, "", rows)
}

func printUnscored(env *cli.Env, records []run.Record) {
	for i, line := range run.Unscored(records) {
		if i == 0 {
			env.Printf("\nUnscored:\n")
		}
		env.Printf("  %s\n", plain.Safe(line))
	}
}

func (o *liveOptions) printCompliance(env *cli.Env, s scenarios.Summary, other string) {
	env.Printf("\nCompliance: %s", compliancePercent(s.Treated))
	if s.Control != nil {
		env.Printf(", against %s in the %s arm", compliancePercent(s.Control), other)
	}
	if !o.plan { // under a plan the verdict is evolve's
		env.Printf(". %s", paintVerdict(env, s.Verdict, s.Verdict == scenarios.Pass))
		if len(s.Reasons) > 0 {
			env.Printf(": %s", strings.Join(s.Reasons, "; "))
		}
	}
	env.Printf(".\n")
	if o.out != "" {
		env.Printf("Wrote %s.\n", plain.Safe(o.out))
	}
}

func compliancePercent(rate *float64) string {
	if rate == nil {
		return "no score"
	}
	return fmt.Sprintf("%.4g%%", math.Round(1000**rate)/10)
}

func (o *liveOptions) next(env *cli.Env, run *scenarios.Execution) (steps []string) {
	out, skill := plain.Quote(o.out), run.Arms[len(run.Arms)-1]
	switch {
	case o.plan:
		for _, phase := range run.Phases() {
			flag := " --phase " + string(phase)
			if o.debt.Plan.Sequential {
				flag = ""
			}
			steps = append(steps, env.Command(fmt.Sprintf("evolve record%s --by ACTOR@LINEAGE %s%s", flag, out, o.ids())))
		}
		return append(steps, env.Command("evolve decide"+o.ids()))
	case o.out == "":
		return nil
	case o.baseline != "":
		return []string{"evolve compare " + out + " --format html --out comparison.html"}
	}
	return []string{
		env.Command("evolve init --skill " + plain.Quote(o.skillDir) + " --by ACTOR@LINEAGE"),
		env.Command("evolve ingest --results " + out + " --arm " + skill.Name + " --by ACTOR@LINEAGE"),
	}
}
