package loader

import (
	"strconv"
	"strings"
	"unicode"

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
		return Listing{Status: Rejected}
	case fm.TooLarge():
		return Listing{Status: Unknown}
	}
	opening, rest, _ := strings.Cut(c.Text, "\n")
	block, _, isClosed := strings.Cut(rest, "---")
	switch {
	case c.Mark == skilldir.UTF16 || strings.TrimRight(opening, " \t\r") != "---" || !isClosed:
		return Listing{Status: Degraded, Name: folder}
	case len(block) > frontmatter.MaxBytes:
		return Listing{Status: Unknown}
	}
	block = strings.Map(controlToSpace, block) // which also replaces what is not UTF-8
	seen, err := read(fm, block)
	if err != nil {
		seen, _ = node.YAML(strings.ReplaceAll(requote(block, claudeQuotes), "\n\t", "\n  "), fm.Line)
	}
	byUser := seen.Get("user-invocable")
	l := Listing{
		Status:      OK,
		Name:        claudeName(seen.Get("name"), folder),
		Description: strings.TrimSpace(asJavaScript(seen.Get("description"))),
		Restricted:  IsTrue(seen.Get("disable-model-invocation")) || byUser.Exists() && !IsTrue(byUser),
	}
	lostKeys := len(seen.Pairs()) < len(fm.Fields.Pairs())
	if l.Description == "" || lostKeys || differs(seen, fm, "description") || differs(seen, fm, "when_to_use") {
		l.Status = Degraded
	}
	return l
}

func controlToSpace(r rune) rune {
	if r < ' ' && !unicode.IsSpace(r) || r == 0x7f {
		return ' '
	}
	return r
}

// claudeName falls back to the folder where a name could not be typed as one command.
func claudeName(name node.Value, folder string) string {
	parts := []string{asJavaScript(name)}
	if name.IsList() {
		parts = nil
		for _, item := range name.Items() {
			parts = append(parts, asJavaScript(item))
		}
	}
	joined := strings.TrimSpace(strings.Join(parts, ","))
	if joined == "" || strings.ContainsFunc(joined, unicode.IsSpace) {
		return folder
	}
	return joined
}

// asJavaScript returns a scalar as Claude Code prints it: 1.50 is 1.5.
func asJavaScript(v node.Value) string {
	if n, ok := v.Number(); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return v.Text()
}

// claudeQuotes is Claude Code's second try: any top-level value with a special
// character, unless it is already in quotes. Its parser takes a leading comma as text.
func claudeQuotes(e frontmatter.Entry, value string) string {
	enclosed := len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1]
	if e.Indent > 0 || enclosed || !strings.ContainsAny(value, "{}[]*&#!|>%@`") && !strings.Contains(value, ": ") && value[0] != ',' {
		return value
	}
	return frontmatter.Quote(value)
}
