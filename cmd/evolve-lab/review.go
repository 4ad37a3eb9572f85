package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/graders"
	"evolve/trials/blind"
)

type reviewOptions struct {
	judge            graders.JudgeOptions
	by, out, timeout string
	jobs             int
}

func reviewCommand(env *cli.Env) *cobra.Command {
	var o reviewOptions
	cmd := &cobra.Command{
		Use:   "review PACKET [-- JUDGE-ARGS...]",
		Short: "Have a judge write the evaluation of a blind trial",
		Long: `Have a judge write the evaluation of a blind trial, for evolve trial resolve.

The judge gets each case twice, with the answers in either order, and the evaluation
abstains where the two rulings disagree. It reads the packet alone, so it cannot know
which answer is whose. Its work is saved as it goes: if the judge fails, run the
same command again, and it goes on from there.`,
		Example: `  evolve-lab review packet.json --judge codex
  evolve-lab review packet.json --judge-run 'python3 judge.py' --by judge@other-vendor --out evaluation.json`,
		RunE: func(c *cobra.Command, args []string) error {
			var needs cli.Needs
			needs.Add("PACKET", args...)
			needs.Add("--judge claude|codex (or --judge-run CMD)", o.judge.Agent.Name, o.judge.Command)
			if err := needs.Check(); err != nil {
				return err
			}
			if len(args) > 1 && c.ArgsLenAtDash() != 1 {
				return cli.Usage("give one packet, as evolve trial create-packet wrote it")
			}
			o.judge.Agent.Extra = args[1:]
			actor, err := o.settle()
			if err != nil {
				return err
			}
			return runReview(c.Context(), env, args[0], actor, o)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.judge.Agent.Name, "judge", "", "the `agent` that judges: claude or codex")
	flags.StringVar(&o.judge.Model, "judge-model", "", "the judge's model, by `name` (default: the agent's own choice)")
	flags.StringVar(&o.judge.Command, "judge-run", "", "judge with this shell `command`, which reads and prints the same JSON as for try")
	flags.StringSliceVar(&o.judge.Agent.Env, "env", nil, "pass the environment variable of this `name` to the agent")
	flags.StringVar(&o.by, "by", "", "who judges, as `ACTOR@LINEAGE` (default: claude@anthropic, codex@openai or judge@command)")
	flags.StringVar(&o.out, "out", "", "write the evaluation to this `file` (default: beside the packet)")
	flags.IntVar(&o.jobs, "jobs", 4, "judge `N` cases at once")
	flags.StringVar(&o.timeout, "timeout", "10m", "`time` allowed to one ruling")
	cli.Excludes(cmd, "judge-run", "judge", "judge-model", "env")
	return cmd
}

// settle checks the flags, and returns who signs the evaluation.
func (o *reviewOptions) settle() (actor contracts.Actor, err error) {
	var usual string
	for _, judge := range blind.Judges() {
		if strings.EqualFold(judge.ID, o.judge.Agent.Name) {
			usual = judge.String()
		}
	}
	switch {
	case usual == "" && o.judge.Command == "":
		return actor, cli.Usage("a review needs a judge: --judge claude, --judge codex or --judge-run CMD")
	case o.judge.Command != "" && len(o.judge.Agent.Extra) > 0:
		return actor, cli.Usage("arguments after -- are for --judge; put those of --judge-run inside its command")
	}
	if err := checkJobs(o.jobs); err != nil {
		return actor, err
	}
	if o.judge.Timeout, err = parseTimeout(o.timeout); err != nil {
		return actor, err
	}
	if actor, err = contracts.ParseActor(cmp.Or(o.by, usual, "judge@command")); err != nil {
		return actor, fault.From(err).In("--by")
	}
	return actor, nil
}
