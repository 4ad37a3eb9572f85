// Package git asks the user's own git program about a repository.
//
// Only RemoteBranch, FetchBase and OriginsDefault reach origin. Elsewhere, if a clone
// lacks a commit, the error says what to fetch.
package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/text/plain"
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
	env   []string // all of it; nil for ours
	stdin string
}

func (r *Repo) run(ctx context.Context, c call, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", r.Root}, args...)...)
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

// Commit returns the id of the commit that ref names.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	id, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if fault.Is(err, "git-failed") {
		return "", fault.Refuse("unknown-ref", "this clone has no commit called %q", ref).
			WithHint("check the spelling, or fetch it: %s", r.fetchCommand(ctx, ref))
	}
	return id, err
}

// fetchCommand returns a command after which ref names a commit. It keeps a
// shallow clone small, and never makes a whole clone shallow.
func (r *Repo) fetchCommand(ctx context.Context, ref string) string {
	fetch := "git fetch "
	if r.isShallow(ctx) {
		if strings.ContainsAny(ref, "~^") {
			return "git fetch --unshallow"
		}
		fetch += "--depth=1 "
	}
	remotes, _ := r.Run(ctx, "remote") // with none, the usual name is as good as any
	remote, branch, _ := strings.Cut(ref, "/")
	switch {
	case slices.Contains(strings.Fields(remotes), remote):
		return fetch + plain.Quote(remote) + " " + plain.Quote(branch+":refs/remotes/"+ref)
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		return fetch + "origin " + ref
	}
	return fetch + "origin " + plain.Quote(ref+":"+ref)
}

func (r *Repo) isShallow(ctx context.Context) bool {
	answer, _ := r.line(ctx, "rev-parse", "--is-shallow-repository") // only ever chooses a wording or a fallback
	return answer == "true"
}

// Base returns the commit at which HEAD left ref. A shallow clone may not
// reach back that far. Base then returns ref's own commit with exact false:
// what differs from it includes what has changed on ref meanwhile.
func (r *Repo) Base(ctx context.Context, ref string) (id string, exact bool, err error) {
	tip, err := r.Commit(ctx, ref)
	if err != nil {
		return "", false, err
	}
	id, err = r.line(ctx, "merge-base", tip, "HEAD")
	if fault.Is(err, "git-failed") {
		return tip, false, nil
	}
	return id, true, err
}

// Changed returns the absolute paths of the files that differ between a commit
// and the working tree: edited, deleted, or new and not ignored. A file that
// moved is there under both its names.
func (r *Repo) Changed(ctx context.Context, commit string) ([]string, error) {
	scratch, err := os.MkdirTemp("", "evolve-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := r.copyIndex(ctx, scratch); err != nil { // git diff refreshes the index, whatever it is told
		return nil, err
	}
	tracked, err := r.run(ctx, indexIn(scratch), "diff", "--name-only", "--no-renames", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := r.Run(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	paths := splitNames(tracked + untracked)
	for i, name := range paths {
		paths[i] = filepath.Join(r.Root, filepath.FromSlash(name))
	}
	return paths, nil
}

// splitNames returns the names in what git printed under -z, in order and once each.
func splitNames(out string) (names []string) {
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			names = append(names, strings.TrimSuffix(name, "/"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
