package loader

import (
	"cmp"
	"strings"

	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/node"
)

// MaxClaudeBytes is the size of the largest SKILL.md that Claude Code reads.
const MaxClaudeBytes = 1_000_000

// Claude returns what Claude Code makes of the SKILL.md in a folder. Without
// usable frontmatter it lists the folder's name, with the first line of text.
func Claude(c *skilldir.Content, folder string) Listing {
	fm := c.Frontmatter()
	switch {
	case c.Partial || len(c.Raw) > MaxClaudeBytes:
		return Listing{Outcome: Rejected}
	case fm.TooLarge():
		return Listing{Outcome: Unknown}
	case c.Mark == skilldir.UTF16 || fm.Absent != nil:
		return Listing{Outcome: Degraded, Name: folder}
	}
	block, _, _ := strings.Cut(fm.YAML, "---")
	block = strings.ToValidUTF8(block, "\uFFFD")
	seen, err := read(fm, block)
	if err != nil {
		seen, _ = node.YAML(strings.ReplaceAll(requote(block, claudeQuotes), "\n\t", "\n  "), fm.Line)
	}
	byUser := seen.Get("user-invocable")
	l := Listing{
		Outcome:     OK,
		Name:        cmp.Or(seen.Get("name").Text(), folder),
		Description: description(seen),
		Restricted:  IsTrue(seen.Get("disable-model-invocation")) || byUser.Exists() && !IsTrue(byUser),
	}
	lostKeys := len(seen.Pairs()) < len(fm.Fields.Pairs())
	if l.Description == "" || lostKeys || differs(seen, fm, "description") || differs(seen, fm, "when_to_use") {
		l.Outcome = Degraded
	}
	return l
}

// claudeQuotes is Claude Code's second try: any top-level value with a special
// character, unless it is already in quotes.
func claudeQuotes(e frontmatter.Entry, value string) string {
	enclosed := len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1]
	if e.Indent > 0 || enclosed || !strings.ContainsAny(value, "{}[]*&#!|>%@`") && !strings.Contains(value, ": ") {
		return value
	}
	return frontmatter.Quote(value)
}
