// Package evaluators holds the seven parts of the skill audit. Each reads a
// Subject and returns Evidence; none writes, and none sees another's findings.
package evaluators

import (
	"slices"
	"strings"

	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

// A Subject is a skill, and what is known of its surroundings.
type Subject struct {
	*skilldir.Package
	Place   loader.Place
	Plugins []Plugin // the folders with manifests that hold it, nearest first
	Set     Set
	// IsVersion is set for one of several copies of a skill, such as old and
	// new, whose folders are not where it is installed.
	IsVersion bool

	Profile bool // count the tokens of every file
	Publish bool // apply publishing checks too
}

// A Plugin is a folder with manifests, at or above a skill.
type Plugin struct {
	Skill   string // the path from it down to the skill; "." if they are one
	InScope bool   // it was asked for too; otherwise only faults that stop it loading are reported
	Report  func() *manifest.Report
}

// Ships reports whether the skill is part of the plugin. One under .claude or
// the like belongs to the project in which the plugin is developed.
func (p Plugin) Ships() bool { return p.Skill == "." || !strings.HasPrefix(p.Skill, ".") }

// Up returns the path from the skill up to the plugin, ending in a slash; "" if they are one.
func (p Plugin) Up() string {
	if p.Skill == "." {
		return ""
	}
	return strings.Repeat("../", strings.Count(p.Skill, "/")+1)
}

// A Set describes the skills that share a root, and so are listed together.
type Set struct {
	Dirs     map[string][]string // the folders that bear each name
	Folders  map[string]int      // how many folders have each name
	Families map[string]int      // how many names start with each word
}

// Evidence is what one evaluator found.
type Evidence struct {
	Findings []rules.Finding
	Loads    loader.Loads // empty where it has nothing to say
	Profile  []FileProfile

	counts  map[rules.ID]int
	weighed int // bytes of text read to tell orders from examples
}

// maxPerRule bounds the findings of one rule in one skill. The score is zero
// long before, and a generated file could otherwise yield millions.
const maxPerRule = 1000

func (e *Evidence) add(f rules.Finding) {
	if e.counts == nil {
		e.counts = map[rules.ID]int{}
	}
	e.counts[f.RuleID]++
	switch {
	case e.counts[f.RuleID] <= maxPerRule:
		e.Findings = append(e.Findings, f)
	case e.counts[f.RuleID] == maxPerRule+1:
		e.Findings = append(e.Findings, rules.Partial.At(f.File, f.Line, "findings of %s after the first %d are not listed", f.RuleID, maxPerRule))
	}
}

// isFull reports whether more findings of a rule would be dropped.
func (e *Evidence) isFull(id rules.ID) bool { return e.counts[id] > maxPerRule }

// A Node is an evaluator in the graph. It runs once those it needs have finished.
type Node struct {
	ID    rules.Evaluator
	Needs []rules.Evaluator
	Run   func(*Subject) Evidence
}

// Graph returns the seven evaluators.
func Graph() []Node {
	schemaFirst := []rules.Evaluator{rules.Schema}
	return []Node{
		{rules.Schema, nil, schema},
		{rules.LinksSyntax, nil, linksSyntax},
		{rules.Safety, nil, safety},
		{rules.Tokens, []rules.Evaluator{rules.LinksSyntax}, tokenBudget},
		{rules.Portability, schemaFirst, portability},
		{rules.Routing, schemaFirst, routing},
		{rules.Behaviour, schemaFirst, behaviour},
	}
}

// A definition is a skill's SKILL.md. If there is none it is empty, and the
// schema evaluator has said so.
type definition struct {
	*skilldir.Content
	path   string
	fields node.Value
}

func (s *Subject) definition() definition {
	f := s.Definition(skilldir.SkillFile)
	if f == nil {
		return definition{Content: skilldir.NewContent(nil), path: skilldir.SkillFile}
	}
	return definition{f.Content(), f.Path, f.Content().Frontmatter().Fields}
}

// lineOf returns the line of a top-level key, or 1.
func (d definition) lineOf(key string) int {
	line := 1
	for _, p := range d.fields.Pairs() {
		if p.Key == key {
			line = p.Line
		}
	}
	return line
}

// ownFiles returns the text files that belong to this skill: not hidden, and
// not part of another skill inside it.
func (s *Subject) ownFiles() []*skilldir.File {
	var inner []string
	for _, f := range s.Files {
		if dir, ok := strings.CutSuffix(f.Path, "/"+skilldir.SkillFile); ok {
			inner = append(inner, dir+"/")
		}
	}
	var own []*skilldir.File
	for _, f := range s.texts() {
		if !strings.Contains("/"+f.Path, "/.") && !hasAnyPrefix(f.Path, inner...) {
			own = append(own, f)
		}
	}
	return own
}

// texts returns the files that were read: the ordinary ones, and a SKILL.md
// that is a link to one of them.
func (s *Subject) texts() []*skilldir.File {
	read, _ := s.Texts()
	if f := s.Definition(skilldir.SkillFile); f != nil && f.Link == skilldir.Inside {
		return append([]*skilldir.File{f}, read...)
	}
	return read
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// around returns the text of the line before and after an offset, each cut to
// a length that keeps work on a minified file linear.
func around(text string, at int) (before, after string) {
	const reach = 400
	before, after = text[max(at-reach, 0):at], text[at:min(at+reach, len(text))]
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], strings.TrimSuffix(after, "\r")
}
