package evaluators

import (
	"path"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
	"evolve/internal/text/plain"
)

// linksSyntax checks every Markdown file of the skill.
func linksSyntax(s *Subject) (e Evidence) {
	d, files := s.definition(), s.ownFiles()
	l := &linkChecker{Evidence: &e, Subject: s, d: d}
	for _, f := range files {
		c := f.Content()
		if !f.IsMarkdown() || c.Text == "" {
			continue
		}
		e.mark(f, f.Path == d.path)
		if !c.Partial { // the cut may have fallen inside a fence
			e.fences(f, f.Path == d.path)
		}
		if !isTemplate(f.Path) {
			e.unfinished(f)
			l.links(f)
		}
	}
	e.emptyBody(d)
	l.namedPaths()
	e.argumentTokens(d)
	e.orphans(s, files)
	for _, f := range files {
		if f.IsMarkdown() && f.Content().Markdown().Unparsed() != "" {
			e.add(rules.Partial.At(f.Path, 1, "the result is partial: links were not checked, since %s", f.Content().Markdown().Unparsed()))
		}
	}
	return e
}

// isTemplate reports whether a file is a model or a sample of output, so that its links
// and blanks belong to the place where it will be written.
func isTemplate(name string) bool {
	dir, base := path.Split("/" + strings.ToLower(name))
	return containsAny(dir, "template", "/assets/", "/fixtures/", "/golden/", "/snapshots/", "/expected", "/sample", "output/", "outputs/") ||
		containsAny("."+base, "template", ".sample", "-sample", "_sample", ".expected", "example-output", "example_output") ||
		strings.Contains(dir, "/examples/") && base != "readme.md"
}

func (e *Evidence) emptyBody(d definition) {
	body := d.Frontmatter().Body
	if body > 0 && !d.Partial && strings.TrimSpace(d.Text[body:]) == "" {
		e.add(rules.EmptyBody.At(d.path, d.LineAt(body-1), "nothing follows the frontmatter"))
	}
}

func (e *Evidence) mark(f *skilldir.File, isDefinition bool) {
	id, what := rules.MarkedFile, "the file starts with a UTF-8 byte order mark (BOM)"
	if f.Content().Mark == skilldir.UTF16 {
		what = "the file is UTF-16, with a byte order mark (BOM)"
	}
	if isDefinition {
		id, what = rules.MarkedDefinition, what+", so Codex drops the skill"
	}
	if f.Content().Mark != skilldir.NoMark {
		e.add(id.At(f.Path, 1, "%s", what).Repaired(0, 0, ""))
	}
}

func (e *Evidence) fences(f *skilldir.File, isDefinition bool) {
	c, unclosed := f.Content(), rules.UnclosedInReference
	if isDefinition {
		unclosed = rules.UnclosedFence
	}
	for _, fence := range c.Markdown().Fences {
		switch {
		case fence.Interrupted: // where it should have ended is the author's to say
			e.add(unclosed.At(f.Path, c.LineAt(fence.Start), "this code block is still open where the next one starts, on line %d", c.LineAt(fence.End)))
		case fence.Unclosed:
			found := unclosed.At(f.Path, c.LineAt(fence.Start), "this code block is still open at the end of the file")
			e.add(closeFence(found, c, fence))
		case fence.Nested:
			e.add(rules.NestedFence.At(f.Path, c.LineAt(fence.Start), "this code block holds another with the same marker"))
		}
	}
}

// prose matches a line that may be addressed to the agent rather than be code:
// it starts as a sentence, a list item or a heading does, or ends as a sentence.
var prose = lazy.Regexp(`^(\p{Lu}\pL*[ ,:']|[^\x00-\x7f]|[*_>|<[]|[-+] |\d+[.)] |##|(\pL+,? ){3}\pL)|[\pL*)` + "`" + `][.!?。]\**$`)

// closeFence ends the block with the file, if all that follows its marker is
// plainly one piece of code. Otherwise the marker may be a stray one, or the
// block may have been meant to end earlier, and closing it here would silence
// the finding and leave instructions as code.
func closeFence(f rules.Finding, c *skilldir.Content, fence markdown.Fence) rules.Finding {
	_, inside, _ := strings.Cut(c.Text[fence.Start:], "\n")
	inside = strings.TrimRight(inside, " \t\r\n")
	followsAFence := strings.HasSuffix(strings.TrimSpace(c.Text[:fence.Start]), fence.Marker)
	if inside == "" || followsAFence && fence.Info == "" {
		return f
	}
	for line := range strings.Lines(inside) {
		line = strings.TrimSpace(line)
		if line == "" || prose().MatchString(line) {
			return f
		}
	}
	closing := strings.Repeat(" ", len(fence.Prefix)) + fence.Marker + c.Newline()
	if !strings.HasSuffix(c.Text, "\n") {
		closing = c.Newline() + closing
	}
	return f.Repaired(len(c.Text), len(c.Text), closing)
}

func (e *Evidence) unfinished(f *skilldir.File) {
	c := f.Content()
	for _, word := range []string{"TODO", "FIXME", "TBD"} {
		for at := range markdown.Occurrences(c.Text, word, 0) {
			before, after := around(c.Text, at)
			isNote := after == word || strings.ContainsAny(after[len(word):][:1], ":]")
			if isNote && strings.Trim(before, " \t-*>[") == "" && c.Markdown().FenceAt(at) == nil {
				e.add(rules.Unfinished.At(f.Path, c.LineAt(at), "%s is left in the text", word))
			}
		}
	}
}

// argumentTokens reports $0 to $9 where they were not meant as arguments. In a
// skill that declares arguments, only sums of money and awk fields are sure.
func (e *Evidence) argumentTokens(d definition) {
	takesArguments := d.fields.Get("argument-hint").Exists() || d.fields.Get("arguments").Exists() || strings.Contains(d.Text, "$ARGUMENTS")
	var found []int
	for at := range markdown.Occurrences(d.Text, "$", d.Frontmatter().Body) {
		if at+1 == len(d.Text) || d.Text[at+1] < '0' || d.Text[at+1] > '9' {
			continue
		}
		before, after := around(d.Text, at)
		if !argument().MatchString(after) || strings.HasSuffix(before, `\`) {
			continue
		}
		if !takesArguments || money().MatchString(after) || strings.Contains(before, "awk") {
			found = append(found, at)
		}
	}
	if len(found) > 0 {
		_, after := around(d.Text, found[0])
		e.add(rules.ArgumentToken.At(d.path, d.LineAt(found[0]), "Claude Code replaces %s with an argument of the invocation (%s in the file)",
			argument().FindString(after), plain.Count(len(found), "such token")))
	}
}

var (
	argument = lazy.Regexp(`^\$\d\b`)
	money    = lazy.Regexp(`^\$\d[.,]\d`)
)
