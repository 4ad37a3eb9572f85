package main

import (
	"context"

	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
)

// lender lends the store in root, and makes it on first use.
func lender(ctx context.Context, env *cli.Env, root string) service.Lender {
	return service.Lend(ctx, store.Options{Root: root, Mode: store.Create, Notify: env.Notef}, env.Command)
}
