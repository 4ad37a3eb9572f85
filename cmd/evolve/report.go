package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/store"
)

type reportOptions struct {
	target service.Target
	output outputFlags
	words  wordFlags
}

func reportCommand(env *cli.Env) *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Explain a run: its verdicts, and the evidence behind them",
		Long: `Explain a run: its verdicts, and the evidence behind them.

A report says what was compared, what the verdict means and what happens next. Then
come the evidence, each case's scores, trials, other attempts, patterns, who attested
what, and the timeline. The HTML is one file that loads nothing; the
Markdown fits a pull-request comment. It adds nothing to the ledger.`,
		Example: `  evolve report
  evolve report --out report.html --results baseline.json
  evolve report --format markdown >> "$GITHUB_STEP_SUMMARY"`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	runFlag(cmd, &o.target.Run)
	cmd.Flags().StringVar(&o.target.Candidate, "candidate-id", "", "`id` of the candidate to report on (default: all, with decided ones first)")
	o.words.register(cmd)
	o.output.register(cmd)
	return cmd
}

func (o *reportOptions) run(ctx context.Context, env *cli.Env) error {
	if err := o.output.settle(env); err != nil {
		return err
	}
	var next []string
	run, err := ask(ctx, env, store.Read, func(s service.Session) (run report.RunReport, err error) {
		if run, err = s.Report(o.target); err == nil {
			next, err = s.StepsAfterReport(run, o.target.Candidate)
		}
		return run, err
	})
	if err != nil {
		return err
	}
	if run.Labels, err = o.words.read(ctx, env); err != nil {
		return err
	}
	return o.output.show(env, run.Document(), func() any { return run.JSON() }, next...)
}
