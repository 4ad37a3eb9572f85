// Command evolve-lab measures agent skills. It produces evidence and never
// decides: that is evolve's job.
package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
)

func main() { cli.Main(program) }

func program(env *cli.Env) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "evolve-lab",
		Short: "Measure agent skills",
		Long: `Measure agent skills: static checks, package reports, output contracts and
behavioural runs. The lab produces evidence; evolve judges it.

Start with try, which finds out whether an edit helps, or watch it with demo.

It writes to a skill only with --apply, and runs only what you ask it to run.`,
	}
	// Known here only so that it may come before the name of a command that takes it.
	root.Flags().Bool("dry-run", false, "")
	root.Flags().Lookup("dry-run").Hidden = true
	for _, build := range []func(*cli.Env) *cobra.Command{
		tryCommand, demoCommand,

		// Static.
		checkCommand, explainCommand, verifyReceiptCommand, packagesCommand,

		// Behavioural.
		outputsCommand,
		scenariosCommand,
		reviewCommand,
	} {
		root.AddCommand(build(env))
	}
	return root
}
