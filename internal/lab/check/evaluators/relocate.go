package evaluators

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
)

// relocate returns the one file that a broken target can have meant: the only
// one of its name, else the only one in references, else in assets.
func (l *linkChecker) relocate(target string) string {
	if l.byName == nil {
		l.byName = map[string][]string{}
		for _, f := range l.Files {
			if f.Link == skilldir.NotLink {
				key := strings.ToLower(path.Base(f.Path))
				l.byName[key] = append(l.byName[key], f.Path)
			}
		}
	}
	target = fold(target)
	base := path.Base(target)
	candidates := l.byName[base]
	if i := slices.IndexFunc(candidates, func(name string) bool { return isMisspelling(target, name) }); i >= 0 {
		return candidates[i]
	}
	if base == "skill.md" || base == "readme.md" || base == "index.md" {
		return "" // every folder has one; ours is not the one meant
	}
	for _, dir := range []string{"", "references/", "assets/"} {
		within := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !strings.HasPrefix(name, dir) })
		if len(within) == 1 {
			return within[0]
		}
	}
	return ""
}

// fixLink names the file that a broken link may have meant, and repairs the link
// where that is no guess.
func (l *linkChecker) fixLink(f rules.Finding, from *skilldir.File, link markdown.Link) rules.Finding {
	target := link.Target().Path
	name := l.relocate(target)
	if name == "" || name == from.Path || skilldir.Leaves(path.Join(path.Dir(from.Path), target)) {
		return f // a link to another skill is not mended by one of our own files
	}
	rel, err := filepath.Rel(filepath.FromSlash(path.Dir(from.Path)), filepath.FromSlash(name))
	if err != nil {
		return f
	}
	fixed := strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F").Replace(filepath.ToSlash(rel))
	f.Remedy = "Link to " + fixed + " instead."
	before, _ := around(from.Content().Text, link.Offset)
	if !isMisspelling(target, name) && (!l.isMove(target, name) || notOurs().MatchString(before)) {
		f.Remedy = "If " + fixed + " is the file meant, link to that."
		return f
	}
	length := strings.IndexAny(link.Destination+"#", "#?")
	return f.Repaired(link.Offset, link.Offset+length, fixed)
}

// fold returns a path as a system that ignores letter case and takes backslashes sees it.
func fold(name string) string { return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/"))) }

func isMisspelling(target, name string) bool { return fold(target) == strings.ToLower(name) }

var commonFolder = lazy.Regexp(`^(\.\./)*((references?|refs|resources|docs?|assets|img|images|scripts)/)?`)

// isMove reports whether the skill's only file of that name differs from the
// target just in the common folder that holds it. So guide.md may have moved to
// references/guide.md, but aws/setup.md is not gcp/setup.md.
func (l *linkChecker) isMove(target, name string) bool {
	within := func(name string) string { return commonFolder().ReplaceAllString(fold(name), "") }
	return len(l.byName[path.Base(fold(name))]) == 1 && within(target) == within(name)
}
