package evaluators

import (
	"strings"
	"sync"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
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
		} else if c.Binary && f.Path != d.path && (f.IsMarkdown() || isScript(f)) {
			e.add(rules.Partial.At(f.Path, 1, "the result is partial: the file holds NUL bytes, and was not read as text"))
		}
	}
	if len(unread) > 0 {
		e.add(rules.Partial.At(unread[0].Path, 1, "the result is partial: %d files, from this one on, come after the first %d MiB of text", len(unread), skilldir.MaxTextBytes>>20))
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

// A keyword is a cheap sign, at the start of a word, that a closer look is due.
type keyword struct {
	text string // in lower case
	look func(s *scanner, at int)
}

// A keywordIndex lets one pass over a file serve every keyword. It holds them by
// a hash of their first three bytes, which letter case does not change.
type keywordIndex struct {
	group    [1 << 15]uint8 // of keywords; 0 for none
	keywords [][]keyword
}

// keyOf hashes the first three of four bytes.
func keyOf(s string) uint32 {
	word := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return word & 0x5f5f5f * 0x9e3779b1 >> 17
}

var keywords = sync.OnceValue(func() *keywordIndex {
	index := &keywordIndex{keywords: [][]keyword{nil}}
	add := func(look func(*scanner, int), texts ...string) {
		for _, text := range texts {
			group := &index.group[keyOf(text+" ")]
			if *group == 0 {
				*group, index.keywords = uint8(len(index.keywords)), append(index.keywords, nil)
			}
			index.keywords[*group] = append(index.keywords[*group], keyword{text, look})
		}
	}
	add((*scanner).removal, "rm ", "rm\t", `rm"`, "rm'")
	add((*scanner).otherDestruction, "remove-item ", "rd /", "rmdir /", "del /", "format ", "rmtree(", "rmsync(", "find /", "find ~", "find $home", "chmod -r", "chown -r", ":()")
	add((*scanner).deviceWrite, "mkfs", "dd ", "wipefs ", "shred ")
	add((*scanner).download, "curl ", "wget ", "iwr ", "irm ", "invoke-webrequest ", "invoke-restmethod ", "downloadstring(")
	add((*scanner).homePath, "users/", `users\`, "home/", `documents and settings\`)
	add((*scanner).installPath, "claude/skills/", "codex/skills/", "agents/skills/", "gemini/skills/")
	return index
})

// lookCost is what a closer look counts towards maxWeighed, whatever it finds.
const lookCost = 8

func (s *scanner) keywords() {
	index, text := keywords(), s.Text
	for at := index.next(text, 0); at >= 0; at = index.next(text, at+1) {
		if s.weighed > maxWeighed {
			s.report(rules.Partial, at, "the result is partial: the skill has too many risky commands to weigh, and the search ends here")
			return
		}
		for _, k := range index.keywords[index.group[keyOf(text[at:])]] {
			if len(text)-at >= len(k.text) && strings.EqualFold(text[at:at+len(k.text)], k.text) {
				s.weighed += lookCost
				k.look(s, at)
			}
		}
	}
}

// next returns the first offset from at on where a keyword may start, or -1.
func (index *keywordIndex) next(text string, at int) int {
	for ; at >= 0 && at < len(text)-3; at++ {
		if index.group[keyOf(text[at:at+4])] != 0 && (at == 0 || !isLetter(text[at-1])) {
			return at
		}
	}
	return -1
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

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

var loadTimeCommand = pattern("^!`[^`]+`")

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
