package main

import (
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
)

func trialCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trial",
		Short: "Have an independent reviewer compare answers blind",
		Long: `Have an independent reviewer compare the baseline's and the candidate's answers
without knowing which is which.

create-packet hides the arms and commits to them. The reviewer scores the packet,
in a browser or by any other means. resolve opens the commitment and gives the verdict.`,
		Example: `  evolve trial create-packet --spec spec.json --packet-out packet.json --sealed-out sealed.json --html review.html
  evolve trial resolve --packet packet.json --sealed sealed.json --evaluation evaluation.json`,
	}
	cmd.AddCommand(trialCreateCommand(env), trialPageCommand(env), trialResolveCommand(env))
	return cmd
}

// readTrialFile reads path with read, and names the file in any refusal.
func readTrialFile[T any](path string, limit int64, read func([]byte) (*T, error)) (*T, error) {
	text, err := files.ReadFile(path, limit)
	if err != nil {
		return nil, err
	}
	v, err := read(text)
	if err != nil {
		f := fault.From(err)
		return nil, f.At(path, f.Line)
	}
	return v, nil
}
