package main

import (
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/schemas"
)

func schemaCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "schema [NAME]",
		Short:   "List the records' JSON Schemas, or print one",
		Example: "  evolve schema\n  evolve schema receipt > receipt.schema.json",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return schemas.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			names := schemas.Names()
			if len(args) == 1 {
				schema := schemas.Get(strings.ToLower(args[0]))
				if schema == nil {
					return cli.Usage("there is no such schema").WithHint("choose from %s", strings.Join(names, ", "))
				}
				env.Printf("%s", schema.Source())
				return nil
			}
			return show(env, map[string][]string{"schemas": names}, service.Footer{NextSteps: []string{"evolve schema receipt"}}, func() {
				var rows [][]string
				for _, name := range names {
					rows = append(rows, []string{name, schemas.Get(name).Title()})
				}
				plain.Table(env.Stdout, "", rows)
			})
		},
	}
}
