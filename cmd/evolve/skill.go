package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/store"
)

// A skillFolder is what evolve takes from a skill: a name and a digest.
type skillFolder struct {
	name   string // empty if neither SKILL.md nor the folder gives a usable one
	digest contracts.Digest
}

// readSkill reads the folder that holds SKILL.md, given it or that file.
func readSkill(env *cli.Env, dir string) (folder skillFolder, err error) {
	const definition = "SKILL.md"
	if filepath.Base(dir) == definition {
		dir = filepath.Dir(dir)
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return folder, fault.New(fault.System, "input-not-found", "there is no such folder").At(dir, 0)
	} else if err != nil {
		return folder, err
	}
	text, err := files.ReadFile(filepath.Join(dir, definition), maxRecordFile)
	if err != nil {
		return folder, fault.Refuse("not-a-skill", "holds no readable %s", definition).At(dir, 0).WithHint("point --skill at the skill's own folder")
	}
	resolved, _ := store.Resolve(dir)
	if root, err := store.Root(env.StateRoot); err == nil && strings.HasPrefix(root+string(filepath.Separator), resolved+string(filepath.Separator)) {
		return folder, fault.Refuse("unsafe-state-root", "the state root is inside the skill, where evolve never writes").WithHint("keep it anywhere else")
	}
	for _, name := range []string{declaredName(string(text)), filepath.Base(resolved)} {
		if slug, ok := service.Slug(name); ok && folder.name == "" {
			folder.name = slug
		}
	}
	folder.digest, err = skill.TreeDigest(dir)
	return folder, err
}

// declaredName finds the frontmatter's name line. It comes before the folder's
// name, since copies are often called old and new, and retries are charged to
// the skill by name.
func declaredName(text string) string {
	fences := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "---" {
			fences++
		}
		if value, ok := strings.CutPrefix(line, "name:"); ok && fences == 1 {
			value, _, _ = strings.Cut(value, " #")
			return value
		}
	}
	return ""
}
