package evaluators

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
)

type linkChecker struct {
	*Evidence
	*Subject
	d definition

	byName map[string][]string // paths by lower-case file name; built for the first broken link
	hops   map[string]bool     // files already judged by the single-hop rule
}

func (l *linkChecker) links(from *skilldir.File) {
	c := from.Content()
	for _, link := range c.Markdown().Links() {
		if l.isFull(rules.BrokenLink) {
			return
		}
		target := link.Target()
		at := func(id rules.ID, format string) rules.Finding {
			return id.At(from.Path, c.LineAt(link.Offset), "the link to %q "+format, rules.Clip(link.Destination, 160))
		}
		if target.Kind == markdown.Absolute {
			l.add(at(rules.NotAPath, "starts at the root of some site or disk"))
		}
		if target.Kind != markdown.Relative {
			continue
		}
		name, found := l.resolve(from.Path, target.Path)
		if !found {
			name, found = l.resolve(from.Path, agentStyle().ReplaceAllString(target.Path, ""))
		}
		switch to := l.File(name); {
		case !found && l.isPlaceholder(target.Path) && l.relocate(target.Path) == "":
			l.add(at(rules.NotAPath, "is a placeholder, or an address without its https://"))
		case !found && l.inPlugin(target.Path), !found && isDenied(c.Text, link.Offset):
		case !found && l.inProject(target.Path):
			l.add(at(rules.LinkLeaves, "is a path from the project's root, outside the skill"))
		case !found && isCall(c.Text, link.Offset): // handlers[i](event.data) is code, whatever a renderer makes of it
		case !found && isQuoted(c.Text, link.Offset):
			l.add(at(rules.NotAPath, "leads to no file, but seems to be part of a quoted example"))
		case !found:
			l.add(l.fixLink(at(rules.BrokenLink, "leads to no file"), from, link))
		case skilldir.Leaves(name) && !l.staysInPlugin(name):
			l.add(at(rules.LinkLeaves, "leaves the skill's folder"))
		case to != nil && to.IsMarkdown():
			if lacksAnchor(to.Content(), target.Anchor) {
				l.add(at(rules.BadAnchor, "names no heading of that file"))
			}
			if l.isSecondHop(from, to) {
				l.add(at(rules.SecondHop, "is a second hop: SKILL.md does not mention that file"))
			}
		}
	}
}

// agentStyle matches what agents and editors put around a path: @scripts/pad.py:12.
var agentStyle = lazy.Regexp(`^@|:\d+([:-]\d+)?$`)

// resolve finds a target beside the file that links to it or, as the
// specification advises writing it, from the skill's root.
func (l *linkChecker) resolve(from, target string) (name string, found bool) {
	if target == "" {
		return from, true
	}
	for _, name := range []string{path.Join(path.Dir(from), target), path.Clean(target)} {
		if !l.Exists(name) {
			continue
		}
		if inside, ok := strings.CutPrefix(name, "../"+l.Name+"/"); ok {
			return inside, true // out and back in again
		}
		return name, true
	}
	return "", false
}

// inProject reports whether a path is meant from the root of the plugin or the
// project, two or three folders up, where an agent usually works.
func (l *linkChecker) inProject(name string) bool {
	name = path.Clean(name)
	if first, _, _ := strings.Cut(name, "/"); skilldir.Leaves(name) || l.relocate(name) != "" {
		return false
	} else if strings.HasPrefix(first, ".") && !l.Exists(first) {
		return true // a tool's folder, such as .github
	}
	return filepath.Base(l.Place.Root) == "skills" && (l.Exists("../../"+name) || l.Exists("../../../"+name))
}

// staysInPlugin reports whether a path from the skill is installed with it, as part of its plugin.
func (l *linkChecker) staysInPlugin(name string) bool {
	return len(l.Plugins) > 0 && l.Plugins[0].Ships() && !skilldir.Leaves(path.Join(l.Plugins[0].Skill, name))
}

// inPlugin reports whether a path is meant from the root of the skill's plugin.
func (l *linkChecker) inPlugin(name string) bool {
	if len(l.Plugins) == 0 || l.relocate(name) != "" {
		return false
	}
	name = path.Join(l.Plugins[0].Up(), name)
	return l.staysInPlugin(name) && l.Exists(name)
}

var call = lazy.Regexp(`[A-Za-z\d]\[[\w"'.]+\]\($`)

func isCall(text string, at int) bool {
	before, _ := around(text, at)
	return call().MatchString(before)
}

func isQuoted(text string, at int) bool {
	before, after := around(text, at)
	return strings.Count(before, `"`)%2 == 1 && strings.Contains(after, `"`) && !strings.HasSuffix(before, `="`)
}

var hostName = lazy.Regexp(`^(www\.[^/]+|[^/]+\.(com|org|net|io|dev|ai))(/|$)|^(\./)?(path/to|your[-_])|^[\w.+-]+@[a-z][\w.-]+$|YYYY|NNN|XXX|\.ext$`)

// isPlaceholder reports whether a target that does not exist was never meant
// as a file of the skill: a bare word, a page of some site, "path/to/file".
func (l *linkChecker) isPlaceholder(target string) bool {
	first, _, _ := strings.Cut(target, "/")
	isPage := !strings.Contains(target, ".") && !strings.HasSuffix(target, "/") && !hasAnyPrefix(target, bundled...) && !l.Exists(first)
	return isPage || hostName().MatchString(target)
}

var lineAnchor = lazy.Regexp(`^L\d+`)

func lacksAnchor(c *skilldir.Content, anchor string) bool {
	return anchor != "" && c.Unread() == "" && !c.Markdown().HasAnchor(anchor) && !lineAnchor().MatchString(anchor)
}

// isSecondHop reports, once for each file, that only a reference leads to it.
// A link between two files that SKILL.md names adds no depth.
func (l *linkChecker) isSecondHop(from, to *skilldir.File) bool {
	if from.Path == l.d.path || to.Path == l.d.path || to == from || isForPeople(from.Path) || l.hops[to.Path] {
		return false
	}
	if l.hops == nil {
		l.hops = map[string]bool{}
	}
	l.hops[to.Path] = true
	for dir := path.Dir(to.Path); dir != "."; dir = path.Dir(dir) {
		if namesFolder(l.d.Text, dir+"/") {
			return false
		}
	}
	return !mentions(l.d.Text, to.Path)
}

// isForPeople reports whether a file is one of a repository's usual pages.
func isForPeople(name string) bool {
	return hasAnyPrefix(strings.ToUpper(name), "README", "CHANGELOG", "CONTRIBUTING", "LICENSE", "NOTICE", "SECURITY.")
}

func mentions(text, name string) bool {
	base := path.Base(name)
	escaped := url.PathEscape(base)
	return markdown.Contains(text, base) || escaped != base && markdown.Contains(text, escaped)
}
