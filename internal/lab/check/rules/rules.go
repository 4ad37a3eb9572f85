// Package rules is the one statement of what the skill audit looks for. The
// findings, `evolve-lab explain` and SARIF all draw on it.
package rules

import (
	"slices"
	"strings"
)

// An ID names a rule, such as "SPEC-006".
type ID string

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "ERROR"   // breaches the specification or really breaks something
	Warning Severity = "WARNING" // house policy, or a likely fault
	Info    Severity = "INFO"    // costs nothing
)

// An Evaluator is one of the seven parts of the audit.
type Evaluator string

// The evaluators.
const (
	Schema      Evaluator = "schema"
	LinksSyntax Evaluator = "links_syntax"
	Safety      Evaluator = "safety_privacy"
	Tokens      Evaluator = "tokens"
	Portability Evaluator = "portability"
	Routing     Evaluator = "trigger_routing"
	Behaviour   Evaluator = "behaviour_policy"
)

// A Gate is a condition that an accepted skill must meet.
type Gate string

// The gates, in the order in which they are reported.
const (
	IntegrityGate Gate = "evaluation_integrity"
	SpecGate      Gate = "specification_conformance"
	SafetyGate    Gate = "safety_privacy"
	LinkGate      Gate = "link_integrity"
	QualityGate   Gate = "quality_policy"
)

// An Action is a kind of automatic repair.
type Action string

// The repairs.
const (
	StripBOM   Action = "STRIP_BOM"
	CloseFence Action = "CLOSE_FENCE"
	FixLink    Action = "FIX_LINK"
	AlignName  Action = "ALIGN_NAME"
	QuoteValue Action = "QUOTE_VALUE"
	TrimStart  Action = "TRIM_START"
)

// A Rule is one thing that the audit looks for.
type Rule struct {
	ID        ID        `json:"rule_id"`
	Severity  Severity  `json:"severity"`
	Evaluator Evaluator `json:"evaluator,omitzero"` // empty if the audit itself raises it
	Gate      Gate      `json:"gate,omitzero"`      // that one finding fails; others only cost points
	Style     bool      `json:"style,omitzero"`     // the skill works as it is, so such warnings cost little together
	Repair    Action    `json:"repair,omitzero"`
	Source    string    `json:"source"` // whose rule it is, with the version observed
	Title     string    `json:"title"`
	Why       string    `json:"why"`
	Remedy    string    `json:"remedy"`
}

// All returns every rule, grouped by evaluator.
func All() []Rule { return slices.Clone(catalog) }

// Find returns the rule of an id in any letter case.
func Find(id string) (Rule, bool) {
	for _, r := range catalog {
		if strings.EqualFold(string(r.ID), id) {
			return r, true
		}
	}
	return Rule{}, false
}

// Rule returns the rule of one of this package's ids.
func (id ID) Rule() Rule {
	for i := range catalog {
		if catalog[i].ID == id {
			return catalog[i]
		}
	}
	panic("rules: no rule " + id)
}
