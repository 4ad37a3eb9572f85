package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
)

// The inline switch. "-line" and "-next-line" narrow it from the whole file.
const directive = "evolve-lab-disable"

// A silencer turns one rule off, everywhere or in part of a file.
type silencer struct {
	Disabled
	line   int  // 0 for any
	inside bool // it is part of the skill
}

// A reach is what a silencer turns off: a rule, on one line or on all.
type reach struct {
	id   rules.ID
	line int
}

// byReach keeps the first silencer of each reach.
func byReach(silencers []*silencer) map[reach]*silencer {
	first := map[reach]*silencer{}
	for _, s := range slices.Backward(silencers) {
		first[reach{s.RuleID, s.line}] = s
	}
	return first
}

// silence moves the findings that are turned off out of r.Findings, and lists
// in r.Disabled every rule turned off for the run and every comment that hid something.
func (a *auditor) silence(r *Result, content func(file string) *skilldir.Content) {
	var global, used []*silencer
	for _, id := range a.Disable {
		global = append(global, &silencer{Disabled: Disabled{RuleID: id, By: "--disable"}})
	}
	for _, d := range a.config.disable {
		global = append(global, &silencer{Disabled: d, inside: a.config.dir == a.abs})
	}
	byFile := map[string]map[reach]*silencer{}
	r.Findings = slices.DeleteFunc(r.Findings, func(f rules.Finding) bool {
		if byFile[f.File] == nil {
			byFile[f.File] = byReach(slices.Concat(global, directives(path.Join(r.Path, f.File), content(f.File))))
		}
		s := cmp.Or(byFile[f.File][reach{f.RuleID, 0}], byFile[f.File][reach{f.RuleID, f.Line}])
		if s == nil {
			return false
		}
		s.Findings++
		if s.Findings == 1 && !slices.Contains(global, s) {
			used = append(used, s)
		}
		if s.inside {
			r.unlisted = append(r.unlisted, f)
		}
		return true
	})
	for _, s := range slices.Concat(global, used) {
		r.Disabled = append(r.Disabled, s.Disabled)
	}
}

// maxDirective is how much of a line is read for rule ids: room for all of them.
const maxDirective = 1000

var separators = strings.NewReplacer(",", " ", "-->", " ")

// directives reads a file's inline switches, in whatever kind of comment.
func directives(name string, c *skilldir.Content) (found []*silencer) {
	if c == nil || !markdown.Contains(c.Text, directive) {
		return nil
	}
	for n, lines := 1, c.Lines(); n <= lines; n++ {
		text, offset := c.Line(n)
		before, after, ok := strings.Cut(text, directive)
		if !ok || strings.Count(before, "`")%2 == 1 {
			continue
		}
		scope, ids, _ := strings.Cut(after, " ")
		line, known := map[string]int{"": 0, "-line": n, "-next-line": n + 1}[scope]
		if !known || line == 0 && c.Markdown().FenceAt(offset) != nil { // a whole-file switch in a code block is an example
			continue
		}
		for word := range strings.FieldsSeq(separators.Replace(ids[:min(len(ids), maxDirective)])) {
			if id, err := ParseRule(word); err == nil {
				found = append(found, &silencer{Disabled{RuleID: id, By: fmt.Sprintf("%s:%d", name, n)}, line, true})
			}
		}
	}
	return found
}

// ParseRule returns the id of a rule that may be turned off.
func ParseRule(word string) (rules.ID, error) {
	r, ok := rules.Find(strings.TrimSpace(word))
	if !ok {
		return "", fmt.Errorf("there is no rule %q", word)
	}
	if r.Gate == rules.IntegrityGate {
		return "", fmt.Errorf("%s guards the audit itself and cannot be turned off", r.ID)
	}
	return r.ID, nil
}
