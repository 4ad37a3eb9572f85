package main

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/daemon"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
)

type serveOptions struct {
	socket  string
	verbose bool
	key     signerFlag
}

func serveCommand(env *cli.Env) *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Take requests from many programs at once, on a Unix socket",
		Long: `Take requests from many programs at once: HTTP and JSON on a Unix socket that only
you can open, never on TCP. A reply means that the entry is on disk, and receipts are
safe to send again. Other commands work as usual meanwhile.

SIGTERM or Ctrl-C lets the requests under way finish. The routes are:

  ` + strings.Join(daemon.Routes(), "\n  "),
		Example: `  evolve serve --socket ~/evolve.sock
  curl --unix-socket ~/evolve.sock http://evolve/v1/health
  curl --unix-socket ~/evolve.sock http://evolve/v1/runs/run-release-notes-1/receipts --data-binary @receipts.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	cmd.Flags().StringVar(&o.socket, "socket", "", "`path` to listen on (default: daemon.sock in the state root, if that fits; see evolve doctor)")
	cmd.Flags().BoolVar(&o.verbose, "verbose", false, "log every request's route, status and time")
	o.key.register(cmd)
	return cmd
}

func (o serveOptions) run(ctx context.Context, env *cli.Env) error {
	opts, err := storeOptions(env, store.Write)
	if err != nil {
		return err
	}
	key, err := o.key.read()
	if err != nil {
		return err
	}
	d, err := daemon.Listen(daemon.Options{
		Store: opts, Socket: o.socket, Limits: daemon.DefaultLimits(), SigningKey: key, Log: o.logger(env), Spell: env.Command,
	})
	if err != nil {
		return err
	}
	reply := struct {
		Status    string `json:"status"`
		Socket    string `json:"socket"`
		StateRoot string `json:"state_root"`
		service.Shadow
	}{Status: "LISTENING", Socket: d.Socket(), StateRoot: opts.Root}
	try := service.Footer{NextSteps: []string{"curl --unix-socket " + plain.Quote(d.Socket()) + " http://evolve/v1/health"}}
	_ = show(env, reply, try, func() { env.Printf("Listening on %s\n", plain.Safe(d.Socket())) }) // cli.Run reports lost output
	makeRoomForSyncs()
	return d.Serve(ctx)
}

// makeRoomForSyncs lets requests use every core while the log and the head are synced.
// A goroutine in a short system call keeps its place among the GOMAXPROCS that may run.
func makeRoomForSyncs() {
	const syncsAtOnce = 2
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + syncsAtOnce)
	}
}

func (o serveOptions) logger(env *cli.Env) *slog.Logger {
	opts := &slog.HandlerOptions{Level: slog.LevelInfo}
	if o.verbose {
		opts.Level = slog.LevelDebug
	}
	if env.JSON {
		return slog.New(slog.NewJSONHandler(env.Stderr, opts))
	}
	return slog.New(slog.NewTextHandler(env.Stderr, opts))
}
