package main

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/words"
	"evolve/internal/service"
	"evolve/internal/store"
)

type compileOptions struct {
	runID string
	all   bool
	words wordFlags
}

func compileCommand(env *cli.Env) *cobra.Command {
	var o compileOptions
	cmd := &cobra.Command{
		Use:     "compile",
		Aliases: []string{"compile-patterns"},
		Short:   "Say what to fix: the checks that keep failing, ranked",
		Long: `Say what to fix: the checks that keep failing, ranked by what fixing each would gain.

A pattern is one check of one case failing in one way. It is drawn from every receipt
for this version of the skill, in any run, and from its runs as the baseline of tests.
It is ELIGIBLE to support a candidate once it has been seen in two source runs, by two
actors, of two lineages. Compile again whenever more evidence arrives.

The ledger holds checks only as digests. Their words come from --results or --evals, or
from an evals.json or a skill-creator workspace in the current folder or just below it.`,
		Example: "  evolve compile\n  evolve compile --results notes-workspace\n  evolve compile --json | jq '.patterns[].pattern_id'",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	runFlag(cmd, &o.runID)
	cmd.Flags().BoolVar(&o.all, "all", false, "list every pattern, not just the first "+strconv.Itoa(patternsShown)+" of failure")
	o.words.register(cmd)
	return cmd
}

func (o *compileOptions) run(ctx context.Context, env *cli.Env) error {
	opts, err := storeOptions(env, store.Write)
	if err != nil {
		return err
	}
	book, err := o.words.read(ctx, env)
	if err != nil {
		return err
	}
	bar := env.Progress("reading the ledger", 0)
	reply, err := service.Compile(ctx, service.Lend(ctx, opts, env.Command), o.runID)
	bar.Stop()
	if err != nil {
		return err
	}
	if !addWords(reply.Patterns, book) {
		book.AddNearby(".")
		addWords(reply.Patterns, book)
	}
	return show(env, reply, reply.Footer, func() { printPatterns(env, reply, o.all) })
}

// addWords gives patterns the user's own words, and reports whether none is left with only a digest.
func addWords(all []service.PatternInfo, book words.Book) (complete bool) {
	for i := range all {
		all[i].CaseName, all[i].CheckName = book.Case(all[i].Signature.Case), book.Check(all[i].Signature.Check)
	}
	return !slices.ContainsFunc(all, lacksWords)
}

func lacksWords(p service.PatternInfo) bool {
	return p.CaseName == "" && evals.IsDigest(p.Signature.Case) || p.CheckName == "" && evals.IsDigest(p.Signature.Check)
}
