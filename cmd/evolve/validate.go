package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/internal/text/plain"
)

func validateCommand(env *cli.Env) *cobra.Command {
	var v audit.Validation
	var pins pinFlags
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Replay the whole ledger, recomputing every pattern, plan and decision",
		Long: `Replay the whole ledger: check the hash chain, put every stored request through the
rules again, and recompute every pattern, plan and decision. It writes nothing, and
exits 4 at the first entry that does not verify.

Whoever can write to the state root can also build a new chain. --checkpoint exposes
that: it proves that today's ledger extends one that you signed and kept elsewhere.`,
		Example: "  evolve validate\n  evolve validate --checkpoint evolve.checkpoint\n  evolve validate --chain-only",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if len(pins.keys) > 0 && len(pins.checkpoints) == 0 {
				return cli.Usage("--key says who signed a checkpoint, and no --checkpoint is given")
			}
			if v.Pins, err = pins.read(); err != nil {
				return err
			}
			if v.Root, err = store.Root(env.StateRoot); err != nil {
				return err
			}
			bar := passBar{env: env, label: "validating"}
			v.Progress = bar.start
			reply, err := audit.Validate(c.Context(), v)
			bar.stop()
			if err != nil {
				return err
			}
			return show(env, reply, service.Footer{}, func() { printValid(env, reply) })
		},
	}
	cmd.Flags().StringVar(&v.Run, "run-id", "", "`id` of a run to describe; the whole ledger is checked in any case")
	chainOnlyFlag(cmd, &v.ChainOnly)
	pins.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("run-id", "chain-only")
	return cmd
}

func printValid(env *cli.Env, reply audit.ValidateReply) {
	printChain(env, reply.Entries, reply.Head, reply.Kinds, reply.Checkpoints)
	if reply.Unacknowledged > 0 {
		env.Printf("Past the head are %s of a write that is under way or never finished; the next writer deals with them.\n",
			plain.Count(reply.Unacknowledged, "byte"))
	}
}
