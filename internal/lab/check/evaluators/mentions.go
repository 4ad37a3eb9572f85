package evaluators

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
)

var bundled = []string{"scripts/", "references/", "assets/"}

// notOurs matches a line whose path is an example, an output or the user's own.
var notOurs = pattern(`(?i)\be\.g\.|\b(examples?|such as|like|creat(e|es|ed)|writ(e|es|ten)|sav(e|es|ed)|outputs?|generated|add|put|would|could|your|project's|repo's|if (it )?(exists|present))\b`)

// namedPaths checks the bundled files that SKILL.md names in inline code, or runs.
func (l *linkChecker) namedPaths() {
	var missing []string // most skills have none, and then nothing needs parsing
	for _, dir := range bundled {
		for at := range markdown.Occurrences(l.d.Text, dir, 0) {
			_, after := around(l.d.Text, at)
			word := after[:strings.IndexAny(after+" ", " \t`]")]
			if name := bundledPath(word); name != "" && !l.Exists(name) {
				missing = append(missing, dir)
				break
			}
		}
	}
	seen := map[string]bool{}
	if len(missing) > 0 {
		l.scriptsRun(seen)
	}
	for _, span := range l.d.Markdown().Spans(missing...) {
		for word := range strings.FieldsSeq(span.Text) {
			name := bundledPath(word)
			if name == "" || seen[name] || l.Exists(name) || l.inProject(name) {
				continue
			}
			seen[name] = true
			before, after := around(l.d.Text, span.Offset)
			isLinkText := strings.HasSuffix(before, "[")
			isAnothers := strings.HasSuffix(strings.TrimSpace(l.d.Text[:span.Offset]), "'s") && !strings.Contains(before, "his skill's")
			if !isLinkText && !isAnothers && !notOurs().MatchString(before) && !strings.Contains(after, "/SKILL.md") {
				l.add(rules.MissingPath.At(l.d.path, l.d.LineAt(span.Offset), "%q is not in the skill", rules.Clip(name, 160)))
			}
		}
	}
}

var runner = pattern(`^\s*(\$ )?(python3?|node|bash|sh|uv run|bun|ruby|pwsh) +(\S+)`)

// scriptsRun checks the scripts that SKILL.md's shell blocks run. Only a skill
// with scripts of its own is taken to mean those, rather than a project's.
func (l *linkChecker) scriptsRun(seen map[string]bool) {
	if !l.Exists("scripts") {
		return
	}
	for _, fence := range l.d.Markdown().Fences {
		if !slices.Contains([]string{"", "sh", "bash", "shell", "zsh", "console"}, fence.Info) {
			continue
		}
		at := fence.Start
		for line := range strings.Lines(l.d.Text[fence.Start:fence.End]) {
			if m := runner().FindStringSubmatch(line); m != nil {
				if name := bundledPath(m[3]); name != "" && !seen[name] && !l.Exists(name) && !l.inProject(name) {
					seen[name] = true
					l.add(rules.MissingPath.At(l.d.path, l.d.LineAt(at), "%q is run here, but is not in the skill", rules.Clip(name, 160)))
				}
			}
			at += len(line)
		}
	}
}

// bundledPath returns the file that a word names, if it is in a bundled folder.
func bundledPath(word string) string {
	word = strings.Trim(word, `"',;()`)
	for _, root := range []string{"./", "${CLAUDE_SKILL_DIR}/", "{baseDir}/"} {
		word = strings.TrimPrefix(word, root)
	}
	if i := strings.IndexAny(word, "#:"); i >= 0 {
		word = word[:i]
	}
	if !hasAnyPrefix(word, bundled...) || len(path.Ext(word)) < 2 || markdown.IsTemplated(word) {
		return ""
	}
	return path.Clean(word)
}

// orphans reports bundled files that no other file names. A script counts as
// named by its stem in other code, which is how it is imported; a word of
// prose that happens to equal a stem is no mention.
func (e *Evidence) orphans(s *Subject, files []*skilldir.File) {
	// Each file is looked for in every other, and a data set is not mentioned file by file.
	const maxFiles, maxSearched = 500, 200 << 20
	size := 0
	for _, f := range files {
		size += len(f.Content().Text)
	}
	if len(files) > maxFiles || len(files)*size > maxSearched {
		return
	}
	definition := s.definition().Text
	folderNamed := map[string]bool{}
	for _, f := range files {
		base, dir := path.Base(f.Path), path.Dir(f.Path)+"/"
		if !hasAnyPrefix(f.Path, "references/", "scripts/", "assets/", "templates/") || isForPeople(base) ||
			strings.Contains(f.Path, "test") || strings.HasPrefix(base, "__") || mentions(definition, f.Path) {
			continue
		}
		if _, known := folderNamed[dir]; !known {
			folderNamed[dir] = slices.ContainsFunc(files, func(other *skilldir.File) bool { return namesFolder(other.Content().Text, dir) })
		}
		stem := strings.TrimSuffix(base, path.Ext(base))
		named := folderNamed[dir] || slices.ContainsFunc(files, func(other *skilldir.File) bool {
			text := other.Content().Text
			return other != f && (mentions(text, f.Path) || tierOf(f) == Tools && !other.IsMarkdown() && strings.Contains(text, stem))
		})
		if !named {
			e.add(rules.Orphan.At(f.Path, 1, "nothing in the skill mentions this file"))
		}
	}
}

// namesFolder reports whether text names dir itself, or all that is in it.
func namesFolder(text, dir string) bool {
	for at := range markdown.Occurrences(text, dir, 0) {
		if rest := text[at+len(dir):]; rest == "" || strings.ContainsAny(rest[:1], " \r\n`)*<{\"'") {
			return true
		}
	}
	return false
}
