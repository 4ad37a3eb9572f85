package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"evolve/contracts/fault"
)

// literal starts a path that is no pattern.
const literal = ":(literal)"

// Export writes the folder that a commit has at name, a path from the root with
// slashes, as a checkout would write it. It works in the empty folder scratch, and
// returns where in there the copy is. The repository's own index is left alone.
func (r *Repo) Export(ctx context.Context, commit, name, scratch string) (dir string, err error) {
	aside := indexIn(scratch)
	// The whole tree, since attributes above the folder say how its lines end.
	if _, err := r.run(ctx, aside, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", commit); err != nil {
		return "", err
	}
	if aside.stdin, err = r.run(ctx, aside, "ls-files", "-z", "--", literal+name); err != nil {
		return "", err
	}
	tree := filepath.Join(scratch, "tree")
	if err := os.Mkdir(tree, 0o700); err != nil {
		return "", err
	}
	_, err = r.run(ctx, aside, "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(tree)+"/")
	return filepath.Join(tree, filepath.FromSlash(name)), err
}

// indexIn returns a call that keeps its index in a folder of ours.
func indexIn(scratch string) call {
	return call{env: append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))}
}

// copyIndex gives indexIn(scratch) a copy of the repository's index. The copy keeps
// its time, by which git knows the files that may have changed as it was written.
func (r *Repo) copyIndex(ctx context.Context, scratch string) error {
	path, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	index, err := os.ReadFile(path)
	copied := filepath.Join(scratch, "index")
	return cmp.Or(err, os.WriteFile(copied, index, 0o600), os.Chtimes(copied, time.Time{}, info.ModTime()))
}

// Ignored returns the files and folders under name that git ignores, from the root.
func (r *Repo) Ignored(ctx context.Context, name string) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", literal+name)
	return splitNames(out), err
}

// Named returns the files of this name that git does not ignore, from the root.
func (r *Repo) Named(ctx context.Context, base string) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/"+base)
	return splitNames(out), err
}

// DefaultBranch returns the branch that work is merged into: a pull request's
// target, else origin's default, else one of the usual names. It is "" if there is none.
func (r *Repo) DefaultBranch(ctx context.Context) string {
	for _, variable := range []string{"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"} {
		if target := os.Getenv(variable); target != "" {
			return "origin/" + target
		}
	}
	origins, _ := r.line(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD") // not every clone has one
	for _, ref := range []string{origins, "origin/main", "origin/master", "main", "master", "trunk", "develop"} {
		if _, err := r.Commit(ctx, ref); err == nil {
			return ref
		}
	}
	return ""
}

// LastChange returns the short id and the author's address of the latest commit
// that changed something under name.
func (r *Repo) LastChange(ctx context.Context, name string) (commit, author string, err error) {
	line, err := r.line(ctx, "log", "-1", "--no-merges", "--no-show-signature", "--format=%h %ae", "--", literal+name)
	commit, author, _ = strings.Cut(line, " ")
	if err == nil && commit == "" {
		err = fault.Refuse("unknown-ref", "no commit has changed %s", name)
	}
	return commit, author, err
}

// Dir returns the folder that holds the repository's history.
func (r *Repo) Dir(ctx context.Context) (string, error) {
	dir, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return filepath.FromSlash(dir), err
}

// Tracked returns the files that git tracks at or under any of names, from the root.
func (r *Repo) Tracked(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		args = append(args, literal+name)
	}
	out, err := r.Run(ctx, args...)
	return splitNames(out), err
}
