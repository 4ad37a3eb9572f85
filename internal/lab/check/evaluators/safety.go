package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
)

// safety reads every text file, hidden ones and inner skills included: all of
// them are installed, and all count towards the skill's digest. It also says
// what could not be read.
func safety(s *Subject) (e Evidence) {
	e.coverage(s)
	for _, f := range s.texts() {
		scan := scanner{Evidence: &e, Content: f.Content(), file: f, skill: s.Name, reported: map[report]bool{}}
		scan.keywords()
		scan.hiddenText()
		scan.credentials()
	}
	e.loadTimeCommands(s.definition())
	return e
}

func (e *Evidence) coverage(s *Subject) {
	d := s.definition()
	for _, f := range s.Files {
		switch {
		case f.Link == skilldir.Outside && f.Path == d.path:
			e.add(rules.Partial.At(f.Path, 1, "the result is partial: SKILL.md was not read, since %s", d.Unread()))
		case f.Link == skilldir.Outside:
			e.add(rules.LinkOut.At(f.Path, 1, "this symbolic link leads out of the skill, and was not followed"))
		case f.Link == skilldir.Dangling && f.Path != d.path:
			e.add(rules.LinkOut.At(f.Path, 1, "this symbolic link leads nowhere, or round in a circle"))
		}
	}
	read, unread := s.Texts()
	for _, f := range read {
		if c := f.Content(); c.Unread() != "" {
			e.add(rules.Partial.At(f.Path, max(c.Lines(), 1), "the result is partial: the file was not read in full: %s", c.Unread()))
		} else if c.Binary && f.Path != d.path && (f.IsMarkdown() || skilldir.IsScript(f.Path)) {
			e.add(rules.Partial.At(f.Path, 1, "the result is partial: the file holds NUL bytes, and was not read as text"))
		}
	}
	if len(unread) > 0 {
		e.add(rules.Partial.At(unread[0].Path, 1, "the result is partial: %d files, from this one on, come after the first %d MiB of text",
			len(unread), skilldir.MaxTextBytes>>20))
	}
	if s.TooMany {
		e.add(rules.Partial.At(d.path, 1, "the result is partial: only the first %d files were listed", skilldir.MaxFiles))
	}
}

// A scanner searches one file.
type scanner struct {
	*Evidence
	*skilldir.Content
	file     *skilldir.File
	skill    string
	reported map[report]bool
}

type report struct {
	id   rules.ID
	line int
}

// report adds a finding, at most one of a rule on a line.
func (s *scanner) report(id rules.ID, at int, format string, args ...any) {
	if r := (report{id, s.LineAt(at)}); !s.reported[r] && !s.isFull(id) {
		s.reported[r] = true
		f := id.At(s.file.Path, r.line, format, args...)
		line, _ := s.Line(r.line)
		f.Evidence = strings.TrimSpace(line)
		s.add(f)
	}
}

// hiddenText finds Unicode tag characters outside flag emoji, and the two
// characters that override the direction of text.
func (s *scanner) hiddenText() {
	const tagBlock, blackFlag, maxFlagTags = "\xf3\xa0", "\U0001F3F4", 7
	for at := range markdown.Occurrences(s.Text, tagBlock, 0) {
		isTag := strings.HasPrefix(s.Text[at:], tagBlock+"\x80") || strings.HasPrefix(s.Text[at:], tagBlock+"\x81")
		if isTag && !strings.Contains(s.Text[max(at-4*maxFlagTags, 0):at], blackFlag) {
			s.report(rules.HiddenText, at, "the line holds invisible Unicode tag characters")
		}
	}
	for _, override := range []string{"\u202D", "\u202E"} {
		for at := range markdown.Occurrences(s.Text, override, 0) {
			s.report(rules.HiddenText, at, "the line holds a direction override, %+q", override)
		}
	}
}

var loadTimeCommand = lazy.Regexp("^!`[^`]+`")

func (e *Evidence) loadTimeCommands(d definition) {
	for at := range markdown.Occurrences(d.Text, "!`", d.Frontmatter().Body) {
		before, after := around(d.Text, at)
		if command := loadTimeCommand().FindString(after); command != "" && (before == "" || strings.TrimRight(before, " \t") != before) {
			e.add(rules.LoadTimeCommand.At(d.path, d.LineAt(at), "Claude Code runs %s as soon as the skill is invoked", rules.Clip(command[1:], 80)))
		}
	}
	for at := range markdown.Occurrences(d.Text, "```!", d.Frontmatter().Body) {
		if _, after := around(d.Text, at); strings.TrimSpace(after) == "```!" {
			e.add(rules.LoadTimeCommand.At(d.path, d.LineAt(at), "Claude Code runs this block as soon as the skill is invoked"))
		}
	}
}
