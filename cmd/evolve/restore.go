package main

import (
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/ledger"
)

type restoreReply struct {
	Status    string `json:"status"`
	StateRoot string `json:"state_root"`
	audit.Proof
}

func restoreCommand(env *cli.Env) *cobra.Command {
	var pins pinFlags
	cmd := &cobra.Command{
		Use:   "restore BUNDLE",
		Short: "Rebuild a store from a bundle, in an empty state root",
		Long: `Verify a bundle as ` + "`evolve audit`" + ` does, then rebuild its store in an empty state root.
Nothing is written unless all of it verifies, and nothing is ever replaced.`,
		Example: "  evolve restore ledger.bundle --state-root /var/lib/evolve-2 --key evolve.pub",
		Args:    oneBundle,
		RunE: func(c *cobra.Command, args []string) error {
			bar := passBar{env: env, label: "restoring"}
			req := audit.Request{Name: args[0], Progress: bar.start}
			opts, err := storeOptions(env, store.Create)
			if err == nil {
				req.Pins, err = pins.read()
			}
			if err != nil {
				return err
			}
			file, err := files.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
				return fault.Refuse("input-not-file", "is not a file, and a restore reads its bundle twice").At(args[0], 0).WithHint("save it first")
			}
			proof, err := audit.Restore(c.Context(), file, req, opts)
			bar.stop()
			if err != nil {
				return err
			}
			return show(env, restoreReply{"RESTORED", opts.Root, proof}, service.Footer{NextSteps: []string{env.Command("evolve status")}}, func() {
				printProof(env, proof)
				env.Printf("\nRestored into %s.\n", plain.Safe(opts.Root))
				if audit.OwnKey(opts.Root) == nil {
					env.Printf("A bundle holds no secret key. To go on signing with the old one, copy its %s there.\n", ledger.KeyFile)
				}
			})
		},
	}
	pins.register(cmd)
	return cmd
}
