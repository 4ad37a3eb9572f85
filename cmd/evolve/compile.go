package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
)

func compileCommand(env *cli.Env) *cobra.Command {
	var runID string
	var all bool
	cmd := &cobra.Command{
		Use:     "compile",
		Aliases: []string{"compile-patterns"},
		Short:   "Group the receipts into patterns",
		Long: `Group the receipts into patterns: those with identical signatures.

A pattern is ELIGIBLE to support a candidate once it has been seen in two source
runs, by two actors, of two lineages. Compile again whenever more receipts arrive.`,
		Example: "  evolve compile\n  evolve compile --json | jq '.patterns[].pattern_id'",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			opts, err := storeOptions(env, store.Write)
			if err != nil {
				return err
			}
			bar := env.Progress("reading the ledger", 0)
			reply, err := service.Compile(c.Context(), service.Lend(c.Context(), opts, env.Command), opts.Root, runID)
			bar.Stop()
			if err != nil {
				return err
			}
			return show(env, reply, reply.Footer, func() { printPatterns(env, reply, all) })
		},
	}
	runFlag(cmd, &runID)
	cmd.Flags().BoolVar(&all, "all", false, "list every pattern, not just the first "+strconv.Itoa(patternsShown))
	return cmd
}

const patternsShown = 20

func printPatterns(env *cli.Env, reply service.CompileReply, all bool) {
	env.Printf("Compiled %s of %s into %s, %d eligible.\n", plain.Count(reply.Receipts, "receipt"), reply.RunID, plain.Count(reply.Count, "pattern"), reply.Eligible)
	for i, p := range reply.Patterns {
		if i == patternsShown && !all {
			env.Printf("\n...and %d more; --all lists them.\n", reply.Count-i)
			break
		}
		s := p.Signature
		env.Printf("\n%s  %s  %s: %s, expected %s\n", p.ID, p.Status, s.Outcome, s.Symptom, s.ExpectedBehavior)
		env.Printf("  %s from %s, %s and %s\n", plain.Count(p.Evidence, "receipt"), plain.Count(p.Runs, "run"), plain.Count(p.Actors, "actor"), plain.Count(p.Lineages, "lineage"))
		env.Printf("  task %s, role %s, model %s, runtime %s, tools %s, environment %s\n", s.TaskFamily, s.Role, s.ModelFamily, s.Runtime, s.ToolSurface, s.Environment)
		if len(p.Lacks) > 0 {
			env.Printf("  lacks %s\n", strings.Join(p.Lacks, ", "))
		}
		if p.NearMiss != nil {
			env.Printf("  %s\n", p.NearMiss)
		}
	}
}
