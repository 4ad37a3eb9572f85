package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/trials"
)

func decideCommand(env *cli.Env) *cobra.Command {
	var target service.Target
	var fail failOn
	cmd := &cobra.Command{
		Use:   "decide",
		Short: "Apply the decision rule, in shadow only",
		Long: `Apply the decision rule to the evidence so far, and record the result.

The finding is what the runs show: BETTER, NO_WORSE, WORSE, NO_GAIN or OPEN. The
decision adds the people. WORSE or a veto is REJECTED. A good finding is
SHADOW_ACCEPTED if an independent reviewer made the runs and a pattern is eligible.
Both are final. NEEDS_EVIDENCE says who must do what, and asking early locks nothing.
No decision permits a release.`,
		Example: "  evolve decide\n  evolve decide --fail-on not-better --json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			reply, err := ask(c.Context(), env, store.Write, func(s service.Session) (service.DecideReply, error) { return s.Decide(target) })
			if err != nil {
				return err
			}
			if err := show(env, reply, reply.Footer, func() { printDecision(env, reply) }); err != nil {
				return err
			}
			vetoed := len(reply.LateVetoes) > 0
			return fail.check(reply.Verdict == trials.ShadowAccepted && !vetoed, reply.Verdict == trials.Rejected || vetoed)
		},
	}
	targetFlags(cmd, &target)
	fail.register(cmd)
	return cmd
}

func printDecision(env *cli.Env, reply service.DecideReply) {
	report.Decision(env, reply.Assessment, reply.LateVetoes...)
	printRejectedIn(env, reply.RejectedIn)
}
