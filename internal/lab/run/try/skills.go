package try

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/lab/git"
)

// SkillsIn returns the folders of a working tree's skills.
func SkillsIn(ctx context.Context, repo *git.Repo) (dirs []string, err error) {
	definitions, err := repo.Named(ctx, skill.File)
	definitions = slices.DeleteFunc(definitions, func(name string) bool { return isGone(repo, name) })
	for _, name := range ownSkills(definitions) {
		dirs = append(dirs, repo.Path(name))
	}
	return dirs, err
}

// SkillsAt returns the folders of a commit's skills, from the root.
func SkillsAt(ctx context.Context, repo *git.Repo, commit string) ([]string, error) {
	definitions, err := repo.NamedAt(ctx, commit, skill.File)
	return ownSkills(definitions), err
}

func isGone(repo *git.Repo, name string) bool {
	_, err := os.Stat(repo.Path(name))
	return err != nil
}

// ownSkills returns the folders of some sorted definitions. It leaves out those in another skill, as its
// examples and test inputs are, and the copies in the NAME-workspace that skill-creator keeps beside a skill.
func ownSkills(definitions []string) (dirs []string) {
	isSkill := func(dir string) bool {
		_, found := slices.BinarySearch(definitions, path.Join(dir, skill.File))
		return found
	}
	for _, name := range definitions {
		own := path.Base(path.Dir(name)) != "skill-snapshot"
		for up := path.Dir(name); up != "." && own; {
			up = path.Dir(up)
			own = !isSkill(up) && !isSkill(strings.TrimSuffix(up, "-workspace"))
		}
		if own {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	return dirs
}

// Renames maps added skills to the ones that they were: by their folder's name, or
// else by the likeness of their SKILL.md.
func Renames(ctx context.Context, repo *git.Repo, base string, gone, added []string) (map[string]string, error) {
	was := map[string]string{}
	var oldFiles, newFiles []string
	gone = slices.Clone(gone)
	for _, dir := range added {
		if i := slices.IndexFunc(gone, func(old string) bool { return path.Base(old) == path.Base(dir) }); i >= 0 {
			was[dir] = gone[i]
			gone = slices.Delete(gone, i, i+1)
		} else {
			newFiles = append(newFiles, path.Join(dir, skill.File))
		}
	}
	for _, dir := range gone {
		oldFiles = append(oldFiles, path.Join(dir, skill.File))
	}
	moved, err := repo.Moved(ctx, base, oldFiles, newFiles)
	for name, old := range moved {
		was[path.Dir(name)] = path.Dir(old)
	}
	return was, err
}

// nameAt returns where a commit has the skill: in its own folder, or the one that it has moved from.
func (s *source) nameAt(ctx context.Context, commit string) (string, error) {
	before, err := SkillsAt(ctx, s.repo, commit)
	if err != nil || slices.Contains(before, s.name) {
		return s.name, err
	}
	gone := slices.DeleteFunc(before, func(dir string) bool { return !isGone(s.repo, path.Join(dir, skill.File)) })
	was, err := Renames(ctx, s.repo, commit, gone, []string{s.name})
	return cmp.Or(was[s.name], s.name), err
}
