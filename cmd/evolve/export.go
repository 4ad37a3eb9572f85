package main

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

type exportOptions struct {
	out, runID string
	receipts   bool
	upTo       upToFlag
	key        signerFlag
}

func exportCommand(env *cli.Env) *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the ledger as one signed bundle, or a run's receipts",
		Long: `Replay the ledger and, if it verifies, write all of it as one signed, compressed bundle:
a backup for ` + "`evolve restore`, and all that `evolve audit`" + ` needs. The same ledger and key
give the same bytes. The signing key is never in it.

--receipts writes one run's receipts as JSON Lines instead, for another store to ingest.`,
		Example: `  evolve export --out ledger.bundle
  evolve export --receipts --run-id run-deploy-1 > receipts.jsonl
  evolve export --up-to last-good --out rescued.bundle    from a damaged store`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := settleOut(&o.out); err != nil {
				return err
			} else if o.receipts {
				return exportReceipts(c.Context(), env, o)
			}
			return exportBundle(c.Context(), env, o)
		},
	}
	cmd.Flags().StringVar(&o.out, "out", "", "`file` to write; only a bundle that the new one extends is replaced")
	cmd.Flags().Var(&o.upTo, "up-to", "stop after this `entry`: a number, or last-good")
	cmd.Flags().BoolVar(&o.receipts, "receipts", false, "write one run's receipts, to --out or the standard output")
	runFlag(cmd, &o.runID)
	o.key.register(cmd)
	cli.Excludes(cmd, "receipts", "up-to", "signing-key")
	return cmd
}

type upToFlag int64

func (f *upToFlag) Set(word string) error {
	n, err := strconv.ParseInt(word, 10, 64)
	if word == "last-good" {
		n = signing.LastGood
	} else if err != nil || n < 1 {
		return errors.New("it takes an entry's number, or last-good")
	}
	*f = upToFlag(n)
	return nil
}

func (f *upToFlag) String() string { return strconv.FormatInt(int64(*f), 10) }

func (f *upToFlag) Type() string { return "entry" }

// exported starts both of export's replies.
type exported struct {
	Status string `json:"status"`
	File   string `json:"file"`
	service.Shadow
}

func exportBundle(ctx context.Context, env *cli.Env, o exportOptions) error {
	if o.out == "" {
		return cli.Usage("--out FILE is needed").WithHint("%s", env.Command("evolve export --out ledger.bundle"))
	} else if o.runID != "" {
		return cli.Usage("a bundle holds every run, since retries are charged across them").WithHint("--receipts exports one run's receipts")
	}
	bar := passBar{env: env, label: "exporting"}
	signer, err := o.key.signer(env, &bar)
	if err != nil {
		return err
	}
	result, err := signer.Export(ctx, o.out, int64(o.upTo))
	bar.stop()
	if err != nil {
		return err
	}
	next := "evolve audit " + plain.Quote(o.out) + " --key " + plain.Quote(result.Key)
	if result.Damage != "" {
		next = "evolve restore " + plain.Quote(o.out) + " --state-root NEW-FOLDER"
	}
	return show(env, struct {
		exported
		signing.Export
	}{exported{Status: "EXPORTED", File: o.out}, result}, service.Footer{NextSteps: []string{next}}, func() {
		env.Printf("Wrote %s to %s, up to the head %s.\n", plain.Count(result.Entries, "entry"), plain.Safe(o.out), result.Head)
		if result.Damage != "" {
			env.Printf("%s: %s.\nWhatever came later, a veto or a decision too, is not in the bundle.\n",
				env.Paint(terminal.Yellow, "The store is damaged"), plain.Safe(result.Damage))
		}
	})
}

func exportReceipts(ctx context.Context, env *cli.Env, o exportOptions) error {
	if env.JSON && o.out == "" {
		return cli.Usage("--json and --receipts both ask for the standard output").
			WithHint("the receipts are JSON Lines already; leave out --json, or add --out FILE")
	}
	receipts, err := ask(ctx, env, store.Read, func(s service.Session) (service.Receipts, error) { return s.Receipts(o.runID) })
	if err != nil {
		return err
	} else if o.out == "" {
		return receipts.Print(ctx, env.Stdout)
	}
	if err := receipts.Save(ctx, o.out); err != nil {
		return err
	}
	return show(env, struct {
		exported
		service.Receipts
	}{exported{Status: "EXPORTED", File: o.out}, receipts}, service.Footer{NextSteps: []string{"evolve ingest " + plain.Quote(o.out)}}, func() {
		env.Printf("Wrote %s of %s to %s, for another store to take in.\n", plain.Count(receipts.Count, "receipt"), receipts.RunID, plain.Safe(o.out))
	})
}
