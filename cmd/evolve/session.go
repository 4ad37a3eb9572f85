package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
)

// storeOptions resolves the state root.
func storeOptions(env *cli.Env, mode store.Mode) (store.Options, error) {
	root, err := store.Root(env.StateRoot)
	return store.Options{Root: root, Mode: mode, Notify: env.Notef}, err
}

// lender opens the store only for the moment of each use, so that it is closed before
// anything is printed: a slow reader of our output must not hold the lock.
func lender(ctx context.Context, env *cli.Env, mode store.Mode) service.Lender {
	return func(use func(service.Session) error) error {
		opts, err := storeOptions(env, mode)
		if err != nil {
			return err
		}
		bar := env.Progress("reading the ledger", 0)
		defer bar.Stop()
		return service.Lend(ctx, opts, env.Command)(use)
	}
}

// ask opens the store for one request.
func ask[Reply any](ctx context.Context, env *cli.Env, mode store.Mode, request func(service.Session) (Reply, error)) (Reply, error) {
	return service.Ask(lender(ctx, env, mode), request)
}

// show prints a reply as JSON, or as text followed by what to run next.
func show(env *cli.Env, reply any, footer service.Footer, text func()) error {
	if env.JSON {
		return env.PrintJSON(reply)
	}
	text()
	if footer.Retry {
		env.Printf("This was on record already; nothing was added.\n")
	}
	env.Next(footer.NextSteps...)
	return nil
}

func runFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "run-id", "", "`id` of the run (default: the only open one)")
}

func targetFlags(cmd *cobra.Command, t *service.Target) {
	runFlag(cmd, &t.Run)
	cmd.Flags().StringVar(&t.Candidate, "candidate-id", "", "`id` of the candidate (default: the only open one)")
}

// An actorFlag is --by. It is parsed only when needed, since cobra would echo a bad value.
type actorFlag string

func (a *actorFlag) register(cmd *cobra.Command, who string) {
	cmd.Flags().StringVar((*string)(a), "by", "", who+", as `ACTOR@LINEAGE`")
}

func (a actorFlag) parse() (contracts.Actor, error) {
	if a == "" {
		return contracts.Actor{}, cli.Usage("--by ACTOR@LINEAGE is needed").
			WithHint("the lineage is who produced the judgement: me@laptop, nightly@ci, judge@other-vendor")
	}
	return contracts.ParseActor(string(a))
}

// parseIfGiven returns the zero actor for a flag that was left out.
func (a actorFlag) parseIfGiven() (contracts.Actor, error) {
	if a == "" {
		return contracts.Actor{}, nil
	}
	return a.parse()
}

// noteLineEnds says so if a folder was taken for a version that has other line ends.
func noteLineEnds(env *cli.Env, dir string, folder skill.Identity, version contracts.Digest) {
	if folder.Digest != "" && folder.Digest != version {
		env.Notef("%s is taken for the version %s, from which only its line ends (CRLF or LF) differ", plain.Safe(dir), version.Short())
	}
}
