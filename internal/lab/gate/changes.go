package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/run/try"
)

// A Kind is how a skill differs from the base.
type Kind string

// The kinds.
const (
	Edited  Kind = "edited"
	Added   Kind = "added"
	Deleted Kind = "deleted"
	Renamed Kind = "renamed" // its folder has moved, with or without an edit
)

// A Change is a skill that differs from the base. Its paths are from the repository's root.
type Change struct {
	Path string `json:"path"`
	Kind Kind   `json:"change"`
	Was  string `json:"renamed_from,omitzero"`
	// Suite lists the files of its suite that differ, from the skill's folder.
	Suite []string `json:"suite_changed"`
}

// findBase finds where the branch left ref, or the default branch.
func (g *Gate) findBase(ctx context.Context, ref string) (err error) {
	if g.BaseName = cmp.Or(ref, g.repo.DefaultBranch(ctx)); g.BaseName == "" {
		g.BaseName = g.repo.OriginsDefault(ctx)
	}
	if g.BaseName == "" || ref == try.None {
		return fault.Refuse("no-baseline", "--changed needs a commit to compare with").WithHint("name the branch that this one is to be merged into: --against REF")
	}
	var exact bool
	g.BaseCommit, exact, err = g.repo.FetchBase(ctx, g.BaseName)
	if err == nil && !exact {
		g.Warnings = append(g.Warnings, "this clone does not show where the branch left "+g.BaseName+", so what has changed there since counts as a change too")
	}
	return err
}

// changesSince returns the skills that differ between a commit and the working tree, in order.
func changesSince(ctx context.Context, repo *git.Repo, base string) (changes []Change, err error) {
	before, err := try.SkillsAt(ctx, repo, base)
	if err != nil {
		return nil, err
	}
	dirs, err := try.SkillsIn(ctx, repo)
	if err != nil {
		return nil, err
	}
	files, err := repo.Changed(ctx, base)
	if err != nil {
		return nil, err
	}
	now, touched := fromRoot(repo, dirs), fromRoot(repo, files)
	gone, added := without(before, now), without(now, before)
	gone = slices.DeleteFunc(gone, func(dir string) bool { return len(git.Under(dir, touched)) == 0 }) // outside a sparse checkout
	was, err := try.Renames(ctx, repo, base, gone, added)
	if err != nil {
		return nil, err
	}
	for _, dir := range now {
		c := Change{Path: dir, Kind: Edited, Was: was[dir]}
		own := git.Under(dir, touched)
		switch {
		case len(own) == 0:
			continue
		case c.Was != "":
			c.Kind, gone = Renamed, without(gone, []string{c.Was})
			own, err = repo.Differing(ctx, base, c.Was, dir)
		case slices.Contains(added, dir):
			c.Kind, own = Added, nil // all of it is new, so nothing stands out
		}
		if err != nil {
			return nil, err
		}
		c.Suite = slices.DeleteFunc(own, func(name string) bool { return !inSuite(name) })
		changes = append(changes, c)
	}
	for _, dir := range gone {
		changes = append(changes, Change{Path: dir, Kind: Deleted})
	}
	return changes, nil
}

func inSuite(name string) bool {
	return strings.HasPrefix(name, suites.EvalsFolder+"/") || strings.HasPrefix(name, suites.ScenariosFolder+"/")
}
