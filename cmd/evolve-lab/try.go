package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
	"evolve/internal/service"
	"evolve/internal/store"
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
command. --run has a harness of your own, such as promptfoo or pytest, make the runs.`,
		Example: `  evolve-lab try
  evolve-lab try skills/pdf --goal no-worse --out report
  evolve-lab try --evals evals/triggers.json
  evolve-lab try --baseline-model claude-sonnet-4-5 --model claude-opus-4-5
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

func (o *tryOptions) run(ctx context.Context, env *cli.Env) (err error) {
	if o.Store, err = store.WritableRoot(env.StateRoot); err != nil {
		return err
	}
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
	outlook, err := test.Preview(ctx, service.Lend(ctx, store.Options{Root: o.Store, Mode: store.Read, Notify: env.Notef}, env.Command))
	if err != nil {
		return err
	}
	if o.dryRun {
		return printDryRun(env, test, outlook)
	}
	if err := o.consent(env, test, outlook); err != nil {
		return err
	}
	status := newTryStatus(env)
	result, err := test.Run(ctx, lender(ctx, env, o.Store), status.show)
	status.clear()
	if ctx.Err() != nil && err != nil {
		env.Notef("the finished runs are kept; the same command continues the test")
		return ctx.Err()
	} else if err != nil {
		return err
	}
	return o.finish(env, test, result)
}

// consent shows what is about to be spent, and asks. A test that is over needs no runs, and no consent.
func (o *tryOptions) consent(env *cli.Env, test *try.Test, outlook try.Outlook) error {
	if outlook.Over {
		return nil
	}
	ask := !o.yes && env.Interactive()
	if ask || !env.JSON {
		fmt.Fprintln(env.Stderr, describeTry(test, outlook))
	}
	switch {
	case o.yes:
		return nil
	case !ask:
		return fault.Refuse("consent-needed", "this would make up to %d runs, and there is no terminal at which to ask", outlook.RunsLeft()).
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

func (o *tryOptions) finish(env *cli.Env, test *try.Test, result try.Result) error {
	var outErr error
	if o.out != "" {
		outErr = sidebyside.Write(o.out, test, result)
	}
	if err := o.print(env, test, result); err != nil {
		return err
	}
	switch {
	case outErr != nil:
		return fault.From(outErr).WithHint("the runs are kept: repeat the command with another --out")
	case result.Finding == trials.Worse, o.failOn != "worse" && !result.Finding.Good():
		return cli.Silent(fault.Negative)
	}
	return nil
}
