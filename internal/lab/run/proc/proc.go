// Package proc runs a user's command without a shell, within limits, and
// leaves none of its processes behind.
//
// Each command runs under a keeper: a second copy of this program, which
// starts the command, adopts whatever it leaves running, and ends all of it.
// The keeper holds a pipe from its parent and cleans up when that closes, so
// even killing the parent outright leaves nothing running.
//
// On Linux and Windows no descendant can slip away. Other systems cannot adopt
// orphans, so there a process that leaves the command's group survives.
package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// A Command is a program to run and the limits to run it under.
type Command struct {
	Args      []string // the program, then its arguments; never given to a shell
	Dir       string   // a relative program path starts here too
	Env       []string // the whole environment; nil inherits ours
	Stdin     []byte
	Timeout   time.Duration
	MaxOutput int // bytes of standard output
}

// An Ending says why a command stopped.
type Ending int

// The ways in which a command can end.
const (
	Exited     Ending = iota // by itself or by someone else's signal; see ExitCode
	NotStarted               // see Detail
	TimedOut
	Overflowed // it wrote more than MaxOutput
)

// An Exit is what a command left.
type Exit struct {
	Ending   Ending
	ExitCode int    // -1 unless the command exited by itself
	Detail   string // how it ended, as a phrase that follows "the command"
	Stdout   []byte // at most MaxOutput bytes
	Stderr   []byte // the last few kilobytes
	Duration time.Duration
}

// OK reports whether the command exited by itself with status 0.
func (r Exit) OK() bool { return r.Ending == Exited && r.ExitCode == 0 }

// Run runs c and returns once its whole process tree has ended. A command
// that fails is an Exit; the error is for a cancelled ctx or a lost keeper.
func Run(ctx context.Context, c Command) (Exit, error) {
	self, err := executable()
	if err != nil {
		return Exit{}, fmt.Errorf("find this program: %w", err)
	}
	keeper := exec.CommandContext(ctx, self)
	keeper.Args = []string{keeperName}
	keeper.SysProcAttr = detached()
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return Exit{}, err
	}
	keeper.Cancel = lifeline.Close
	answer, err := keeper.StdoutPipe()
	if err != nil {
		return Exit{}, err
	}
	if err := keeper.Start(); err != nil {
		return Exit{}, fmt.Errorf("start the process keeper: %w", err)
	}
	if c.Env == nil {
		c.Env = (&exec.Cmd{Dir: c.Dir}).Environ() // ours, with PWD put right
	}
	var r Exit
	err = gob.NewEncoder(lifeline).Encode(c)
	if err == nil {
		err = gob.NewDecoder(answer).Decode(&r)
	}
	_ = lifeline.Close()
	waitErr := keeper.Wait()
	switch {
	case err == nil: // finished work counts, even if ctx ended a moment later
		return r, nil
	case ctx.Err() != nil:
		return Exit{}, ctx.Err()
	}
	return Exit{}, fmt.Errorf("process keeper: %w", errors.Join(err, waitErr))
}

// executable prefers Linux's own handle on the running program, which still
// works after an upgrade has replaced the file in the middle of a long run.
func executable() (string, error) {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err == nil {
		return self, nil
	}
	return os.Executable()
}
