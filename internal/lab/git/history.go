package git

import (
	"context"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// OriginsDefault asks origin for its default branch, which a clone of one other
// branch does not know. It returns origin/NAME, or "" if there is no answer.
func (r *Repo) OriginsDefault(ctx context.Context) string {
	answer, _ := r.Run(ctx, "ls-remote", "--symref", "origin", "HEAD")
	target, _, _ := strings.Cut(answer, "\t")
	if name, ok := strings.CutPrefix(target, "ref: refs/heads/"); ok {
		return "origin/" + name
	}
	return ""
}

// FetchBase is Base, but first fetches what the clone lacks of a branch of origin
// and of HEAD's history. That changes no ref but origin/NAME.
func (r *Repo) FetchBase(ctx context.Context, ref string) (id string, exact bool, err error) {
	id, exact, err = r.Base(ctx, ref)
	branch, ofOrigin := strings.CutPrefix(ref, "origin/")
	if exact || !ofOrigin {
		return id, exact, err
	}
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin", "+refs/heads/" + branch + ":refs/remotes/" + ref}
	if !r.isShallow(ctx) {
		_, _ = r.Run(ctx, fetch...) // Base says what is still missing
		return r.Base(ctx, ref)
	}
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", false, err
	}
	for depth := 32; !exact && depth <= 32<<10; depth <<= 5 {
		deeper := slices.Concat(fetch, []string{"--depth=" + strconv.Itoa(depth)})
		if _, err := r.Run(ctx, append(deeper, head)...); err != nil { // origin may not have HEAD
			_, _ = r.Run(ctx, deeper...)
		}
		id, exact, err = r.Base(ctx, ref)
		if err != nil {
			break
		}
	}
	return id, exact, err
}

// NamedAt returns the files of this name that a commit has, from the root.
func (r *Repo) NamedAt(ctx context.Context, commit, base string) ([]string, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--name-only", commit)
	return slices.DeleteFunc(splitNames(out), func(name string) bool { return path.Base(name) != base }), err
}

// Moved tells which of the files that are new since a commit are among those that
// are gone, moved and at most half changed. It maps each new name to the old one.
func (r *Repo) Moved(ctx context.Context, commit string, gone, added []string) (map[string]string, error) {
	moved := map[string]string{}
	if len(gone) == 0 || len(added) == 0 {
		return moved, nil
	}
	scratch, err := os.MkdirTemp("", "evolve-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	aside := indexIn(scratch) // it holds the new files alone, so git takes the others as gone
	aside.stdin = strings.Join(added, "\x00")
	if _, err := r.run(ctx, aside, "-c", "core.splitIndex=false", "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	args := []string{"diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--"}
	for _, name := range slices.Concat(gone, added) {
		args = append(args, literal+name)
	}
	out, err := r.run(ctx, indexIn(scratch), args...)
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // the status, and the two names
		moved[fields[2]] = fields[1]
	}
	return moved, err
}

// Differing returns the files in which the working tree's folder dir differs from the
// folder that a commit has at was, from those folders. Git's ignored files do not count.
func (r *Repo) Differing(ctx context.Context, commit, was, dir string) ([]string, error) {
	scratch, err := os.MkdirTemp("", "evolve-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	prefix := strings.TrimPrefix(dir+"/", "./")
	aside := indexIn(scratch) // it holds the old folder, in the new one's place
	tree := commit + ":" + strings.TrimPrefix(was+"/", "./")
	if _, err := r.run(ctx, aside, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", "--prefix="+prefix, tree); err != nil {
		return nil, err
	}
	out, err := r.run(ctx, aside, "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", literal+dir)
	names := splitNames(out)
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, prefix)
	}
	return names, err
}
