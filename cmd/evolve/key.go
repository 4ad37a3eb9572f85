package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/ledger"
)

type keyReply struct {
	Status string `json:"status"`
	Key    string `json:"key"`
	service.Shadow
}

func keyCommand(env *cli.Env) *cobra.Command {
	var key signerFlag
	var newFile string
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Print the verifier key that auditors pin",
		Long: `Print the public half of the key that signs checkpoints and bundles, for --key.

The store's own key is signing.key in the state root, made on first use. To keep the key
apart from the ledger, or share one among stores, make it with --new and sign with
--signing-key.`,
		Example: "  evolve key > evolve.pub\n  evolve key --new team.key > team.pub",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			secret, err := key.read()
			if c.Flags().Changed("new") {
				secret, err = signing.NewSigningKey(newFile)
			} else if secret == nil && err == nil {
				secret, err = ownKey(c.Context(), env)
			}
			if err != nil {
				return err
			}
			public := secret.Public.String()
			return show(env, keyReply{Status: "OK", Key: public}, service.Footer{}, func() { env.Printf("%s\n", plain.Safe(public)) })
		},
	}
	cmd.Flags().StringVar(&newFile, "new", "", "make a secret key in this `file`, which only you can read")
	key.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("new", "signing-key")
	return cmd
}

func ownKey(ctx context.Context, env *cli.Env) (*ledger.SigningKey, error) {
	opts, err := storeOptions(env, store.Write)
	if err != nil {
		return nil, err
	}
	return signing.StoreKey(ctx, opts)
}
