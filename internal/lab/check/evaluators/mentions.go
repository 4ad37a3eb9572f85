package evaluators

import (
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
)

var bundled = []string{"scripts/", "references/", "assets/"}

// notOurs matches a line whose path is an example, an output or the user's own.
var notOurs = lazy.Regexp(`(?i)\be\.g\.|\b(examples?|such as|like|creat(e|es|ed)|writ(e|es|ten)|sav(e|es|ed)|outputs?|generated|` +
	`add|put|would|could|your|project's|repo's|if (it )?(exists|present))\b`)

var (
	deniedBefore = lazy.Regexp(`(?i)(\b(do not|don't|never|no need to) (create|add|use|write|look for|link( to)?|reference|read|run|load|expect|keep)( [\w-]+){0,3}|` +
		`\b(there is no|has no|ships no|no longer \w+|instead of|rather than|not|no|without( an?)?))[ *_]+(\[[^\]]*\]\()?$`)
	deniedAfter = lazy.Regexp(`(?i)^\S+ (\w+ )?((does not|doesn't|no longer) exists?|(was|has been|is) (removed|deleted|gone)|is not (bundled|included|shipped))\b`)
	// anothers ends just before a path that belongs to a skill named earlier.
	anothers = lazy.Regexp(`('s|\bits|\btheir)\s*$`)
)

// isDenied reports whether the path at an offset is named only to say that it
// is not there, or must not be used.
func isDenied(text string, at int) bool {
	before, after := around(text, at)
	return deniedBefore().MatchString(before[max(len(before)-120, 0):]) || deniedAfter().MatchString(after)
}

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
		if l.isFull(rules.MissingPath) {
			return
		}
		for word := range strings.FieldsSeq(span.Text) {
			name := bundledPath(word)
			if name == "" || seen[name] || l.Exists(name) || l.inProject(name) {
				continue
			}
			seen[name] = true
			before, after := around(l.d.Text, span.Offset)
			isLinkText := strings.HasSuffix(before, "[")
			isAnothers := anothers().MatchString(l.d.Text[max(span.Offset-40, 0):span.Offset]) && !strings.Contains(before, "his skill's") ||
				strings.Contains(after, "/SKILL.md")
			isDestination := notOurs().MatchString(before) || l.isUnderOrderToCreate(span.Offset)
			if !isLinkText && !isAnothers && !isDestination && !isDenied(l.d.Text, span.Offset) {
				l.add(rules.MissingPath.At(l.d.path, l.d.LineAt(span.Offset), "%q is not in the skill", rules.Clip(name, 160)))
			}
		}
	}
}

var ordersCreation = lazy.Regexp(`(?i)\b(create|move|generate|write)\b.*:\s*$`)

// isUnderOrderToCreate reports whether an offset is in a list of files that the agent is to make.
func (l *linkChecker) isUnderOrderToCreate(at int) bool {
	const reach = 20 // lines
	n := l.d.LineAt(at)
	for i := n; i > 0 && i > n-reach; i-- {
		line, _ := l.d.Line(i)
		if line != "" && !isItem(line) {
			return i < n && ordersCreation().MatchString(line[max(len(line)-400, 0):])
		}
	}
	return false
}

var runner = lazy.Regexp(`^\s*(\$ )?(python3?|node|bash|sh|uv run|bun|ruby|pwsh) +(\S+)`)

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

// namesFolder reports whether text names dir itself, or all that is in it. The
// slash that ends dir may be left out if there is another.
func namesFolder(text, dir string) bool {
	if strings.Count(dir, "/") > 1 {
		dir = strings.TrimSuffix(dir, "/")
	}
	for at := range markdown.Occurrences(text, dir, 0) {
		rest := strings.TrimPrefix(text[at+len(dir):], "/")
		if rest == "" || strings.ContainsAny(rest[:1], " \r\n`)*<{\"',") || hasAnyPrefix(rest, ". ", ".\n", ".\r") {
			return true
		}
	}
	return false
}
