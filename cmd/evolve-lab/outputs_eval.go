package main

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/outputs"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
)

type outputsEvalOptions struct {
	outputsSelection
	outputs.Keeping
	dryRun  *bool
	report  bool
	out, by string
	jobs    int
}

func outputsEvalCommand(env *cli.Env, dryRun *bool) *cobra.Command {
	o := outputsEvalOptions{dryRun: dryRun}
	cmd := &cobra.Command{
		Use:   "eval NAME... | --all",
		Short: "Run skills, validate their output and compare it with the baseline",
		Long: `Run each skill's command, validate what it prints, and compare the structure
with the skill's baseline. Each evaluation is added to the ledger, without values.

  CRITICAL  a required field vanished, a type changed, success became error,
            or there was no JSON at all                                  exit 2
  HIGH      a value that cannot be right: a negative score, a future time
  MEDIUM    an optional field vanished
  LOW       new fields, other content

Only CRITICAL fails. Exit 1 means that a skill could not be evaluated.
` + "`evolve-lab outputs --help`" + ` shows the project file.`,
		Example: `  evolve-lab outputs eval --all --update-baseline
  evolve-lab outputs eval triage --report
  evolve-lab outputs eval triage --path ../edited --record
  evolve-lab outputs eval triage --output saved.json`,
		RunE: func(c *cobra.Command, args []string) error {
			o.names = args
			return runOutputsEval(c.Context(), env, o)
		},
	}
	flags := cmd.Flags()
	o.register(flags)
	flags.BoolVar(&o.UpdateBaseline, "update-baseline", false, "make this output the baseline, accepting its changes on the record")
	flags.BoolVar(&o.Record, "record", false, "also record the findings under the skill's tree digest, where a CRITICAL one vetoes it")
	flags.StringVar(&o.by, "by", "", "who is doing this, as `ACTOR@LINEAGE`, for the history")
	flags.BoolVar(&o.report, "report", false, "write a Markdown report in reports/eval-lab")
	flags.StringVar(&o.out, "out", "", "write the Markdown report to this `file`")
	flags.IntVar(&o.jobs, "jobs", 1, "run `N` commands at once")
	return cmd
}

func runOutputsEval(ctx context.Context, env *cli.Env, o outputsEvalOptions) error {
	started := time.Now()
	project, err := o.load()
	if err != nil {
		return err
	}
	skills := project.Skills
	if err := o.check(skills); err != nil {
		return err
	}
	root, err := store.WritableRoot(env.StateRoot)
	if err != nil {
		return err
	}
	if *o.dryRun {
		return o.rehearse(env, skills, started)
	}
	bar := env.Progress("running skills", int64(len(skills)))
	samples, err := outputs.Collect(ctx, skills, o.jobs, func() { bar.Add(1) })
	bar.Stop()
	if err != nil {
		return err
	}
	o.Project = project.ID(ctx)
	e, err := service.Ask(lender(ctx, env, root), func(s service.Session) (outputs.Evaluation, error) {
		return outputs.Keep(s, samples, o.Keeping)
	})
	if err != nil {
		return err
	}
	paths, reportErr := o.writeReport(e, started)
	if err := o.print(env, e, paths, started); err != nil || reportErr != nil {
		return cmp.Or(err, reportErr)
	}
	return cli.Silent(e.Exit())
}

// check refuses what would otherwise fail only after the commands had run.
func (o *outputsEvalOptions) check(skills []outputs.Skill) error {
	if err := checkJobs(o.jobs); err != nil {
		return err
	}
	for _, s := range skills {
		if o.Record && s.Path == "" {
			return cli.Usage("--record files the result under the skill's tree digest, and %s has no folder", s.Name).
				WithHint("give its entry a path, or pass --path DIR")
		}
	}
	if o.by != "" {
		by, err := contracts.ParseActor(o.by)
		if err != nil {
			return err
		}
		o.By = &by
	}
	if o.out != "" {
		return files.CheckNew(o.out)
	}
	if o.report {
		if err := skill.CheckOutside(reportFolder); err != nil {
			return fault.From(err).WithHint("name a file outside the skill with --out")
		}
	}
	return nil
}

// rehearse says what an evaluation would do, and whether its files are there.
func (o outputsEvalOptions) rehearse(env *cli.Env, skills []outputs.Skill, started time.Time) error {
	var plan outputs.DryRun
	exit := fault.Done
	for _, s := range skills {
		action := s.Action()
		if problem := outputs.Prepare(s).Problem; problem != nil {
			action, exit = "cannot be evaluated: "+problem.Error(), fault.Negative
		} else {
			action += o.Steps()
		}
		plan.Actions = append(plan.Actions, s.Name+": "+action)
	}
	summary := "dry run of " + plain.Count(len(skills), "skill") + ": nothing was run or written"
	if env.JSON {
		envelope := outputs.Wrap("dry_run", summary, outputs.Sum(nil), nil, started)
		envelope.DryRun = &plan
		return cmp.Or(env.PrintJSON(envelope), error(cli.Silent(exit)))
	}
	for _, action := range plan.Actions {
		env.Printf("%s\n", plain.Safe(action))
	}
	env.Printf("\n%s\n", summary)
	return cli.Silent(exit)
}
