package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
)

func checkpointCommand(env *cli.Env) *cobra.Command {
	var key signerFlag
	var out string
	cmd := &cobra.Command{
		Use:   "checkpoint",
		Short: "Print a signed checkpoint, to commit or publish",
		Long: `Replay the ledger and, if it verifies, print a signed checkpoint: five short lines that
pin every entry so far. Keep it out of reach of whoever can write to the state root, in
git for example. ` + "`evolve validate --checkpoint FILE`" + ` then exposes any rewriting or loss.`,
		Example: "  evolve checkpoint --out evolve.checkpoint && git add evolve.checkpoint\n  evolve checkpoint --signing-key team.key",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := settleOut(&out); err != nil {
				return err
			}
			bar := passBar{env: env, label: "validating"}
			signer, err := key.signer(env, &bar)
			if err != nil {
				return err
			}
			signed, err := signer.Checkpoint(c.Context(), out)
			bar.stop()
			if err != nil {
				return err
			}
			return show(env, signed, service.Footer{}, func() {
				if out == "" {
					env.Printf("%s", signed.Note)
					return
				}
				env.Printf("Signed %s in %s. Keep it away from the state root, in git for example.\n", plain.Count(signed.Entries, "entry"), plain.Safe(out))
				env.Next(env.Command("evolve validate --checkpoint " + plain.Quote(out)))
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "`file` to write; only a checkpoint that the ledger extends is replaced")
	key.register(cmd)
	return cmd
}
