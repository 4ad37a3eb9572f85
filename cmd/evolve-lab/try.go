package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
	"evolve/trials"
)

func tryCommand(env *cli.Env) *cobra.Command {
	var o tryOptions
	cmd := &cobra.Command{
		Use:   "try [SKILL] [-- PROGRAM or ARGUMENTS...]",
		Short: "Find out whether an edit of a skill helps",
		Long: `Run an agent on the skill's evals, with your edit and without it, until the runs show
which is better or the budget is spent. In a git repository with one edited skill, its
evals/evals.json, and Claude Code or Codex signed in, no flag is needed.

It says what the test is likely to cost, and asks before it spends. It works from
snapshots, so you may go on editing. Repeat the command to continue an interrupted test.

  BETTER, NO_WORSE   the goal is met (exit 0)
  WORSE              the edit does harm; a case that it broke is named
  NO_GAIN            more runs are unlikely to show a gain
  OPEN               the budget ran out first

Words after -- are further arguments for codex or claude, or the program for --harness
command. --run has a harness of your own, such as promptfoo or pytest, make the runs.

--changed is the gate for a pull request. It checks and tries every skill that differs from
where the branch began, or only those under SKILL, which is then any folder.`,
		Example: `  evolve-lab try
  evolve-lab try skills/pdf --goal no-worse --out report
  evolve-lab try --evals evals/triggers.json
  evolve-lab try --baseline-model claude-sonnet-4-5 --model claude-opus-4-5
  evolve-lab try --changed --goal no-worse --fail-on worse --ledger-branch evolve-ledger --yes
  evolve-lab try --run 'pytest tests --junitxml="$EVOLVE_OUT"'`,
	}
	o.register(cmd)
	cmd.Args = func(c *cobra.Command, args []string) error {
		if dash := c.ArgsLenAtDash(); dash >= 0 {
			args, o.Agent.Extra = args[:dash], args[dash:]
		}
		if len(args) > 0 {
			o.Skill = args[0]
		}
		return cobra.MaximumNArgs(1)(c, args)
	}
	cmd.RunE = func(c *cobra.Command, _ []string) error {
		if err := o.parse(c.Flags()); err != nil {
			return err
		}
		return o.run(c.Context(), env)
	}
	return cmd
}

func (o *tryOptions) run(ctx context.Context, env *cli.Env) error {
	if o.summary != "" {
		if err := checkSummary(o.summary); err != nil {
			return err
		}
	}
	ledgers, err := o.openLedgers(ctx, env)
	if err != nil {
		return err
	}
	defer ledgers.Close()
	if o.changed {
		return o.runChanged(ctx, env, ledgers)
	}
	return o.runOne(ctx, env, ledgers)
}

func (o *tryOptions) runOne(ctx context.Context, env *cli.Env, ledgers tryLedgers) error {
	if o.out != "" {
		if err := sidebyside.Check(o.out); err != nil {
			return err
		}
	}
	test, err := try.Prepare(ctx, o.Options)
	if err != nil {
		return err
	}
	defer test.Close()
	outlook, err := ledgers.Preview(ctx, test)
	if err != nil {
		return err
	}
	if o.dryRun {
		return printDryRun(env, test, outlook)
	}
	if !outlook.Over { // or it needs no runs, and no consent
		if err := o.consent(env, describeTry(test, outlook), outlook.RunsLeft()); err != nil {
			return err
		}
	}
	status := newTryStatus(env, o.branch == "")
	result, err := ledgers.Run(ctx, test, status.show)
	status.clear()
	if ctx.Err() != nil && err != nil {
		return interrupted(ctx, env)
	} else if err != nil {
		return err
	}
	return o.finish(env, test, result, ledgers.Warnings())
}

func interrupted(ctx context.Context, env *cli.Env) error {
	env.Notef("the finished runs are kept; the same command continues the test")
	return ctx.Err()
}

// consent shows the plan of what is about to be spent, and asks.
func (o *tryOptions) consent(env *cli.Env, plan string, runs int) error {
	ask := !o.yes && env.Interactive()
	if ask || !env.JSON {
		fmt.Fprintln(env.Stderr, plan)
	}
	switch {
	case o.yes:
		return nil
	case !ask:
		return fault.Refuse("consent-needed", "this would make up to %d runs, and there is no terminal at which to ask", runs).
			WithHint("add --yes to go ahead, or --dry-run to see the plan alone")
	}
	fmt.Fprint(env.Stderr, "Start? [y/N] ")
	answer, err := bufio.NewReader(env.Stdin).ReadString('\n')
	if errors.Is(err, context.Canceled) {
		return err
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return fault.Refuse("declined", "nothing was run, and no attempt was charged")
	}
	fmt.Fprintln(env.Stderr)
	return nil
}

func (o *tryOptions) finish(env *cli.Env, test *try.Test, result try.Summary, warnings []string) error {
	edit := test.Explain(result)
	edit.Warnings = append(edit.Warnings, warnings...)
	outErr := cmp.Or(writeReport(o.out, test, result), writeSummary(o.summary, edit.Document()))
	if err := cmp.Or(o.print(env, test, result, edit), outErr); err != nil {
		return err
	}
	if o.fails(result.Finding) {
		return cli.Silent(fault.Negative)
	}
	return nil
}

func (o *tryOptions) fails(finding trials.Finding) bool {
	return finding == trials.Worse || o.failOn != "worse" && !finding.Good()
}
