package main

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals/formats"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/scenarios"
	"evolve/internal/lab/skilldir"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/trials"
)

const maxCalls = 100_000

// liveOptions are the flags that mean something only with --live.
type liveOptions struct {
	harness, model, timeout          string
	extra, variables                 []string
	baseline, out                    string
	runID, candidateID               string
	trials, jobs                     int
	noControl, plan, restart, dryRun bool
	trialsGiven                      bool

	debt scenarios.Debt // under --plan
}

func (o *liveOptions) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("live", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&o.harness, "harness", "", "the `agent`: "+scenarios.Harnesses)
	flags.StringVar(&o.model, "model", "", "the model's `name` (default: the harness's own choice)")
	flags.StringVar(&o.baseline, "baseline", "", "compare with the skill in this `folder`, rather than with no skill")
	flags.BoolVar(&o.noControl, "no-control", false, "run the skill alone, at half the cost: enough to ingest and to plan from")
	flags.IntVar(&o.trials, "trials", 3, "run each scenario `N` times on each arm")
	flags.StringVar(&o.timeout, "timeout", "60", "`time` allowed to one trial: seconds, or a duration such as 5m")
	flags.IntVar(&o.jobs, "jobs", 4, "run `N` trials at once")
	flags.StringSliceVar(&o.variables, "env", nil, "pass the environment variable of this `name` into trials")
	flags.StringVar(&o.out, "out", "", "write the trials to this new `file`, as a CSV table that evolve reads")
	flags.BoolVar(&o.plan, "plan", false, "run exactly what this candidate's plan still lacks; needs --baseline and --out")
	flags.StringVar(&o.runID, "run-id", "", "with --plan: the run's `id`, if the digest does not tell")
	flags.StringVar(&o.candidateID, "candidate-id", "", "with --plan: the candidate's `id`, likewise")
	flags.BoolVar(&o.dryRun, "dry-run", false, "count the calls, and make none")
	flags.BoolVar(&o.restart, "restart", false, "discard the trials of an interrupted run")
	return flags
}

func (o *liveOptions) check() error {
	switch {
	case o.trials < 1 || o.trials > maxCalls:
		return cli.Usage("--trials must be from 1 to %d", maxCalls)
	case o.jobs < 1 || o.jobs > maxJobs:
		return cli.Usage("--jobs must be from 1 to %d", maxJobs)
	case o.noControl && o.baseline != "":
		return cli.Usage("--no-control runs one arm, and --baseline names a second")
	case o.plan && (o.baseline == "" || o.out == "" && !o.dryRun):
		return cli.Usage("--plan needs --baseline DIR, the unchanged skill, and --out FILE for `evolve record`")
	case o.plan && o.trialsGiven:
		return cli.Usage("--plan takes its repeats from the plan; leave out --trials")
	case !o.plan && o.runID+o.candidateID != "":
		return cli.Usage("--run-id and --candidate-id go with --plan")
	}
	return nil
}

func (o *liveOptions) run(ctx context.Context, env *cli.Env, skill *skilldir.Skill, catalog *scenarios.Catalog) error {
	design, err := o.design(ctx, env, skill, catalog)
	if err != nil {
		return err
	}
	if len(design.Rounds) == 0 {
		return o.printNothingOwed(env)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return fault.From(err).WithHint("a run keeps its finished trials there, so that it can resume")
	}
	run, err := scenarios.Open(design, filepath.Join(cache, "evolve-lab", "runs"), o.restart && !o.dryRun)
	if err != nil {
		return err
	}
	defer run.Close()
	total, done := run.Calls()
	if o.dryRun {
		return o.printCalls(env, run)
	}
	env.Notef("%s", o.calls(run))
	bar := env.Progress("running trials", int64(total))
	bar.Add(int64(done))
	err = run.Execute(ctx, o.jobs, func() { bar.Add(1) })
	if bar.Stop(); err != nil {
		if _, done := run.Calls(); ctx.Err() != nil {
			env.Notef("%d of %d trials are kept; the same command resumes the run", done, total)
		}
		return err
	}
	if o.out != "" {
		if err := files.CreateFile(o.out, 0o644, func(w io.Writer) error { return formats.WriteTable(w, run.Rows("")) }); err != nil {
			return fault.From(err).WithHint("the trials are kept: repeat the command with another --out")
		}
	}
	if err := run.Finish(); err != nil {
		return err
	}
	return o.printRun(env, run)
}

// design settles everything, and refuses all that it can, before the first call.
func (o *liveOptions) design(ctx context.Context, env *cli.Env, skill *skilldir.Skill, catalog *scenarios.Catalog) (d scenarios.Design, err error) {
	d = scenarios.Design{Skill: skill.Title, Catalog: catalog}
	if err := o.check(); err != nil {
		return d, err
	}
	if d.Timeout, err = proc.ParseTimeout(o.timeout); err != nil {
		return d, cli.Usage("--timeout %w", err)
	}
	if d.Arms, err = o.arms(skill); err != nil {
		return d, err
	}
	if d.Harness, err = scenarios.NewHarness(o.harness, o.model, o.extra, o.variables); err != nil {
		return d, err
	}
	if o.out != "" {
		if err := files.CheckNew(o.out); err != nil {
			return d, err
		}
	}
	if o.plan {
		err = o.follow(ctx, env, &d)
		return d, err
	}
	if calls := len(catalog.Scenarios) * len(d.Arms) * o.trials; calls > maxCalls {
		return d, cli.Usage("that is %d calls, and one run makes at most %d", calls, maxCalls)
	}
	d.Rounds = catalog.Rounds(o.trials)
	return d, nil
}

func (o *liveOptions) arms(skill *skilldir.Skill) ([]scenarios.Arm, error) {
	tested, err := scenarios.NewArm(scenarios.Treatment, skill.Dir)
	switch {
	case err != nil || o.noControl:
		return []scenarios.Arm{tested}, err
	case o.baseline == "":
		return []scenarios.Arm{{Name: scenarios.Control}, tested}, nil
	}
	old, err := skilldir.OpenSkill(o.baseline)
	if err != nil {
		return nil, err
	}
	baseline, err := scenarios.NewArm(scenarios.Baseline, old.Dir)
	tested.Name = scenarios.Candidate
	return []scenarios.Arm{baseline, tested}, err
}

func (o *liveOptions) follow(ctx context.Context, env *cli.Env, d *scenarios.Design) error {
	root, err := store.Root(env.StateRoot)
	if err != nil {
		return err
	}
	err = store.View(ctx, root, func(st *state.State, _ ledger.Head) (err error) {
		o.debt, err = scenarios.FindDebt(st, d.Arms[1].Digest, o.runID, o.candidateID)
		return err
	})
	if err != nil {
		return err
	}
	if o.debt.Verdict == trials.Rejected && len(o.debt.Owed) > 0 {
		env.Notef("%s is vetoed already, and no result can change that; `evolve decide` says why", o.debt.Candidate.ID)
	}
	return d.Follow(o.debt)
}
