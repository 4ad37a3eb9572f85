// Package git asks the user's own git program about a repository.
//
// Only RemoteBranch, FetchBase and OriginsDefault reach origin. Elsewhere, if a clone
// lacks a commit, the error says what to fetch.
package git

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"evolve/contracts/fault"
)

// A Repo is a working tree.
type Repo struct {
	Root string // absolute, with links resolved
}

// Open returns the repository that holds the folder dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := (&Repo{Root: dir}).line(ctx, "rev-parse", "--show-toplevel")
	if fault.Is(err, "git-failed") {
		return nil, fault.Refuse("not-a-repository", "is not in a git working tree: %v", err).At(dir, 0)
	}
	if err != nil {
		return nil, err
	}
	return &Repo{Root: filepath.FromSlash(root)}, nil
}

// Run runs git at the root and returns what it printed. If git exits with an
// error, the fault has the code git-failed and git's own message.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{}, args...)
}

// A call is what git is given besides its arguments.
type call struct {
	env      []string // all of it; nil for ours
	settings []string // each as KEY=VALUE
	stdin    string
}

func (r *Repo) run(ctx context.Context, c call, args ...string) (string, error) {
	options := []string{"--no-optional-locks", "-C", r.Root}
	for _, setting := range c.settings {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Env, cmd.Stdin = c.env, strings.NewReader(c.stdin)
	cmd.WaitDelay = 5 * time.Second // ssh and credential helpers can outlive git, with its pipes
	out, err := cmd.Output()
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case ran:
		reason := cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.Error())
		return "", fault.New(fault.System, "git-failed", "git %s: %s", args[0], reason)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fault.New(fault.System, "git-missing", "%w", err).WithHint("install git, or put it on the PATH")
	}
	return string(out), nil
}

// line is Run for a command that prints one line.
func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Dir returns the folder that holds the repository's history.
func (r *Repo) Dir(ctx context.Context) (string, error) {
	dir, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return filepath.FromSlash(dir), err
}

// literal starts a path that is no pattern.
const literal = ":(literal)"
