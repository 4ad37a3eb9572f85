package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
)

// pageGarbage is the room that rendering a page's Markdown needs, so as not to spend its time collecting.
const pageGarbage = 64 << 20

func trialCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trial",
		Short: "Have an independent reviewer compare answers blind",
		Long: `Have an independent reviewer compare the baseline's and the candidate's answers
without knowing which is which.

create-packet hides the arms and commits to them. The reviewer scores the packet,
in a browser or by any other means. resolve opens the commitment and gives the verdict.`,
		Example: `  evolve trial create-packet report    # the folder of evolve-lab try --out; it prints the next steps`,
	}
	cmd.AddCommand(trialCreateCommand(env), trialPageCommand(env), trialResolveCommand(env))
	return cmd
}
