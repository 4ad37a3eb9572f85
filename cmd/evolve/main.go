// Command evolve keeps a tamper-evident ledger of evidence about agent skills
// and decides, in shadow only, whether a change to one really helps.
package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
)

func main() { cli.Main(program) }

// verb builds one command.
type verb func(*cli.Env) *cobra.Command

func program(env *cli.Env) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "evolve",
		Short: "Find out whether a change to an agent skill really helps",
		Long: `Find out whether a change to an agent skill really helps.

evolve freezes a paired test plan before the results exist, keeps the evidence in a
local hash-chained ledger, and decides by a rule that anyone can replay. It never
ships anything: every decision has release_authority=false.

Exit status: 0 done, 1 negative verdict, 2 refused, 3 system error, 4 the history
does not verify.`,
		Example: `  evolve demo                       five stories on synthetic data
  evolve compare old.csv new.csv    a quick look at results you already have`,
	}
	group := func(title string, verbs ...verb) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, build := range verbs {
			cmd := build(env)
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Look at results", resultsCommand, compareCommand, historyCommand)

	group("Test a change", startCommand, initCommand, ingestCommand, compileCommand, registerCommand, planCommand, recordCommand, trialCommand, decideCommand)

	group("Read the ledger", statusCommand, reportCommand, logCommand)

	group("Audit", validateCommand, checkpointCommand, keyCommand, exportCommand, auditCommand, restoreCommand)

	group("Other", demoCommand, serveCommand, doctorCommand, schemaCommand)
	return root
}
