package check

import (
	"slices"

	"evolve/contracts"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
)

// Kind says what a target is.
type Kind string

// The kinds of target.
const (
	Skill  Kind = "skill"
	Plugin Kind = "plugin" // a folder with manifests that ships no skill
)

// A Verdict is the audit's answer. It is about form, never about behaviour.
type Verdict string

// The verdicts.
const (
	Accept   Verdict = "ACCEPT"   // every gate passes
	Revise   Verdict = "REVISE"   // a gate fails, and editing will mend it
	Escalate Verdict = "ESCALATE" // a person must look
)

// A Status says how the repair loop ended.
type Status string

// The statuses.
const (
	Completed Status = "COMPLETED" // accepted, with nothing to repair
	Reported  Status = "REPORTED"  // not accepted, with nothing that a repair can do
	Previewed Status = "PREVIEWED" // repairs were verified and not written
	Mutated   Status = "MUTATED"   // repairs were written
	Escalated Status = "ESCALATED"
)

// A Result describes a target as it is on disk when the audit ends.
type Result struct {
	Path        string          `json:"path"`
	Dir         string          `json:"-"` // Path, as the system spells it
	Kind        Kind            `json:"kind"`
	Name        string          `json:"name"` // of the folder
	Verdict     Verdict         `json:"verdict"`
	Status      Status          `json:"status"`
	Score       int             `json:"static_quality_score"`
	TargetScore int             `json:"target_score"`
	Loads       loader.Loads    `json:"loads"`
	Gates       []GateResult    `json:"gates"`
	Evaluators  []NodeResult    `json:"evaluators"`
	Findings    []rules.Finding `json:"findings"`
	Disabled    []Disabled      `json:"disabled"`

	Repairs    []Repair    `json:"repairs"`
	Iterations []Iteration `json:"iterations"`
	Diff       string      `json:"diff,omitzero"`
	Snapshot   string      `json:"snapshot,omitzero"`

	Profile     []evaluators.FileProfile `json:"file_profiles,omitzero"`
	TreeDigest  contracts.Digest         `json:"tree_digest,omitzero"`
	InputDigest contracts.Digest         `json:"input_tree_digest,omitzero"`  // before the repairs were written
	Recorded    bool                     `json:"recorded,omitzero"`           // in the ledger, under TreeDigest
	CheckoutOf  contracts.Digest         `json:"checkout_of_sha256,omitzero"` // the version with other line ends, under which it was recorded too
	Receipt     string                   `json:"receipt,omitzero"`

	// unlisted are the findings that only the ledger is told of: those that the
	// skill turned off itself, those of a skill inside it, and those of a baseline.
	unlisted []rules.Finding
}

// A GateResult is one gate's answer.
type GateResult struct {
	Gate   rules.Gate `json:"gate_id"`
	Passed bool       `json:"passed"`
	Detail string     `json:"details,omitzero"`
}

// A NodeResult says how one evaluator ended.
type NodeResult struct {
	Evaluator rules.Evaluator `json:"node_id"`
	Status    NodeStatus      `json:"status"`
}

// NodeStatus is how an evaluator ended.
type NodeStatus string

// The ways to end.
const (
	Finished NodeStatus = "SUCCESS"
	Crashed  NodeStatus = "FAILED"
	TimedOut NodeStatus = "TIMED_OUT"
	Skipped  NodeStatus = "SKIPPED"
)

// Disabled is a rule that was turned off.
type Disabled struct {
	RuleID   rules.ID `json:"rule_id"`
	By       string   `json:"by"`       // "--disable", or the file and line that did it
	Findings int      `json:"findings"` // how many it hid
}

// A Repair is an edit that was verified on a scratch copy.
type Repair struct {
	Action    rules.Action `json:"action"`
	RuleID    rules.ID     `json:"rule_id"`
	File      string       `json:"file"`
	Line      int          `json:"line"`
	Iteration int          `json:"iteration"`
}

// An Iteration is the state before any repair (number 0) or after a round of them.
type Iteration struct {
	Number   int  `json:"iteration"`
	Score    int  `json:"static_quality_score"`
	Findings int  `json:"findings"`
	Passed   bool `json:"gates_passed"`
}

// Passes reports whether a gate passed.
func (r *Result) Passes(gate rules.Gate) bool {
	for _, g := range r.Gates {
		if g.Gate == gate {
			return g.Passed
		}
	}
	return false
}

// Ran reports whether an evaluator finished.
func (r *Result) Ran(evaluator rules.Evaluator) bool {
	for _, n := range r.Evaluators {
		if n.Evaluator == evaluator {
			return n.Status == Finished
		}
	}
	return false
}

// Fails reports whether the result should fail a build: it has an error or,
// if strict, is anything but accepted.
func (r *Result) Fails(strict bool) bool {
	return rules.Count(r.Findings, rules.Error) > 0 || strict && r.Verdict != Accept
}

func (r *Result) silenced() (n int) {
	for _, d := range r.Disabled {
		n += d.Findings
	}
	return n
}

// setAside moves the findings that match from Findings to unlisted.
func (r *Result) setAside(matches func(rules.Finding) bool) {
	r.Findings = slices.DeleteFunc(r.Findings, func(f rules.Finding) bool {
		if !matches(f) {
			return false
		}
		r.unlisted = append(r.unlisted, f)
		return true
	})
}
