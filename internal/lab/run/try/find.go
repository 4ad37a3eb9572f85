package try

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/git"
	"evolve/internal/text/plain"
)

// findSkill returns the skill that is meant when none is named: the one that we
// are in, else the repository's only one, else the only one that was edited.
func findSkill(ctx context.Context) (string, error) {
	if dir, inside := skill.Around("."); inside {
		return FromHere(dir), nil
	}
	const hint = "name the folder that holds %s: evolve-lab try DIR"
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return "", fault.Refuse("not-a-skill", "this folder is neither a skill nor in a git repository").WithHint(hint, skill.File)
	}
	all, err := SkillsIn(ctx, repo)
	if err != nil {
		return "", err
	}
	if len(all) == 0 {
		return "", fault.Refuse("not-a-skill", "this repository holds no skill").WithHint(hint, skill.File)
	}
	choices := all
	if edited := editedAmong(ctx, repo, all); len(edited) > 0 {
		choices = edited
	}
	if len(choices) == 1 {
		return FromHere(choices[0]), nil
	}
	const most = 8
	var names []string
	for _, dir := range choices[:min(len(choices), most)] {
		names = append(names, plain.Quote(FromHere(dir)))
	}
	return "", fault.Refuse("ambiguous-skill", "any of %d skills could be meant, such as %s", len(choices), strings.Join(names, ", ")).
		WithHint("name one: evolve-lab try %s", names[0])
}

// editedAmong returns the skills with uncommitted changes, else those that the branch changed.
func editedAmong(ctx context.Context, repo *git.Repo, dirs []string) (edited []string) {
	base, _, _ := repo.Base(ctx, repo.DefaultBranch(ctx)) // without one, or a HEAD, nothing counts as edited
	for _, commit := range []string{"HEAD", base} {
		changed, _ := repo.Changed(ctx, commit)
		for _, dir := range dirs {
			if anyIn(dir, changed) {
				edited = append(edited, dir)
			}
		}
		if len(edited) > 0 {
			break
		}
	}
	return edited
}

func anyIn(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) })
}

// FromHere returns the short way to name an absolute path.
func FromHere(path string) string {
	if relative, err := filepath.Rel(skill.Resolve("."), path); err == nil {
		return relative
	}
	return path
}
