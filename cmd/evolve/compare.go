package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/compare"
	"evolve/internal/report"
)

type compareOptions struct {
	sources pairFlags
	output  outputFlags
	failOn  failOn
	alpha   alphaFlag
	passAt  evals.PassMark
}

func compareCommand(env *cli.Env) *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare BASELINE [CANDIDATE]",
		Short: "Say whether one set of eval results is clearly better than another",
		Long: `Say whether one set of eval results is clearly better than another.

Every run of both arms is ranked within its case. The verdict is BETTER or WORSE if
chance would rarely give such ranks and the mean agrees, and otherwise
NO_CLEAR_DIFFERENCE. A case whose fall is clear, alone or with others, is listed as
broken, and fails --fail-on whatever the verdict. One path may hold both arms.

This is a quick look at results that already exist. It needs no store, records
nothing, and is not a decision.`,
		Example: `  evolve compare old.csv new.csv
  evolve compare my-skill-workspace/iteration-3
  evolve compare runs.tsv --baseline-where repeat=1..3 --candidate-where repeat=4..6
  evolve compare main/ branch/ --out comment.md --fail-on worse`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), env, args) },
	}
	o.sources.register(cmd)
	o.output.register(cmd)
	o.failOn.register(cmd)
	passAtFlag(cmd, &o.passAt)
	o.alpha.register(cmd, "give BETTER")
	return cmd
}

func (o *compareOptions) run(ctx context.Context, env *cli.Env, args []string) error {
	if err := o.output.settle(env); err != nil {
		return err
	}
	alpha, err := o.alpha.parse()
	if err != nil {
		return err
	}
	baseline, candidate, err := o.sources.load(ctx, env, args)
	if err != nil {
		return err
	}
	c, err := compare.Arms(baseline, candidate, compare.Options{Alpha: alpha, PassAt: o.passAt})
	if err != nil {
		return err
	}
	from, to := baseline.Name, candidate.Name
	better := c.Verdict == compare.Better && !c.Harmful()
	var next []string
	if better {
		confirm := env.Command("evolve start --baseline DIR --candidate DIR --by ACTOR@LINEAGE --cases-from RESULTS")
		next = append(next, confirm+"    # to confirm it on new runs")
	}
	value := func() any { return report.NewComparisonJSON(c, from, to, o.sources.warnings) }
	var doc report.Document
	if !env.JSON || o.output.format != report.AsJSON { // it takes a fifth of the time
		doc = report.Comparison(c, from, to, o.output.unseen(o.sources.warnings)...)
	}
	if err := o.output.show(env, doc, value, next...); err != nil {
		return err
	}
	return o.failOn.check(better, c.Harmful())
}
