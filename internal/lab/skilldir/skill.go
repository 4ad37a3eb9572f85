package skilldir

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
)

// SkillFile is the name of a skill's definition.
const SkillFile = skill.File

// A Skill is a package whose SKILL.md could be read.
type Skill struct {
	*Package
	Title string // the frontmatter's name, else the folder's
	Text  string // all of SKILL.md
}

// OpenSkill loads the skill in dir; the path of its SKILL.md will do too.
// Flaws in the frontmatter are tolerated: finding them is the audit's job.
func OpenSkill(dir string) (*Skill, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fault.New(fault.System, "input-not-found", "%w", unreadable(err).Err).At(dir, 0)
	}
	if !info.IsDir() && strings.EqualFold(filepath.Base(dir), SkillFile) {
		dir = filepath.Dir(dir)
	} else if !info.IsDir() {
		return nil, notASkill(dir, "is not a folder")
	}
	p, err := Open(dir)
	if err != nil {
		return nil, err
	}
	f := p.Definition(SkillFile)
	if f == nil {
		return nil, notASkill(dir, "holds no "+SkillFile)
	}
	c := f.Content()
	switch {
	case c.Err != nil:
		return nil, notASkill(p.Path(f.Path), "cannot be read: "+c.Err.Error())
	case c.Binary || c.Partial:
		return nil, notASkill(p.Path(f.Path), "is not text, or is too large to be a skill")
	}
	name := strings.TrimSpace(c.Frontmatter().Fields.Get("name").Text())
	return &Skill{Package: p, Title: cmp.Or(name, p.Name), Text: c.Text}, nil
}

func notASkill(name, why string) error {
	return fault.Refuse("not-a-skill", "%s", why).At(name, 0).WithHint("point at the folder that holds %s", SkillFile)
}

// IsKebab reports whether name is lower-case letters and digits, of any
// script, joined by single hyphens.
func IsKebab(name string) bool {
	foreign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) || unicode.ToLower(r) != r }
	return !slices.ContainsFunc(strings.Split(name, "-"), func(part string) bool { return part == "" || strings.ContainsFunc(part, foreign) })
}
