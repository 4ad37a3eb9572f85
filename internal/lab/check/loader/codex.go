package loader

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/node"
)

// MaxName is the longest name, in characters, for the specification and Codex.
const MaxName = 64

// Codex returns what Codex makes of the SKILL.md in a folder.
func Codex(c *skilldir.Content, folder string) Listing {
	fm := c.Frontmatter()
	switch {
	case c.Mark != skilldir.NoMark || !utf8.ValidString(c.Text):
		return Listing{Status: Rejected}
	case c.Partial || fm.TooLarge():
		return Listing{Status: Unknown}
	}
	block, found := codexBlock(c.Text)
	switch {
	case !found:
		return Listing{Status: Rejected}
	case len(block) > frontmatter.MaxBytes:
		return Listing{Status: Unknown}
	}
	seen, err := read(fm, block)
	if err != nil || !codexTypes(seen) {
		seen, _ = node.YAML(requote(block, codexQuotes), fm.Line)
	}
	l := Listing{Status: OK, Name: cmp.Or(oneLine(seen.Own("name")), folder), Description: oneLine(seen.Own("description"))}
	switch {
	case !codexTypes(seen) || l.Description == "" || utf8.RuneCountInString(l.Name) > MaxName:
		return Listing{Status: Rejected}
	case differs(seen, fm, "description"):
		l.Status = Degraded
	}
	return l
}

// codexQuotes is Codex's second try: a value with a colon and a space, or one
// that opens with a reserved character and does not parse. A comment stays one.
func codexQuotes(_ frontmatter.Entry, value string) string {
	text, _, _ := strings.Cut(value, " #")
	if strings.ContainsAny(text[:1], `"'#`) {
		return value
	}
	if _, err := (frontmatter.Entry{Raw: text}).Alone(); strings.Contains(text, ": ") || err != nil && strings.ContainsAny(text[:1], "[{@`") {
		return frontmatter.Quote(strings.TrimSpace(text))
	}
	return value
}

// codexTypes reports whether the three keys that Codex reads fit its types.
func codexTypes(fields node.Value) bool {
	metadata := fields.Own("metadata")
	for _, v := range []node.Value{fields.Own("name"), fields.Own("description"), metadata.Own("short-description")} {
		if v.IsSet() && !v.IsScalar() {
			return false
		}
	}
	isRead := func(p node.Pair) bool { return p.Key == "name" || p.Key == "description" || p.Key == "metadata" }
	isShort := func(p node.Pair) bool { return p.Key == "short-description" }
	isBlank := !metadata.Exists() || metadata.IsBlank()
	return (metadata.IsMap() || isBlank) && !fields.HasCollectionKey() &&
		!slices.ContainsFunc(fields.Repeated(), isRead) && !slices.ContainsFunc(metadata.Repeated(), isShort)
}

// codexBlock returns the lines between the first line and the next ---, if the
// first is one too. Either may be indented.
func codexBlock(text string) (block string, found bool) {
	opening, rest, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(opening) != "---" {
		return "", false
	}
	end := 0
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == "---" {
			return rest[:end], true
		}
		end += len(line)
	}
	return "", false
}
