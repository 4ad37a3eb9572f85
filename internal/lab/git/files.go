package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// Named returns the files of this name that git does not ignore, from the root.
func (r *Repo) Named(ctx context.Context, base string) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/"+base)
	return splitNames(out), err
}

// NamedAt returns the files of this name that a commit has, from the root.
func (r *Repo) NamedAt(ctx context.Context, commit, base string) ([]string, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--name-only", commit)
	return slices.DeleteFunc(splitNames(out), func(name string) bool { return path.Base(name) != base }), err
}

// Changed returns the absolute paths of the files that differ between a commit
// and the working tree: edited, deleted, or new and not ignored. A file that
// moved is there under both its names.
func (r *Repo) Changed(ctx context.Context, commit string) ([]string, error) {
	index, err := r.copyOfIndex(ctx) // git diff refreshes the index, whatever it is told
	if err != nil {
		return nil, err
	}
	defer index.remove()
	tracked, err := index.run(ctx, nil, "diff", "--name-only", "--no-renames", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := r.Run(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	paths := splitNames(tracked + untracked)
	for i, name := range paths {
		paths[i] = r.Path(name)
	}
	return paths, nil
}

// Tracked returns the id that each tracked file would have if it were committed as it is
// in the working tree, by its name from the root.
func (r *Repo) Tracked(ctx context.Context) (map[string]string, error) {
	index, err := r.copyOfIndex(ctx)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	modified, err := index.run(ctx, nil, "ls-files", "-z", "--modified")
	if err != nil {
		return nil, err
	}
	if _, err := index.run(ctx, splitNames(modified), "update-index", "--remove", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	listing, err := index.run(ctx, nil, "ls-files", "-z", "--stage")
	ids := map[string]string{}
	for name, about := range described(listing) {
		ids[name] = about[1] // between the mode and the stage
	}
	return ids, err
}

// Moved tells which of the files that are new since a commit are among those that
// are gone, moved and at most half changed. It maps each new name to the old one.
func (r *Repo) Moved(ctx context.Context, commit string, gone, added []string) (map[string]string, error) {
	moved := map[string]string{}
	if len(gone) == 0 || len(added) == 0 {
		return moved, nil
	}
	index, err := r.emptyIndex() // it gets the new files alone, so git takes the others as gone
	if err != nil {
		return nil, err
	}
	defer index.remove()
	if _, err := index.run(ctx, added, "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return nil, err
	}
	args := []string{"diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--"}
	for _, name := range slices.Concat(gone, added) {
		args = append(args, literal+name)
	}
	out, err := index.run(ctx, nil, args...)
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] { // the status, and the two names
		moved[fields[2]] = fields[1]
	}
	return moved, err
}

// Differing returns the files in which the working tree's folder dir differs from the
// folder that a commit has at was, from those folders. Git's ignored files do not count.
func (r *Repo) Differing(ctx context.Context, commit, was, dir string) ([]string, error) {
	index, err := r.emptyIndex() // it gets the old folder, in the new one's place
	if err != nil {
		return nil, err
	}
	defer index.remove()
	if _, err := index.run(ctx, nil, "read-tree", "--prefix="+Prefix(dir), commit+":"+Prefix(was)); err != nil {
		return nil, err
	}
	out, err := index.run(ctx, nil, "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", literal+dir)
	return Under(dir, splitNames(out)), err
}
