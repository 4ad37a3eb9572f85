package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Place is one spot where a rule is broken.
type Place struct {
	File    string `json:"file"` // from the checked folder, with forward slashes
	Line    int    `json:"line"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	Fixable bool   `json:"fixable"` // Edit was tried on a scratch copy, and worked

	Evidence string `json:"-"` // the offending line, for a safety finding; never shown
	Edit     *Edit  `json:"-"` // the rule's repair, where it applies
}

// A Finding is a broken rule, with the first place where it is broken.
type Finding struct {
	RuleID    ID        `json:"rule_id"`
	Severity  Severity  `json:"severity"`
	Evaluator Evaluator `json:"evaluator,omitzero"`
	Place     `json:",inline"`
	Count     int     `json:"count"`            // of places
	Repeats   []Place `json:"repeats,omitzero"` // the places after the first; see Group
}

// Group joins each rule's findings into one, which stands where the first did.
func Group(findings []Finding) (grouped []Finding) {
	for _, f := range findings {
		i := slices.IndexFunc(grouped, func(first Finding) bool { return first.RuleID == f.RuleID })
		if i < 0 {
			grouped = append(grouped, f)
			continue
		}
		grouped[i].Count++
		grouped[i].Repeats = append(grouped[i].Repeats, f.Place)
	}
	return grouped
}

// Ungroup returns a finding for each place.
func Ungroup(grouped []Finding) (findings []Finding) {
	for _, f := range grouped {
		for _, p := range append([]Place{f.Place}, f.Repeats...) {
			findings = append(findings, Finding{RuleID: f.RuleID, Severity: f.Severity, Evaluator: f.Evaluator, Place: p, Count: 1})
		}
	}
	return findings
}

// An Edit replaces text[Start:End] of the finding's file.
type Edit struct {
	Start, End int
	New        string
}

// maxMessage keeps a finding readable whatever it quotes.
const maxMessage = 400

// At returns a finding of this rule.
func (id ID) At(file string, line int, format string, args ...any) Finding {
	r := id.Rule()
	message := strings.ToValidUTF8(fmt.Sprintf(format, args...), "\uFFFD")
	place := Place{File: strings.ToValidUTF8(file, "\uFFFD"), Line: line, Message: Clip(message, maxMessage), Remedy: r.Remedy}
	return Finding{RuleID: id, Severity: r.Severity, Evaluator: r.Evaluator, Place: place, Count: 1}
}

// Repaired returns f with the edit that cures it.
func (f Finding) Repaired(start, end int, replacement string) Finding {
	f.Edit = &Edit{start, end, replacement}
	return f
}

// Compare orders findings by place, so that output never depends on timing.
func Compare(a, b Finding) int {
	return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.RuleID, b.RuleID), strings.Compare(a.Message, b.Message))
}

// Count returns how many of the findings have a severity.
func Count(findings []Finding, s Severity) (n int) {
	for _, f := range findings {
		if f.Severity == s {
			n++
		}
	}
	return n
}
