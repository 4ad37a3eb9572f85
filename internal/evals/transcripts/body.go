package transcripts

import (
	"bytes"
	"path/filepath"
	"strings"
	"unique"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/skill"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
)

// A transcript names no version of a skill, but it usually holds the text that was loaded.

// A body is the text of a SKILL.md below its frontmatter, as a transcript shows it.
type body struct {
	text unique.Handle[string] // most conversations load the same
	// loose is for a command's output, which may stop short of the file's end or go on past it.
	loose bool
}

var (
	// filledIn matches what Claude Code replaces as it loads a skill: arguments, variables and commands.
	filledIn = lazy.Regexp("\\$\\{\\w+\\}|\\$\\w+(\\[\\d+\\])?|!`[^`]+`|(?s:```!.*?```)")
	// elided is where Codex leaves out the middle of a long output.
	elided = lazy.Regexp(`…\d+ \w+ truncated…|\[\.\.\. omitted \d+ of`)
)

// bodyOf returns the text below any frontmatter, with single spaces between its words.
func bodyOf(text string) string {
	below, _ := skill.Body(text)
	return scalar.Tidy(below)
}

func (b body) shown() bool { return b != body{} }

// differsFrom reports whether the two cannot be the same text.
func (b body) differsFrom(other body) bool {
	x, y := b.text.Value(), other.text.Value()
	if b.loose || other.loose {
		return !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x)
	}
	return x != y
}

// couldBe reports whether loading a SKILL.md with this body could have shown b.
func (b body) couldBe(source string) bool {
	if !b.differsFrom(body{text: unique.Make(source)}) {
		return true
	}
	fixed := filledIn().Split(source, -1)
	rest, ok := strings.CutPrefix(b.text.Value(), strings.TrimSpace(fixed[0]))
	if !ok || len(fixed) == 1 {
		return false
	}
	for _, part := range fixed[1 : len(fixed)-1] {
		_, rest, ok = strings.Cut(rest, strings.TrimSpace(part))
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, strings.TrimSpace(fixed[len(fixed)-1]))
}

// textAfter returns what follows mark in the first string of the current line that has it.
// Lines are otherwise read only as far as their openings. Each is searched once, however many loads it holds.
func (r *reader) textAfter(mark string) string {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(r.raw), stream.Lenient)
	r.raw = nil
	for {
		token, err := tokens.ReadToken()
		if err != nil {
			return ""
		}
		if token.Kind() != '"' {
			continue
		}
		if _, after, found := strings.Cut(token.String(), mark); found {
			return after
		}
	}
}

// sawClaudesBody takes the folder and text of our skill from the line that loads it.
func (r *reader) sawClaudesBody() {
	loaded := r.textAfter(skillPreamble)
	dir, text, _ := strings.Cut(loaded, "\n")
	text, _, _ = strings.Cut(text, "\n\nARGUMENTS: ") // which it adds where the skill has no place for them
	r.use.saw(dir, scalar.Tidy(text), false)
}

// sawMention takes them from Codex's <skill> message.
func (r *reader) sawMention(name string) {
	loaded := r.textAfter("<name>" + name + "</name>")
	_, loaded, _ = strings.Cut(loaded, "<path>")
	path, text, _ := strings.Cut(loaded, "</path>")
	r.use.saw(filepath.Dir(path), bodyOf(strings.TrimSuffix(strings.TrimSpace(text), "</skill>")), false)
}

// sawOutput takes the text from the output of a command that read our skill, if that starts at its frontmatter.
func (r *reader) sawOutput() {
	const start = "---\nname:"
	output := r.textAfter(start)
	name, _, _ := strings.Cut(output, "\n")
	output = start + elided().Split(output, 2)[0]
	below, hasFrontmatter := skill.Body(output)
	if hasFrontmatter && r.ours(bare(strings.Trim(name, ` "'`))) {
		r.use.saw("", scalar.Tidy(below), true)
	}
}

// saw keeps the first text that the conversation loaded, since its receipt starts there.
func (u *use) saw(dir, text string, loose bool) {
	if !u.body.shown() && text != "" {
		u.dir, u.body = strings.Clone(strings.TrimSpace(dir)), body{unique.Make(text), loose}
	}
}
