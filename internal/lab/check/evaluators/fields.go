package evaluators

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/node"
)

// Limits of the specification, in Unicode code points.
const (
	maxDescription   = 1024
	maxCompatibility = 500
)

// fields checks the frontmatter against the specification. Like its validator,
// it takes any scalar as a string: `name: 123` is a name.
func (e *Evidence) fields(s *Subject, d definition) {
	e.name(s, d)
	at := func(id rules.ID, key, format string, args ...any) {
		e.add(id.At(d.path, d.lineOf(key), "`"+key+"` "+format, args...))
	}
	length := func(v node.Value) int { return utf8.RuneCountInString(v.Text()) }

	switch v := d.fields.Get("description"); {
	case strings.TrimSpace(v.Text()) == "":
		at(rules.NoDescription, "description", "is %s", blankKind(v))
	case length(v) > maxDescription:
		at(rules.LongDescription, "description", "has %d characters; the limit is %d", length(v), maxDescription)
	}
	switch v := d.fields.Get("compatibility"); {
	case v.IsSet() && !v.IsScalar():
		at(rules.BadCompatibility, "compatibility", "is %s", blankKind(v))
	case length(v) > maxCompatibility:
		at(rules.BadCompatibility, "compatibility", "has %d characters; the limit is %d", length(v), maxCompatibility)
	}
	if v := d.fields.Get("allowed-tools"); v.IsSet() && !v.IsScalar() {
		at(rules.ToolList, "allowed-tools", "is %s", v.Kind())
	}
	if v := d.fields.Get("metadata"); v.Exists() && !v.IsBlank() && !v.IsMap() {
		at(rules.BadMetadata, "metadata", "is %s, not a map, so Codex drops the skill", v.Kind())
	}
	for _, p := range d.fields.Get("metadata").Pairs() {
		id := rules.NestedMetadata
		if p.Key == "short-description" {
			id = rules.BadMetadata
		}
		if p.Value.IsList() || p.Value.IsMap() {
			e.add(id.At(d.path, p.Line, "`metadata.%s` is %s", p.Key, blankKind(p.Value)))
		}
	}
	for _, key := range []string{"name", "description"} {
		if d.fields.Get(key).Exists() && !d.fields.Own(key).Exists() {
			e.add(rules.MergedKey.At(d.path, d.lineOf("<<"), "`%s` is merged in with <<, which Codex does not follow", key))
		}
	}
	e.extraKeys(d)
}

func blankKind(v node.Value) string {
	if v.IsList() || v.IsMap() {
		return v.Kind() + ", not a string"
	} else if v.Exists() {
		return "empty"
	}
	return "missing"
}

func (e *Evidence) name(s *Subject, d definition) {
	v, line := d.fields.Get("name"), d.lineOf("name")
	name, folder := norm.NFKC.String(strings.TrimSpace(v.Text())), norm.NFKC.String(s.Name)
	if name == "" {
		e.add(rules.NoName.At(d.path, line, "`name` is %s", blankKind(v)))
		return
	}
	shown := rules.Clip(name, 80)
	if n := utf8.RuneCountInString(name); n > loader.MaxName {
		e.add(rules.LongName.At(d.path, line, "`name` has %d characters; the limit is %d", n, loader.MaxName))
	}
	if !skilldir.IsKebab(name) {
		e.add(rules.BadName.At(d.path, line, "the name %q is not lower-case letters and digits joined by single hyphens", shown))
	}
	if name == folder || s.IsVersion {
		return
	}
	f := rules.NameMismatch.At(d.path, line, "the name is %q, but the folder is %q", shown, folder)
	isFree := len(s.Set.Dirs[folder]) == 0 && s.Set.Folders[s.Name] <= 1
	if isFree && skilldir.IsKebab(folder) && utf8.RuneCountInString(folder) <= loader.MaxName {
		f = alignName(f, d, folder)
	}
	e.add(f)
}

// alignName replaces only the name, so that quotes and a comment stay.
func alignName(f rules.Finding, d definition, folder string) rules.Finding {
	fm, old := d.Frontmatter(), d.fields.Get("name").Text()
	for _, entry := range frontmatter.Entries(fm.YAML) {
		if i := strings.Index(entry.Raw, old); fm.Line+entry.Line == f.Line && i >= 0 {
			if v, _ := node.YAML(folder, 1); i == 0 && !v.IsString() {
				folder = frontmatter.Quote(folder) // a folder called 2024 or null
			}
			start := fm.Start + entry.Start + i
			return f.Repaired(start, start+len(old), folder)
		}
	}
	return f
}

var (
	specKeys = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
	booleans = []string{"true", "false", "yes", "no", "on", "off", "1", "0"}
)

// claudeKey reports whether Claude Code reads a key beyond the specification's,
// and the values it takes if they are few.
func claudeKey(key string) (values []string, known bool) {
	switch key {
	case "disable-model-invocation", "user-invocable", "background":
		return booleans, true
	case "effort":
		return []string{"low", "medium", "high", "xhigh", "max"}, true
	case "context":
		return []string{"fork"}, true
	case "shell":
		return []string{"bash", "powershell"}, true
	case "when_to_use", "argument-hint", "arguments", "disallowed-tools", "model", "agent", "hooks", "paths":
		return nil, true
	}
	return nil, false
}

func (e *Evidence) extraKeys(d definition) {
	var extra []string
	line := 0
	for _, p := range d.fields.Pairs() {
		if slices.Contains(specKeys, p.Key) {
			continue
		}
		if line == 0 {
			line = p.Line
		}
		values, known := claudeKey(p.Key)
		label := "`" + p.Key + "`"
		if known {
			label += " (Claude Code's)"
		}
		extra = append(extra, label)
		if values != nil && p.Value.IsSet() && !slices.Contains(values, strings.ToLower(p.Value.Text())) {
			e.add(rules.BadClaudeValue.At(d.path, p.Line, "`%s` must be one of %s", p.Key, strings.Join(values, ", ")))
		}
	}
	if len(extra) > 0 {
		e.add(rules.ExtraKeys.At(d.path, line, "not in the specification: %s", strings.Join(extra, ", ")))
	}
}

// userOnly reports whether only a user, never a model, may invoke the skill.
func (d definition) userOnly() bool {
	return loader.IsTrue(d.fields.Get("disable-model-invocation"))
}
