package loader

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/skilldir"
)

// A Place is where a skill's folder lies, as far as that decides who finds it.
type Place struct {
	Root   string   // the skills folder that holds it, or else its parent
	Below  []string // the folders from Root down to the skill's own
	Outer  string   // the name of the skill that it lies inside, if any
	Linked bool     // the folder is a symbolic link
}

// Locate works out the place of the skill in dir. Both paths are absolute.
//
// A folder called "skills" counts as a root if it lies within named, the part
// of the path that the user gave, or if what is around it shows it to be one.
// Otherwise ~/skills/some-repository/x would pass for a skill in a group.
func Locate(dir, named string) Place {
	p := Place{Root: filepath.Dir(dir), Below: []string{filepath.Base(dir)}}
	if info, err := os.Lstat(dir); err == nil {
		p.Linked = info.Mode()&os.ModeSymlink != 0
	}
	if filepath.Base(p.Root) == "skills" {
		return p
	}
	below := p.Below
	for up := p.Root; up != filepath.Dir(up) && !isProject(filepath.Join(up, below[0])); up = filepath.Dir(up) {
		_, within := skilldir.Within(named, up)
		if filepath.Base(up) == "skills" && !isProject(up) && (within || isAnchored(up)) {
			p.Root, p.Below = up, below
			break
		}
		if p.Outer == "" && (within || len(below) <= 2) && skilldir.Holds(up, skilldir.SkillFile) {
			p.Outer = filepath.Base(up)
		}
		below = append([]string{filepath.Base(up)}, below...)
	}
	return p
}

func isProject(dir string) bool {
	return skilldir.Holds(dir, ".git") || skilldir.Holds(dir, ".claude-plugin") || skilldir.Holds(dir, ".codex-plugin")
}

func isAnchored(root string) bool {
	parent := filepath.Dir(root)
	return slices.Contains([]string{".claude", ".codex", ".agents", ".gemini"}, filepath.Base(parent)) || isProject(parent)
}

// ForClaude reports whether the root is a folder that only Claude Code reads.
func (p Place) ForClaude() bool { return filepath.Base(filepath.Dir(p.Root)) == ".claude" }

// DotFolder returns the first folder below the root whose name starts with a dot.
func (p Place) DotFolder() string {
	if i := slices.IndexFunc(p.Below, func(name string) bool { return strings.HasPrefix(name, ".") }); i >= 0 {
		return p.Below[i]
	}
	return ""
}
