package check

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/skilldir"
)

// notePlugin remembers whether the folder dir, whose absolute path is abs, has
// manifests, so that they are checked once.
func (d *discovery) notePlugin(dir, abs string, has bool) {
	d.plugins[abs] = nil
	if has {
		d.plugins[abs] = sync.OnceValue(func() *manifest.Report {
			return d.manifests.Check(abs, func(name string) bool { return d.mayHold(dir, name) })
		})
	}
}

// pluginsAround returns the folders with manifests at or a little above abs.
func (d *discovery) pluginsAround(abs string) (plugins []evaluators.Plugin) {
	const reach = 5
	for dir, i := abs, 0; i < reach && dir != filepath.Dir(dir); dir, i = filepath.Dir(dir), i+1 {
		if _, known := d.plugins[dir]; !known {
			d.notePlugin(dir, dir, manifest.In(dir))
		}
		if report := d.plugins[dir]; report != nil {
			rel, _ := skilldir.Within(dir, abs)
			_, inScope := skilldir.Within(d.root, dir)
			plugins = append(plugins, evaluators.Plugin{Skill: rel, InScope: inScope, Report: report})
		}
	}
	return plugins
}

// dropPluginsWithSkills leaves a plugin's findings to the skills that it ships.
func (d *discovery) dropPluginsWithSkills() {
	ships := map[string]bool{}
	for _, t := range d.Targets {
		if t.Kind == Skill && len(t.plugins) > 0 && t.plugins[0].Ships() && t.plugins[0].InScope {
			ships[strings.TrimSuffix(t.abs, string(filepath.Separator)+filepath.FromSlash(t.plugins[0].Skill))] = true
		}
	}
	d.Targets = slices.DeleteFunc(d.Targets, func(t *Target) bool { return t.Kind == Plugin && ships[t.abs] })
}

// noteInnerSkills tells each skill of those inside it, which answer for their own files.
func (d *discovery) noteInnerSkills() {
	skills := map[string]*Target{}
	for _, t := range d.Targets {
		if t.Kind == Skill {
			skills[t.abs], t.inner = t, map[string]bool{}
		}
	}
	for dir := range skills {
		for up := filepath.Dir(dir); up != filepath.Dir(up); up = filepath.Dir(up) {
			if outer := skills[up]; outer != nil {
				rel, _ := skilldir.Within(up, dir)
				outer.inner[rel] = true
			}
		}
	}
}

// groupIntoSets lets each skill know the others that share its root.
func (d *discovery) groupIntoSets() {
	members := map[string][]*Target{}
	for _, t := range d.Targets {
		if t.Kind == Skill {
			members[t.place.Root] = append(members[t.place.Root], t)
		}
	}
	for _, skills := range members {
		set := sync.OnceValue(func() evaluators.Set { return describeSet(skills) })
		for _, t := range skills {
			t.set, t.open = set, t.opener(d.options, &d.lister)
		}
	}
}

// markVersions finds the paths that hold one skill by the same name, as the
// baseline and the candidate do when both are recorded. Inside a skills folder
// they are rivals instead: a harness loads both.
func (d *discovery) markVersions(paths []string) {
	byName := map[string][]*Target{}
	for _, t := range d.Targets {
		isGiven := slices.ContainsFunc(paths, func(name string) bool { return filepath.Clean(name) == t.Dir })
		if !isGiven || filepath.Base(t.place.Root) == "skills" {
			continue
		}
		if c := skilldir.ReadIn(t.abs, skilldir.SkillFile); c != nil {
			name := c.Frontmatter().Fields.Get("name").Text()
			byName[name] = append(byName[name], t)
		}
	}
	for _, versions := range byName {
		for _, t := range versions {
			t.isVersion = len(versions) > 1
		}
	}
}

func describeSet(skills []*Target) evaluators.Set {
	set := evaluators.Set{Dirs: map[string][]string{}, Folders: map[string]int{}, Families: map[string]int{}}
	for _, t := range skills {
		set.Folders[filepath.Base(t.abs)]++
		if s := t.open(); s.Package != nil && s.File(skilldir.SkillFile) != nil {
			fields := s.File(skilldir.SkillFile).Content().Frontmatter().Fields
			name := fields.Get("name").Text()
			if name != "" {
				family, _, _ := strings.Cut(name, "-")
				set.Dirs[name] = append(set.Dirs[name], t.Dir)
				set.Families[family]++
			}
		}
	}
	return set
}

// SkillDirs returns the folders that are checked as skills, sound or not.
func (s *Scope) SkillDirs() (dirs []string) {
	for _, t := range s.Targets {
		if t.Kind == Skill {
			dirs = append(dirs, t.Dir)
		}
	}
	return dirs
}
