package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
)

type compileOptions struct {
	runID, skill string
	all          bool
	words        wordFlags
}

func compileCommand(env *cli.Env) *cobra.Command {
	var o compileOptions
	cmd := &cobra.Command{
		Use:     "compile",
		Aliases: []string{"compile-patterns"},
		Short:   "Say what to fix: the checks that keep failing, ranked",
		Long: `Say what to fix: the checks that keep failing, ranked by what fixing each would gain.

The list is of the edit that last proved better, or else no worse, than the run's
baseline. Without one it is of the baseline. --skill asks about one exact folder.

It also records the baseline's patterns, which --all lists. A pattern is one check of
one case failing in one way. It is ELIGIBLE to support an acceptance once it has been
seen in two source runs, by two actors, of two lineages.

The ledger holds checks only as digests. Their words come from --results or --evals, or
from an evals.json or a skill-creator workspace in the current folder or just below it.`,
		Example: `  evolve compile
  evolve compile --skill skills/release-notes
  evolve compile --all --results notes-workspace
  evolve compile --json | jq '.patterns[].pattern_id'`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	cmd.Flags().StringVar(&o.runID, "run-id", "", "`id` of the run (default: the only open one, or the latest that was tested)")
	cmd.Flags().BoolVar(&o.all, "all", false, "list every pattern of the baseline, with its id and what it lacks")
	cmd.Flags().StringVar(&o.skill, "skill", "", "`folder` of the version to ask about")
	cmd.MarkFlagsMutuallyExclusive("skill", "run-id")
	o.words.register(cmd)
	return cmd
}

func (o *compileOptions) run(ctx context.Context, env *cli.Env) error {
	book, err := o.words.read(ctx, env)
	if err != nil {
		return err
	}
	reply, err := o.compile(ctx, env)
	if err != nil {
		return err
	}
	complete := reply.AddWords(book)
	for _, dir := range []string{o.skill, "."} {
		if !complete && dir != "" {
			book.AddNearby(dir)
			complete = reply.AddWords(book)
		}
	}
	footer := reply.Footer
	footer.Retry = false // to ask twice is no retry
	return show(env, reply, footer, func() {
		printCompiled(env, reply, o.all)
		if !complete {
			env.Notef("some names are stored only as digests; add --results PATH or --evals FILE to see them")
		}
	})
}

func (o *compileOptions) compile(ctx context.Context, env *cli.Env) (reply service.CompileReply, err error) {
	opts, err := storeOptions(env, store.Write)
	if err != nil {
		return reply, err
	}
	bar := env.Progress("reading the ledger", 0)
	defer bar.Stop()
	lend := service.Lend(ctx, opts, env.Command)
	if o.skill == "" {
		return service.Compile(ctx, lend, o.runID)
	}
	id, err := skill.Read(o.skill)
	if err != nil {
		return reply, err
	}
	return service.CompileFolder(ctx, lend, id)
}
