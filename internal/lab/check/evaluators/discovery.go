package evaluators

import (
	"fmt"
	"slices"
	"strings"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// discovery checks that harnesses would come upon the definition at all.
func (e *Evidence) discovery(s *Subject, f *skilldir.File) {
	hide := func(from loader.Loads, id rules.ID, format string, args ...any) {
		e.Loads.Worsen(from)
		e.add(id.At(f.Path, 1, format, args...))
	}
	claude, codex := loader.Loads{Claude: loader.Unseen}, loader.Loads{Codex: loader.Unseen}
	if f.Path != skilldir.SkillFile {
		hide(loader.Loads{Claude: loader.Unseen, Codex: loader.Unseen}, rules.WrongCase, "the file is called %s, and harnesses look for SKILL.md", f.Path)
	}
	if f.Link != skilldir.NotLink {
		hide(codex, rules.LinkedDefinition, "SKILL.md is a symbolic link, which Codex does not follow")
	}
	if dot := s.Place.DotFolder(); dot != "" {
		hide(codex, rules.HiddenFromCodex, "Codex does not look in the folder %q", dot)
	}
	if len(s.Plugins) > 0 && s.Plugins[0].Report().HidesFromCodex(s.Plugins[0].Skill) {
		hide(codex, rules.HiddenFromCodex, "Codex looks only where the plugin's manifest says `skills` are, and that is not here")
	}
	if s.Place.Linked {
		e.add(rules.LinkedFolder.At(f.Path, 1, "the folder is a symbolic link"))
	}
	if why := s.hiddenFromClaude(); why != "" {
		id := rules.HiddenFromClaude
		if s.Place.ForClaude() && s.Place.Outer == "" && len(s.Place.Below) > 1 {
			id = rules.TooDeepForClaude
		}
		hide(claude, id, "Claude Code does not see the skill: %s", why)
	}
}

func (s *Subject) hiddenFromClaude() string {
	below := s.Place.Below
	var why string
	switch {
	case s.Place.Outer != "":
		why = fmt.Sprintf("it lies inside the skill %q", s.Place.Outer)
	case len(below) > 1:
		why = fmt.Sprintf("it lies in the group folder %q", strings.Join(below[:len(below)-1], "/"))
	case s.Name == "synced":
		return "the folder name `synced` is reserved"
	}
	if why != "" && slices.ContainsFunc(s.Plugins, func(p Plugin) bool { return p.Report().Declares(p.Skill) }) {
		return ""
	}
	return why
}
