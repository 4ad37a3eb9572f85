package evaluators

import (
	"errors"
	"strings"
	"unicode/utf8"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/frontmatter"
	"evolve/internal/text/lazy"
)

// schema checks that there is a definition, that harnesses find it, and that
// its frontmatter meets the specification and survives their loaders.
func schema(s *Subject) (e Evidence) {
	f, d := s.Definition(skilldir.SkillFile), s.definition()
	if f == nil || f.Link == skilldir.Dangling || errors.Is(d.Err, skilldir.ErrSpecial) {
		why := "the folder holds no SKILL.md"
		if f != nil {
			why = "SKILL.md cannot be loaded: " + d.Unread()
		}
		e.add(rules.NoDefinition.At(d.path, 1, "%s", why))
		e.Loads = loader.All(loader.Unseen)
		return e
	}
	e.discovery(s, f)
	if d.Err != nil {
		e.Loads.Worsen(loader.All(loader.Unknown))
		if f.Link != skilldir.Outside { // what we may not read, no harness run by this user can
			e.Loads.Worsen(loader.All(loader.Rejected))
		}
		return e
	}
	if d.Partial || len(d.Raw) > loader.MaxClaudeBytes {
		e.add(rules.TooLargeForClaude.At(d.path, 1, "SKILL.md is over 1,000,000 bytes, so Claude Code skips it"))
	}
	if e.encoding(d) && e.frontmatter(d) {
		e.fields(s, d)
	}
	e.docsFolder(s, d)
	e.Loads.Worsen(loader.Loads{
		Spec:   specOutcome(d, e.Findings),
		Claude: loader.Claude(d.Content, s.Name).Status,
		Codex:  loader.Codex(d.Content, s.Name).Status,
	})
	return e
}

// specOutcome is the answer of the specification's own validator.
func specOutcome(d definition, findings []rules.Finding) loader.Status {
	outcome := loader.OK
	if d.Partial {
		outcome = loader.Unknown
	}
	for _, f := range findings {
		switch {
		case f.RuleID == rules.CutValue && !d.Partial:
			outcome = loader.Degraded
		case f.RuleID == rules.Unquoted, f.RuleID == rules.NotUTF8, f.RuleID == rules.ExtraKeys,
			f.Severity == rules.Error && strings.HasPrefix(string(f.RuleID), "SPEC-"):
			return loader.Rejected
		}
	}
	if d.Mark != skilldir.NoMark {
		return loader.Rejected
	}
	return outcome
}

// encoding reports whether the frontmatter is text that can be checked further.
func (e *Evidence) encoding(d definition) bool {
	if d.Binary {
		e.add(rules.NotUTF8.At(d.path, 1, "the file holds NUL bytes: it is binary, or UTF-16 without a byte order mark"))
		return false
	}
	if utf8.ValidString(d.Text) {
		return true
	}
	for i, r := range d.Text {
		if r == utf8.RuneError && !strings.HasPrefix(d.Text[i:], "\uFFFD") {
			e.add(rules.NotUTF8.At(d.path, d.LineAt(i), "byte 0x%02X is not UTF-8, so Codex drops the skill", d.Text[i]))
			return i >= d.Frontmatter().Body
		}
	}
	return true
}

// mayBeSyntax matches a value with a comment, an anchor or a tag that its author
// may have meant as one. Quoting would put that in front of the model.
var mayBeSyntax = lazy.Regexp(`^[&!]|(^|\s)#(\D|$)`)

// frontmatter reports whether there are fields to check.
func (e *Evidence) frontmatter(d definition) bool {
	fm := d.Frontmatter()
	if errors.Is(fm.Absent, frontmatter.ErrLate) {
		e.add(rules.BadFrontmatter.At(d.path, 1, "%v", fm.Absent).Repaired(0, fm.Open, ""))
	} else if fm.Absent != nil {
		e.add(rules.BadFrontmatter.At(d.path, 1, "%v", fm.Absent))
		return false
	}
	for _, flaw := range fm.Flaws {
		f := flawFinding(d, flaw)
		if !mayBeSyntax().MatchString(d.Text[flaw.Start:flaw.End]) {
			f = f.Repaired(flaw.Start, flaw.End, flaw.Quoted)
		}
		e.add(f)
	}
	switch {
	case fm.Invalid != nil && len(fm.Flaws) == 0:
		e.add(invalidYAML(d, fm))
		return false
	case fm.Fields.IsSet() && !fm.Fields.IsMap():
		e.add(rules.BadFrontmatter.At(d.path, fm.Line, "the frontmatter is %s, not a map of keys; each key needs a colon and a space after it", fm.Fields.Kind()))
		return false
	}
	if i := strings.Index(fm.YAML, "---"); i >= 0 && len(fm.Flaws) == 0 && fm.Absent == nil && loader.Claude(d.Content, "").Status == loader.Degraded {
		e.add(rules.Dashes.At(d.path, d.LineAt(fm.Start+i), "Claude Code ends the frontmatter at this ---, and loses the keys after it"))
	}
	for _, p := range append(fm.Fields.Repeated(), fm.Fields.Get("metadata").Repeated()...) {
		e.add(rules.RepeatedKey.At(d.path, p.Line, "`%s` is given a second time", p.Key))
	}
	return true
}

func invalidYAML(d definition, fm *frontmatter.Frontmatter) rules.Finding {
	f := rules.BadFrontmatter.At(d.path, fm.Invalid.Line, "the frontmatter is not valid YAML: %s", fm.Invalid.Reason)
	f.Remedy = "Correct the YAML at or just after this line."
	if i := strings.Index(fm.YAML, "\n\t"); i >= 0 {
		f = rules.BadFrontmatter.At(d.path, d.LineAt(fm.Start+i+1), "the frontmatter is not valid YAML: the line is indented with a tab")
		f.Remedy = "Indent with spaces."
	}
	return f
}

func flawFinding(d definition, flaw frontmatter.Flaw) rules.Finding {
	at := func(id rules.ID, format string, args ...any) rules.Finding {
		return id.At(d.path, flaw.Line, "`%s` "+format, append([]any{flaw.Key}, args...)...)
	}
	raw := d.Text[flaw.Start:flaw.End]
	switch flaw.Kind {
	case frontmatter.Unparsable:
		return at(rules.Unquoted, "is not valid YAML: %s", whyUnparsable(raw))
	case frontmatter.Comment:
		kept, _ := frontmatter.Entry{Raw: raw}.Alone()
		return at(rules.CutValue, "is cut at the #: loaders keep only %q", rules.Clip(kept.Text(), 120))
	case frontmatter.Marker:
		return at(rules.CutValue, "loses its first word, %q, which YAML reads as an anchor or a tag", rules.Clip(strings.Fields(raw)[0], 40))
	case frontmatter.Dashes:
		return at(rules.Dashes, "holds ---, where Claude Code ends the frontmatter")
	}
	id := rules.ListHint
	if flaw.Key == "description" {
		id = rules.NoDescription
	}
	return at(id, "is read as a YAML list or map, not as text")
}

func whyUnparsable(raw string) string {
	switch {
	case strings.ContainsAny(raw[:1], `"'`):
		return "its quotes do not enclose it, or a backslash in them is no escape"
	case strings.ContainsAny(raw[:1], "[]{}@`%*&!|>,?-"):
		return "it starts with " + raw[:1] + ", which YAML reads as syntax"
	case strings.Contains(raw, ":"):
		return "a colon followed by a space starts another key"
	}
	return "it cannot be read without quotes"
}

func (e *Evidence) docsFolder(s *Subject, d definition) {
	if strings.Contains(d.Text, "docs/") || !s.Exists("docs") || s.Exists(".git") {
		return // at a repository's root, docs is for people
	}
	for _, f := range s.Files {
		if strings.HasPrefix(f.Path, "docs/") && f.IsMarkdown() {
			e.add(rules.DocsFolder.At(f.Path, 1, "SKILL.md points to nothing in docs/"))
			return
		}
	}
}
