package check

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/git"
	"evolve/internal/lab/skilldir"
)

// KeepChanged drops the targets whose findings cannot have changed since the
// working tree left ref. It reports whether git could tell where that was; if
// not, what differs from ref itself is kept.
func (s *Scope) KeepChanged(ctx context.Context, ref string) (exact bool, err error) {
	exact = true
	var repos []*changes
	var kept []*Target
	for _, t := range s.Targets {
		dir := t.location()
		i := slices.IndexFunc(repos, func(c *changes) bool { return isUnder(c.root, dir) })
		if i < 0 {
			c, err := readChanges(ctx, t.Dir, ref)
			if err != nil {
				return false, err
			}
			i, repos, exact = len(repos), append(repos, c), exact && c.exact
		}
		if repos[i].bearOn(t, dir) {
			kept = append(kept, t)
		}
	}
	s.Targets = kept
	return exact, nil
}

// location returns the target's path as git knows it: with every link resolved but its own.
func (t *Target) location() string {
	if !t.borrowed && !t.broken {
		if dir, err := skilldir.RealPath(t.abs); err == nil {
			return dir
		}
	}
	parent, _ := skilldir.RealPath(filepath.Dir(t.abs)) // the search has been through it
	return filepath.Join(parent, filepath.Base(t.abs))
}

// changes are what has changed in one repository.
type changes struct {
	root    string
	exact   bool
	touched map[string]bool // the changed files, and every folder above them
	lost    map[string]bool // the folders from under which a file was deleted
}

func readChanges(ctx context.Context, dir, ref string) (*changes, error) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir) // a link belongs to the repository that holds it
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	base, exact, err := repo.Base(ctx, ref)
	if err != nil {
		return nil, err
	}
	names, err := repo.Changed(ctx, base)
	c := &changes{root: repo.Root, exact: exact, touched: map[string]bool{}, lost: map[string]bool{}}
	for _, name := range names {
		isGone := !skilldir.Holds(name, ".")
		for ; name != filepath.Dir(c.root) && name != filepath.Dir(name); name = filepath.Dir(name) {
			c.touched[name] = true
			c.lost[name] = c.lost[name] || isGone
		}
	}
	return c, err
}

// bearOn reports whether the changes touch a target in dir, its configuration or
// its plugin's manifests, or delete a file beside it to which it may link.
func (c *changes) bearOn(t *Target, dir string) bool {
	real, _ := skilldir.RealPath(dir) // "" for a link to nothing
	if c.touched[dir] || c.touched[real] || c.lost[filepath.Dir(dir)] {
		return true
	}
	for up := dir; isUnder(c.root, up) && up != filepath.Dir(up); up = filepath.Dir(up) {
		if c.touched[filepath.Join(up, ConfigFile)] {
			return true
		}
	}
	if len(t.plugins) == 0 {
		return false
	}
	plugin := t.plugins[0]
	root := strings.TrimSuffix(dir, string(filepath.Separator)+filepath.FromSlash(plugin.Skill))
	isTouched := func(file string) bool { return c.touched[filepath.Join(root, filepath.FromSlash(file))] }
	return c.lost[root] || slices.ContainsFunc(plugin.Report().Files, isTouched)
}

func isUnder(dir, name string) bool {
	_, inside := skilldir.Within(dir, name)
	return inside
}
