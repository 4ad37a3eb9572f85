package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
)

// tryOptions are try's flags: those that Options holds as they are, and those that parse puts there.
type tryOptions struct {
	try.Options
	goal                     cli.GoalFlags
	by, proposer             string
	access, timeout          string
	out, failOn              string
	branch, keyFile, summary string
	yes, dryRun, changed     bool
	given                    *pflag.FlagSet
}

func (o *tryOptions) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Against, "against", "", "the baseline: a git `ref`, a folder, or none (default: HEAD if the skill is edited, else where the branch began)")
	flags.StringVar(&o.Evals, "evals", "", "`path` of the suite: evals, a trigger set or scenarios (default: the skill's evals/evals.json, else its scenarios)")
	o.goal.Register(flags)

	flags.StringVar(&o.Agent.Name, "harness", "", "the `agent`: "+agents.Names+" (default: the one on the PATH)")
	flags.StringVar(&o.Model, "model", "", "the model's `name` (default: the harness's own choice)")
	flags.StringVar(&o.BaselineModel, "baseline-model", "", "run the baseline on the model of this `name`; the skill is then the same unless --against is given")
	flags.StringVar(&o.access, "access", "", "`level` of access: read, write in a sandboxed work folder, or full (default: write, but read for triggers)")
	flags.StringSliceVar(&o.Agent.Env, "env", nil, "pass the environment variable of this `name` to the agent")
	flags.StringVar(&o.Judge.Agent.Name, "judge", "", "the `agent` that grades checks in words: claude or codex (default: the harness)")
	flags.StringVar(&o.Judge.Model, "judge-model", "", "the judge's model, by `name` (default: --model, in the same harness)")
	flags.StringVar(&o.Judge.Command, "judge-run", "", `grade with this shell `+"`command`"+`, which reads JSON and prints {"passed": [true, ...]}`)
	flags.StringVar(&o.Command, "run", "", "have this shell `command` make the runs: it tests $EVOLVE_SKILL_DIR, and writes results to $EVOLVE_OUT")

	flags.IntVar(&o.Jobs, "jobs", 4, "make `N` runs at once; with --run, ask for N cases in a call, and at least 4")
	flags.StringVar(&o.timeout, "timeout", "", "`time` allowed to one run (default 10m), or to one call of --run (default 4h)")
	flags.IntVar(&o.MaxRuns, "max-runs", 0, "stop once the test has `N` runs (default: 240 or three rounds, and reruns on top)")
	flags.Float64Var(&o.MaxCost, "max-cost", 0, "stop before the test's runs and their judging cost more than this many `dollars`")
	flags.BoolVar(&o.Resume, "resume", false, "go on after NO_GAIN")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask before spending")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show the plan, and run and record nothing")

	flags.StringVar(&o.out, "out", "", "write each pair's replies and gradings, side by side, in this `folder`")
	flags.StringVar(&o.failOn, "fail-on", "", "exit 1 only for this `finding`: worse (default: whenever the goal is not met)")
	flags.StringVar(&o.by, "by", "", "who makes the runs, as `ACTOR@LINEAGE` (default: you, or the CI service)")
	flags.StringVar(&o.proposer, "proposer", "", "who made the edit, as `ACTOR@LINEAGE` (default: whoever first tried it; in CI, the commit's author)")

	flags.BoolVar(&o.changed, "changed", false, "check and try every skill that the branch has changed; --jobs, --max-runs and --max-cost are for them all")
	flags.StringVar(&o.summary, "summary", "", "also write the outcome to this `file`, as Markdown that fits a pull request's comment")
	flags.StringVar(&o.branch, "ledger-branch", "", "keep each skill's ledger on origin's `branch` of this name, which many jobs may share")
	flags.StringVar(&o.keyFile, "signing-key", "", "sign each push to that branch with the key in this `file` (default: the key in $"+keyVariable+", if any)")

	cli.Excludes(cmd, "changed", "evals", "must-keep", "baseline-model")
	cli.Excludes(cmd, "judge-run", "judge", "judge-model")
	cli.Excludes(cmd, "run", "harness", "access", "env", "judge", "judge-model", "judge-run")
}

func (o *tryOptions) parse(flags *pflag.FlagSet) (err error) {
	o.given, o.Outputs = flags, []string{o.summary}
	if o.out != "" {
		o.Outputs = append(o.Outputs, sidebyside.Paths(o.out)...)
	}
	o.Agent.Name, o.Judge.Agent.Name = strings.ToLower(o.Agent.Name), strings.ToLower(o.Judge.Agent.Name)
	o.Agent.Access, o.failOn = agents.Access(strings.ToLower(o.access)), strings.ToLower(o.failOn)
	if err := o.check(flags); err != nil {
		return err
	}
	if o.Terms, err = o.goal.Terms(); err != nil {
		return err
	}
	usual := "10m"
	if o.Command != "" {
		usual = "4h"
	}
	if o.Timeout, err = parseTimeout(cmp.Or(o.timeout, usual)); err != nil {
		return err
	}
	if o.Runner, err = optionalActor(o.by); err != nil {
		return err
	}
	o.Proposer, err = optionalActor(o.proposer)
	return err
}

func (o *tryOptions) check(flags *pflag.FlagSet) error {
	switch {
	case flags.Changed("max-runs") && (o.MaxRuns < 2 || o.MaxRuns > maxCalls):
		return cli.Usage("--max-runs must be from 2, which is one pair, to %d", maxCalls)
	case flags.Changed("max-cost") && (o.MaxCost <= 0 || math.IsNaN(o.MaxCost) || math.IsInf(o.MaxCost, 0)):
		return cli.Usage("--max-cost must be a number of dollars above 0")
	case !slices.Contains([]string{"", "worse", "not-better"}, o.failOn):
		return cli.Usage("--fail-on takes worse; without it, the exit status is 1 whenever the goal is not met")
	case !slices.Contains([]agents.Access{"", agents.Read, agents.Write, agents.Full}, o.Agent.Access):
		return cli.Usage("--access is read, write or full")
	case !slices.Contains([]string{"", agents.Claude, agents.Codex}, o.Judge.Agent.Name):
		return cli.Usage("--judge is claude or codex; a program of your own goes in --judge-run")
	case o.BaselineModel != "" && (o.Model == "" || o.Model == o.BaselineModel):
		return cli.Usage("--baseline-model needs --model to name the other model, which is put to the test")
	case flags.Changed("run") && (strings.TrimSpace(o.Command) == "" || len(o.Agent.Extra) > 0):
		return cli.Usage("--run takes the whole command, in one pair of quotes")
	case flags.Changed("ledger-branch") && o.branch == "":
		return cli.Usage("--ledger-branch needs a name, such as evolve-ledger")
	case o.branch != "" && flags.Changed("state-root"):
		return cli.Usage("--ledger-branch and --state-root name two places for the ledger")
	case o.keyFile != "" && o.branch == "":
		return cli.Usage("--signing-key signs what is pushed, and needs --ledger-branch")
	}
	return checkJobs(o.Jobs)
}

func optionalActor(text string) (contracts.Actor, error) {
	if text == "" {
		return contracts.Actor{}, nil
	}
	return contracts.ParseActor(text)
}
