package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/gate"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
	"evolve/internal/report"
	"evolve/internal/text/plain"
	"evolve/trials"
)

func (o *tryOptions) runChanged(ctx context.Context, env *cli.Env, ledgers tryLedgers) error {
	g, err := gate.Prepare(ctx, o.Options, ledgers)
	if err != nil {
		return err
	}
	defer g.Close()
	for _, s := range g.Tests() {
		if dir := o.outFor(s); dir != "" {
			if err := sidebyside.Check(dir); err != nil {
				return err
			}
		}
	}
	if o.dryRun {
		return o.printChangedPlan(env, g)
	}
	if g.RunsLeft() > 0 {
		if err := o.consent(env, o.describeChanged(g), g.RunsLeft()); err != nil {
			return err
		}
	}
	status := newTryStatus(env, false)
	g.Run(ctx, func(runs, running int) {
		all := try.Progress{Running: running}
		all.Finding, all.Runs = trials.Open, runs
		status.show(all)
	})
	status.clear()
	if ctx.Err() != nil {
		return interrupted(ctx, env)
	}
	g.Warnings = append(g.Warnings, ledgers.Warnings()...)
	return o.finishChanged(env, g)
}

// outFor returns the folder for one skill's report, or "" if none is wanted.
func (o *tryOptions) outFor(s *gate.Skill) string {
	if o.out == "" {
		return ""
	}
	return filepath.Join(o.out, filepath.FromSlash(s.Path))
}

// describeChanged says what will be done with each skill, and the most that all of it may take.
func (o *tryOptions) describeChanged(g *gate.Gate) string {
	var text strings.Builder
	for _, s := range g.Skills {
		switch {
		case s.Err != nil:
			fmt.Fprintf(&text, "%s cannot be tested: %s\n\n", plain.Safe(s.Path), plain.Safe(s.Err.Error()))
		case s.Test == nil:
			fmt.Fprintf(&text, "%s is not tested: %s\n\n", plain.Safe(s.Path), plain.Safe(s.Skipped))
		default:
			fmt.Fprintln(&text, describeTry(s.Test, s.Outlook))
		}
	}
	fmt.Fprintf(&text, "In all: %s, of at most %d runs, %d at once", plain.Count(len(g.Tests()), "test"), g.RunsLeft(), o.Jobs)
	if o.MaxCost > 0 {
		fmt.Fprintf(&text, ", for at most $%.2f", o.MaxCost)
	}
	if o.MaxRuns > 0 || o.MaxCost > 0 {
		text.WriteString(". What one test leaves of its share goes to the others")
	}
	return text.String() + ".\n"
}

func (o *tryOptions) printChangedPlan(env *cli.Env, g *gate.Gate) error {
	if env.JSON {
		return env.PrintJSON(o.newChangedJSON(g, "DRY_RUN"))
	}
	env.Printf("%s\nNothing was run or recorded.\n", o.describeChanged(g))
	return nil
}

// finishChanged reports on every skill, and then ends as the gravest of them would alone.
func (o *tryOptions) finishChanged(env *cli.Env, g *gate.Gate) error {
	changes := report.Changes{Base: g.BaseName, Warnings: g.Warnings}
	changes.Runs, changes.Cost = g.Spent()
	var errs []error
	for _, s := range g.Skills {
		changes.Skills = append(changes.Skills, o.changedSkill(s))
		changes.Status = max(changes.Status, o.statusOf(s))
		errs = append(errs, s.Err)
		if s.Result != nil {
			errs = append(errs, writeReport(o.outFor(s), s.Test, *s.Result))
		}
	}
	errs = append(errs, writeSummary(o.summary, changes.Document()))
	if env.JSON {
		errs = append(errs, env.PrintJSON(o.newChangedJSON(g, changes.Status.String())))
	} else {
		changes.Document().Print(env)
	}
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	switch {
	case len(errs) > 0:
		return slices.MaxFunc(errs, func(a, b error) int { return cmp.Compare(fault.From(a).Exit, fault.From(b).Exit) })
	case changes.Status == report.GateFailed:
		return cli.Silent(fault.Negative)
	}
	return nil
}

func (o *tryOptions) statusOf(s *gate.Skill) report.GateStatus {
	switch {
	case s.Err != nil:
		return report.GateIncomplete
	case s.Check != nil && s.Check.Fails(false), s.Result != nil && o.fails(s.Result.Finding):
		return report.GateFailed
	}
	return report.GatePassed
}

func (o *tryOptions) changedSkill(s *gate.Skill) report.ChangedSkill {
	c := report.ChangedSkill{Status: o.statusOf(s), Path: s.Path, Change: string(s.Kind), Was: s.Was, Suite: s.Suite, Skipped: s.Skipped}
	if s.Check != nil {
		c.Check = string(s.Check.Verdict)
		for _, f := range s.Check.Findings {
			if f.Severity == rules.Error {
				c.Errors = append(c.Errors, fmt.Sprintf("%s:%d: %s [%s]", f.File, f.Line, f.Message, f.RuleID))
			}
		}
	}
	if s.Err != nil {
		shown := cli.Shown(fault.From(s.Err))
		c.Trouble = slices.DeleteFunc([]string{shown.Message, shown.Hint}, func(text string) bool { return text == "" })
	}
	if s.Result != nil {
		c.Edit = new(s.Test.Explain(*s.Result))
		c.Edit.Warnings = slices.Concat(s.Test.Warnings, c.Edit.Warnings)
	}
	return c
}
