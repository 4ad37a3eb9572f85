// Package cli is what evolve and evolve-lab share as command-line programs:
// streams, flags, --json, errors and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli/version"
	"evolve/internal/files"
	"evolve/internal/store/hints"
)

// Env is a command's view of the world. Results go to Stdout, diagnostics to Stderr.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	JSON           bool   // --json
	StateRoot      string // --state-root, as typed

	held *heldNotes // set by Run
}

// Silent ends a command with an exit status and no message, for a command that
// has already said everything: return cli.Silent(fault.Negative).
type Silent fault.Exit

func (s Silent) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// interrupted is the status that shells give a program ended by Ctrl-C.
const interrupted = 130

// Main runs a program on the process's own streams and exits. The first
// interrupt cancels the command's context; a second one ends the process.
func Main(program func(*Env) *cobra.Command) {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, program, &Env{Stdin: interruptible(ctx, os.Stdin), Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:]))
}

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, program func(*Env) *cobra.Command, env *Env, args []string) int {
	out := &stickyWriter{Writer: env.Stdout}
	env.Stdout, env.held = out, new(heldNotes)
	root := program(env)
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentFlags().BoolVar(&env.JSON, "json", false, "print one JSON value; errors go to stderr as JSON")
	root.PersistentFlags().StringVar(&env.StateRoot, "state-root", "", "`folder` of the ledger (default $EVOLVE_STATE_ROOT, else your state directory)")
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	started := false
	markStart(root, &started)
	refuseRepeats(root)

	cmd, err := root.ExecuteContextC(ctx)
	status, silent := errors.AsType[Silent](err)
	switch {
	case (err == nil || silent) && out.err == nil:
		env.printNotes(env.held.take()...)
		return int(status)
	case err == nil || silent:
		err = fmt.Errorf("writing the output: %w", out.err)
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = fault.New(interrupted, "interrupted", "interrupted")
	case !started:
		env.JSON = env.JSON || slices.Contains(args, "--json")
		err = Usage("%s", plainUsage(err.Error())).WithHint("see `%s --help`", cmd.CommandPath())
	}
	f := hints.Shown(err)
	env.PrintError(root.Name(), f)
	return int(f.Exit)
}

// markStart tells usage errors, which cobra raises before a command's own code
// runs, from the command's errors. It also makes a group of commands refuse an
// unknown member, which cobra does only at the root.
func markStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(c *cobra.Command, args []string) error {
			*started = true
			return run(c, args)
		}
	} else if cmd.HasParent() && cmd.HasSubCommands() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(c *cobra.Command, _ []string) error { return c.Help() }
	}
	for _, sub := range cmd.Commands() {
		markStart(sub, started)
	}
}

// PrintJSON writes v to Stdout as one line of JSON.
func (e *Env) PrintJSON(v any) error { return files.WriteJSON(e.Stdout, v) }

// stickyWriter remembers a failed write, so that commands can print freely and
// output lost to a full disk still fails the command.
type stickyWriter struct {
	io.Writer
	err error
}

func (w *stickyWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if w.err == nil {
		w.err = err
	}
	return n, err
}
