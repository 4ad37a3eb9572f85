package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/lab/outputs"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

func outputsCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "outputs",
		Short: "Hold skills' JSON output to its contract and its baseline",
		Long: `Hold the JSON that skills print to the skill-output contract, and to the
structure that it had before.

evolve-outputs.yaml, in the current folder, says how to get each output. Paths
start at that file's folder, where the commands run, without a shell:

  skills:
    triage:
      path: skills/triage                        # the skill's folder
      command: [python3, "{skill}/scripts/run.py"]
      input: fixtures/triage.json                # its standard input, and {input}
    digest:
      output: saved/digest.json                  # a saved output instead

Further settings: schema (the skill's own JSON Schema), maps (objects whose keys
are data), timeout (60s), max_output (8388608 bytes), expect_error (false).

Each project has its own baselines. A project is known by its git repository and
its folder there, or by "project: NAME" at the top of the file.`,
		Example: `  evolve-lab outputs eval --all --update-baseline
  evolve-lab outputs eval --all
  my-skill | evolve-lab outputs validate-schema`,
	}
	dryRun := cmd.PersistentFlags().Bool("dry-run", false, "say what would be done; run nothing and write nothing")
	cmd.AddCommand(outputsEvalCommand(env, dryRun), outputsValidateCommand(env), outputsReportCommand(env), &cobra.Command{
		Use:     "schema",
		Short:   "Print the skill-output contract as a JSON Schema",
		Example: "  evolve-lab outputs schema > skill-output.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := env.Stdout.Write(outputs.Contract)
			return err
		},
	})
	return cmd
}

func printOutputFindings(env *cli.Env, findings []outputs.Finding) {
	colours := map[outputs.Severity]terminal.Colour{
		outputs.Critical: terminal.Red, outputs.High: terminal.Yellow, outputs.Medium: terminal.Yellow, outputs.Low: terminal.Dim,
	}
	for _, f := range findings {
		env.Printf("  %s%*s  %s\n", env.Paint(colours[f.Severity], string(f.Severity)), len(outputs.Critical)-len(f.Severity), "", plain.Safe(f.Message))
	}
}
