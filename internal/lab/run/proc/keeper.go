package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	keeperName = "evolve-lab-keeper"
	stderrTail = 8 << 10
	// grace is the time between asking a command to stop and killing it: enough
	// for a wrapper such as "docker run" to pass the request on.
	grace = time.Second
)

// The keeper takes over here, before main, so that every program and test
// that imports this package can serve as its own. Importing little keeps
// that quick: the heavier packages have yet to be initialised.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		if keep(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// keep serves one Command. It gives no answer if it was told to stop.
func keep(lifeline io.Reader, answer io.Writer) error {
	var c Command
	if err := gob.NewDecoder(lifeline).Decode(&c); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop()
	}()
	r, err := supervise(ctx, c)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		r = Exit{Ending: NotStarted, ExitCode: -1, Detail: "could not start: " + startProblem(c.Args[0], err)}
	}
	return gob.NewEncoder(answer).Encode(r)
}

func supervise(ctx context.Context, c Command) (Exit, error) {
	tree, err := newTree()
	if err != nil {
		return Exit{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = c.Dir, detached(), grace
	cmd.Env = append([]string{}, c.Env...) // never nil, which would inherit
	stopped := false
	cmd.Cancel = func() error {
		stopped = true
		return askToStop(cmd.Process)
	}
	pipes, err := attach(cmd, c, cancel)
	if err != nil {
		return Exit{}, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Exit{}, err
	}
	_ = cmd.Wait() // ProcessState says it all
	r := Exit{ExitCode: -1, Duration: time.Since(start)}
	tree.end(cmd.Process.Pid)
	r.Stdout, r.Stderr = pipes.drain()

	switch {
	case len(r.Stdout) > c.MaxOutput:
		r.Stdout = r.Stdout[:c.MaxOutput]
		r.Ending, r.Detail = Overflowed, fmt.Sprintf("wrote more than %d bytes and was stopped", c.MaxOutput)
	case stopped:
		r.Ending, r.Detail = TimedOut, fmt.Sprintf("was still running after %v and was stopped", c.Timeout)
	case cmd.ProcessState.Exited():
		r.ExitCode = cmd.ProcessState.ExitCode()
		r.Detail = fmt.Sprintf("exited with status %d", r.ExitCode)
	default:
		r.Detail = "was ended by " + cmd.ProcessState.String()
	}
	return r, nil
}

func startProblem(program string, err error) string {
	var path *fs.PathError
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return program + " is not on the PATH"
	case errors.Is(err, syscall.ENOEXEC):
		return program + " is not a program; give it a #! line or name its interpreter"
	case errors.As(err, &path):
		return path.Path + ": " + path.Err.Error()
	}
	return err.Error()
}
