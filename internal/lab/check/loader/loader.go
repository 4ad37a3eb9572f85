// Package loader predicts what Claude Code 2.1.358 and Codex 0.177.4 make of
// a skill: whether they find it, and whether its metadata survives.
//
// Both are more forgiving than YAML, each in its own way, and neither says
// much when it fails. docs/lab-harnesses.md tabulates the behaviour modelled.
package loader

import (
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/lab/skilldir/node"
)

// An Outcome is what becomes of a skill in one harness.
type Outcome string

// The outcomes, from best to worst.
const (
	OK       Outcome = "ok"
	Degraded Outcome = "degraded" // loads with its metadata lost or cut
	Rejected Outcome = "rejected"
	Unseen   Outcome = "unseen" // never found
)

// Loads holds the three answers to "is this skill valid?".
type Loads struct {
	Spec   Outcome `json:"spec"`
	Claude Outcome `json:"claude"`
	Codex  Outcome `json:"codex"`
}

// Everywhere is the Loads of a sound skill.
var Everywhere = Loads{OK, OK, OK}

// Worsen lowers each outcome to other's where that is worse. An empty outcome
// changes nothing.
func (l *Loads) Worsen(other Loads) {
	order := []Outcome{OK, Degraded, Rejected, Unseen}
	worse := func(a, b Outcome) Outcome {
		if slices.Index(order, b) > slices.Index(order, a) {
			return b
		}
		return a
	}
	*l = Loads{worse(l.Spec, other.Spec), worse(l.Claude, other.Claude), worse(l.Codex, other.Codex)}
}

// MaxName is the longest name, in characters, for the specification and Codex.
const MaxName = 64

// Claude returns what Claude Code makes of a SKILL.md. It never refuses one:
// without usable frontmatter it lists the first line as the description.
func Claude(c *skilldir.Content) Outcome {
	fm := c.Frontmatter()
	if c.Mark == skilldir.UTF16 || fm.Absent != nil {
		return Degraded
	}
	block, _, _ := strings.Cut(fm.YAML, "---")
	seen, err := read(fm, strings.ToValidUTF8(block, "\uFFFD"))
	if err != nil {
		seen, _ = node.YAML(strings.ReplaceAll(requote(strings.ToValidUTF8(block, "\uFFFD"), claudeQuotes), "\n\t", "\n  "), fm.Line)
	}
	if description(seen) == "" || differs(seen, fm, "description") || differs(seen, fm, "when_to_use") ||
		len(seen.Pairs()) < len(fm.Fields.Pairs()) {
		return Degraded
	}
	return OK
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

// Codex returns what Codex makes of a SKILL.md.
func Codex(c *skilldir.Content) Outcome {
	fm := c.Frontmatter()
	if c.Mark != skilldir.NoMark || fm.Absent != nil || !utf8.ValidString(c.Text) {
		return Rejected
	}
	block := beforeIndentedFence(fm.YAML)
	seen, err := read(fm, block)
	if err != nil || !codexTypes(seen) {
		seen, _ = node.YAML(requote(block, codexQuotes), fm.Line)
	}
	switch {
	case !codexTypes(seen) || description(seen) == "" || utf8.RuneCountInString(oneLine(seen.Get("name"))) > MaxName:
		return Rejected
	case differs(seen, fm, "description"):
		return Degraded
	}
	return OK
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
	metadata := fields.Get("metadata")
	for _, v := range []node.Value{fields.Get("name"), fields.Get("description"), metadata.Get("short-description")} {
		if v.IsSet() && !v.IsScalar() {
			return false
		}
	}
	isRead := func(p node.Pair) bool { return p.Key == "name" || p.Key == "description" || p.Key == "metadata" }
	return (metadata.IsMap() || !metadata.IsSet()) && !slices.ContainsFunc(fields.Repeated(), isRead)
}

func beforeIndentedFence(block string) string {
	end := 0
	for line := range strings.Lines(block) {
		if strings.TrimSpace(line) == "---" {
			break
		}
		end += len(line)
	}
	return block[:end]
}

// read parses the part of the frontmatter that a loader takes: usually all.
func read(fm *frontmatter.Frontmatter, block string) (node.Value, *node.SyntaxError) {
	if block == fm.YAML {
		return fm.Strict, fm.Invalid
	}
	return node.YAML(block, fm.Line)
}

// requote rewrites each value that starts on its key's line. Loaders mend one
// line at a time, which is why a wrapped value defeats them.
func requote(block string, quote func(e frontmatter.Entry, firstLine string) string) string {
	var b strings.Builder
	done := 0
	for _, e := range frontmatter.Entries(block) {
		if e.IsBlock() || e.Below {
			continue
		}
		value, _, _ := strings.Cut(e.Raw, "\n")
		value = strings.TrimSpace(value)
		b.WriteString(block[done:e.Start] + quote(e, value))
		done = e.Start + len(value)
	}
	return b.String() + block[done:]
}

func oneLine(v node.Value) string { return strings.Join(strings.Fields(v.Text()), " ") }

func description(fields node.Value) string {
	return strings.TrimSpace(fields.Get("description").Text())
}

// differs reports whether a loader holds less of a value than its author wrote.
func differs(seen node.Value, fm *frontmatter.Frontmatter, key string) bool {
	held, written := seen.Get(key), fm.Fields.Get(key)
	return held.Text() != written.Text() && len(oneLine(held)) < len(oneLine(written))
}
