package main

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals/formats"
	"evolve/internal/files"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/scenarios"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/trials"
)

// liveOptions are the flags that mean something only with --live.
type liveOptions struct {
	harness, model, timeout          string
	extra, variables                 []string
	baseline, out                    string
	runID, candidateID               string
	trials, jobs                     int
	noControl, plan, restart, dryRun bool
	trialsGiven                      bool

	skillDir string
	debt     scenarios.Debt // under --plan
}

func (o *liveOptions) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("live", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&o.harness, "harness", "", "the `agent`: "+agents.Names)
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
	case o.harness == "":
		return cli.Usage("--live needs --harness %s", agents.Names).
			WithHint("to try it without a model, script an agent: --harness command -- PROGRAM")
	case o.trials < 1 || o.trials > maxCalls:
		return cli.Usage("--trials must be from 1 to %d", maxCalls)
	case o.noControl && o.baseline != "":
		return cli.Usage("--no-control runs one arm, and --baseline names a second")
	case o.plan && (o.baseline == "" || o.out == "" && !o.dryRun):
		return cli.Usage("--plan needs --baseline DIR, the unchanged skill, and --out FILE for `evolve record`")
	case o.plan && o.trialsGiven:
		return cli.Usage("--plan takes its repeats from the plan; leave out --trials")
	case !o.plan && o.runID+o.candidateID != "":
		return cli.Usage("--run-id and --candidate-id go with --plan")
	}
	return checkJobs(o.jobs)
}

func (o *liveOptions) run(ctx context.Context, env *cli.Env, skill *skilldir.Skill, suite *suites.Suite) error {
	if err := o.check(); err != nil {
		return err
	}
	scratch, err := run.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Remove()
	o.skillDir = skill.Dir
	design := scenarios.Design{Title: skill.Title, Runner: &run.Runner{Name: run.FolderName(skill.Title), Suite: suite, Scratch: scratch}}
	if err := o.settle(ctx, env, &design); err != nil {
		return err
	}
	if len(design.Rounds) == 0 {
		return o.printNothingOwed(env)
	}
	live, err := scenarios.Open(design, o.restart && !o.dryRun)
	if err != nil {
		return err
	}
	defer live.Close()
	if o.dryRun {
		return o.printCalls(env, live)
	}
	if err := o.execute(ctx, env, live); err != nil {
		return err
	}
	return o.printRun(env, live)
}

func (o *liveOptions) execute(ctx context.Context, env *cli.Env, live *scenarios.Execution) error {
	env.Notef("%s", o.calls(live))
	total, done := live.Calls()
	bar := env.Progress("running trials", int64(total))
	bar.Add(int64(done))
	err := live.Execute(ctx, o.jobs, func() { bar.Add(1) })
	bar.Stop()
	if err != nil {
		if ctx.Err() != nil {
			_, done = live.Calls()
			env.Notef("%d of %d trials are kept; the same command resumes the run", done, total)
		}
		return err
	}
	if o.out != "" {
		if err := files.CreateFile(o.out, 0o644, func(w io.Writer) error { return formats.WriteTable(w, live.Rows("")) }); err != nil {
			return fault.From(err).WithHint("the trials are kept: repeat the command with another --out")
		}
	}
	return live.Discard()
}

// settle completes the design, and refuses all that it can before the first call.
func (o *liveOptions) settle(ctx context.Context, env *cli.Env, d *scenarios.Design) (err error) {
	if d.Timeout, err = parseTimeout(o.timeout); err != nil {
		return err
	}
	if err := o.addArms(d.Runner); err != nil {
		return err
	}
	if d.Agent, err = agents.New(agents.Options{Name: o.harness, Access: agents.Read, Extra: o.extra, Env: o.variables}); err != nil {
		return err
	}
	if o.out != "" {
		if err := files.CheckNew(o.out); err != nil {
			return err
		}
	}
	if o.plan {
		return o.follow(ctx, env, d)
	}
	if calls := len(d.Suite.Cases) * len(d.Arms) * o.trials; calls > maxCalls {
		return cli.Usage("that is %d calls, and one run makes at most %d", calls, maxCalls)
	}
	d.Rounds = scenarios.Rounds(d.Suite, o.trials)
	return nil
}

func (o *liveOptions) addArms(r *run.Runner) error {
	names, dirs := []string{run.Treatment}, []string{o.skillDir}
	if o.baseline != "" {
		old, err := skilldir.OpenSkill(o.baseline)
		if err != nil {
			return err
		}
		names, dirs = []string{run.Baseline, run.Candidate}, []string{old.Dir, o.skillDir}
	} else if !o.noControl {
		r.Arms = []run.Arm{{Name: run.Control, Model: o.model}}
	}
	for i, dir := range dirs {
		snapshot, err := r.Scratch.Snapshot(git.Checkout{Dir: dir})
		if err != nil {
			return err
		}
		r.Arms = append(r.Arms, run.Arm{Name: names[i], Skill: snapshot, Model: o.model})
	}
	return r.HideSuite(dirs...)
}

func (o *liveOptions) follow(ctx context.Context, env *cli.Env, d *scenarios.Design) error {
	root, err := store.Root(env.StateRoot)
	if err != nil {
		return err
	}
	err = store.View(ctx, root, func(st *state.State, _ ledger.Head) (err error) {
		for _, arm := range d.Arms {
			if arm.Skill != nil {
				arm.Skill.Digest = lineage.VersionOf(st, arm.Skill.Content)
			}
		}
		o.debt, err = scenarios.FindDebt(st, d.Arms[1].Digest(), o.runID, o.candidateID)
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
