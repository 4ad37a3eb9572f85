package main

import (
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/check/checkreport"
	"evolve/internal/lab/check/rules"
)

func explainCommand(env *cli.Env) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Say what a rule of check looks for, why, and what to do",
		Long:  "Say what a rule of check looks for, why, whose rule it is and what to do.\nWithout a rule, list them all.",
		Example: `  evolve-lab explain LOAD-002
  evolve-lab explain --format markdown`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			format, err := settleFormat(env, format, "markdown")
			switch {
			case err != nil:
				return err
			case len(args) == 1 && format == "markdown":
				return cli.Usage("--format markdown is for the whole list")
			case len(args) == 1:
				return explain(env, args[0])
			case env.JSON:
				return env.PrintJSON(rules.All())
			case format == "markdown":
				checkreport.RulesPage(env.Stdout)
			default:
				checkreport.RuleList(env)
				env.Next("evolve-lab explain RULE")
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, json or markdown")
	return cmd
}

func explain(env *cli.Env, id string) error {
	rule, ok := rules.Find(id)
	if !ok {
		return fault.Refuse("unknown-rule", "there is no rule %q", id).WithHint("`evolve-lab explain` lists the rules")
	}
	if env.JSON {
		return env.PrintJSON(rule)
	}
	checkreport.Explain(env, rule)
	return nil
}
