package main

import (
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/outputs"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

func outputsValidateCommand(env *cli.Env) *cobra.Command {
	var schema string
	cmd := &cobra.Command{
		Use:   "validate-schema [FILE | -]",
		Short: "Check one output against the contract",
		Long: `Check one output, from a file or standard input, against the skill-output
contract. It needs no project file and no ledger.

Exit 0 if it is valid, 2 for a CRITICAL violation, 1 for any other.`,
		Example: `  evolve-lab outputs validate-schema out.json
  my-skill | evolve-lab outputs validate-schema --schema my-skill.schema.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return runOutputsValidate(env, args, schema) },
	}
	cmd.Flags().StringVar(&schema, "schema", "", "the skill's own JSON Schema `file`, checked as well")
	return cmd
}

func runOutputsValidate(env *cli.Env, args []string, schema string) (err error) {
	var own *outputs.Schema
	if schema != "" {
		if own, err = outputs.LoadSchema(schema); err != nil {
			return err
		}
	}
	name, text := "standard input", []byte(nil)
	if len(args) == 1 && args[0] != "-" {
		name = args[0]
		text, err = files.ReadFile(name, outputs.MaxOutput)
	} else if len(args) == 0 && env.Interactive() {
		err = cli.Usage("name a file, or pipe an output in")
	} else {
		text, err = files.ReadAll(env.Stdin, name, outputs.MaxOutput)
	}
	if err != nil {
		return err
	}
	v := outputs.Validate(text, own)
	switch {
	case env.JSON:
		if err := env.PrintJSON(v); err != nil {
			return err
		}
	case v.Valid:
		env.Printf("%s  %s meets the skill-output contract 1.0.0\n", env.Paint(terminal.Green, "VALID"), plain.Safe(name))
	default:
		env.Printf("%s  %s has %s\n", env.Paint(terminal.Red, "INVALID"), plain.Safe(name), plain.Count(len(v.Violations), "violation"))
		printOutputFindings(env, v.Violations)
	}
	return cli.Silent(v.Exit())
}
