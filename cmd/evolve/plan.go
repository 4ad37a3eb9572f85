package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/trials"
)

type planOptions struct {
	target         service.Target
	catalog        string
	results        []string
	cases, repeats int
	by             actorFlag
	terms          termFlags
	arm            armFlags

	todo   bool
	budget trials.Budget
}

func planCommand(env *cli.Env) *cobra.Command {
	var o planOptions
	cmd := &cobra.Command{
		Use:     "plan (--results PATH... | --catalog FILE | --todo)",
		Aliases: []string{"plan-verification"},
		Short:   "Freeze a test before any result exists, or list the runs that it needs next",
		Long: `Freeze a test before any result exists, or list the runs that it needs next.

With --results it is the sequential test of "evolve start", on the cases in earlier
runs of the unchanged skill. Those runs can never count as results. With --catalog
it is a fixed plan of two phases, on tests whose parts you chose.

Every READY plan is an attempt, and each further attempt must clear a higher bar.

--todo prints the next batch as CSV: add a score column, and "evolve record" takes
the file back. It is empty at a finding, and at the test's budget.`,
		Example: `  evolve plan --results baseline.csv
  evolve plan --results baseline.csv --goal no-worse --must-keep breaking-change
  evolve plan --catalog catalog.json
  evolve plan --todo > todo.csv
  evolve plan --todo --max-runs 600`,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 && len(o.results) == 0 {
				return cli.Usage("put --results before the path of the baseline's runs")
			}
			for flag, value := range map[string]int{"cases": o.cases, "repeats": o.repeats, "max-runs": o.budget.MaxRuns} {
				if c.Flags().Changed(flag) && value < 1 {
					return cli.Usage("--%s is at least 1", flag)
				}
			}
			o.results = append(o.results, args...)
			return o.run(c.Context(), env)
		},
	}
	f := cmd.Flags()
	targetFlags(cmd, &o.target)
	f.StringArrayVar(&o.results, "results", nil, "`path` of baseline runs; with --todo, where to find the cases' own names")
	f.StringVar(&o.catalog, "catalog", "", "`file` of tests whose kinds you chose, as JSON")
	o.by.register(cmd, "who makes the runs (default: any reviewer who is independent of the proposer)")
	o.terms.register(cmd)
	f.IntVar(&o.cases, "cases", 0, "`number` of cases a phase (default 5); with --results, test only twice as many and the three best (default: all)")
	f.IntVar(&o.repeats, "repeats", 0, "`number` of runs of each case on each arm (default 1); with --results, in every batch (default: as few as may do)")
	f.BoolVar(&o.todo, "todo", false, "print the runs to make next")
	f.IntVar(&o.budget.MaxRuns, "max-runs", 0, "with --todo, the `number` of runs that the whole test may take (default: the plan's budget)")
	f.BoolVar(&o.budget.Resume, "resume", false, "with --todo, go on after NO_GAIN")
	o.arm.register(cmd)
	cmd.MarkFlagsOneRequired("catalog", "results", "todo")
	cli.Excludes(cmd, "catalog", append([]string{"results", "by", "max-runs", "resume"}, termFlagNames...)...)
	cli.Excludes(cmd, "todo", append([]string{"catalog", "cases", "repeats", "seed"}, termFlagNames...)...)
	return cmd
}

func (o *planOptions) run(ctx context.Context, env *cli.Env) error {
	switch {
	case o.todo:
		return o.printTodo(ctx, env)
	case o.budget != trials.Budget{}:
		return cli.Usage("--max-runs and --resume go with --todo")
	case len(o.results) > 0:
		return o.fromResults(ctx, env)
	}
	return o.fromCatalog(ctx, env)
}

func (o *planOptions) fromResults(ctx context.Context, env *cli.Env) error {
	baseline, err := o.arm.load(ctx, env, o.results)
	if err != nil {
		return err
	}
	names := labelsOf(baseline.All())
	terms, err := o.terms.parse(names)
	if err != nil {
		return err
	}
	if terms.Runner, err = o.by.parseIfGiven(); err != nil {
		return err
	}
	terms.Sample, terms.Repeats = o.cases, o.repeats
	reply, err := ask(ctx, env, store.Write, func(s service.Session) (service.PlanReply, error) {
		s.NamesIn = names.namesIn(o.results)
		return s.PlanResults(o.target, baseline, terms, o.terms.seed)
	})
	if err != nil {
		return recordFile{}.locate(err)
	}
	return show(env, reply, reply.Footer, func() { printSequentialPlan(env, reply, names) })
}

func (o *planOptions) fromCatalog(ctx context.Context, env *cli.Env) error {
	file, err := readRecord(env, o.catalog)
	if err != nil {
		return file.locate(err)
	}
	req, err := service.ReadCatalog(file.text, o.cases, o.repeats)
	if err != nil {
		return file.locate(err)
	}
	reply, err := ask(ctx, env, store.Write, func(s service.Session) (service.PlanReply, error) { return s.PlanCatalog(o.target, req) })
	if err != nil {
		return file.locate(recordFile{}.locate(err))
	}
	return show(env, reply, reply.Footer, func() {
		if reply.Plan.Ready() {
			printFixedPlan(env, reply)
		} else {
			printShortfall(env, reply)
		}
	})
}
