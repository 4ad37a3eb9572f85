package outputs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/text/plain"
)

// An Envelope is the lab's own output, which meets the Contract, so that it can
// be chained like any skill's.
type Envelope[Data any] struct {
	Status     string `json:"status"`
	Skill      string `json:"skill_name"`
	Version    string `json:"skill_version"` // of this envelope's layout
	Timestamp  string `json:"timestamp"`
	DurationMS int64  `json:"duration_ms"`
	Tokens     struct {
		Input  int `json:"input"`
		Output int `json:"output"`
		Total  int `json:"total"`
	} `json:"tokens_used"` // the lab calls no model
	Output struct {
		Summary string   `json:"summary"`
		Data    Data     `json:"data"`
		Files   []string `json:"files_created"`
		Next    []string `json:"next_steps"`
	} `json:"output"`
	DryRun    *DryRun               `json:"dry_run_report,omitzero"`
	Authority contracts.NoAuthority `json:"release_authority"`
}

// DryRun is what an evaluation would do.
type DryRun struct {
	Actions []string `json:"actions_that_would_run"`
}

// Wrap puts data in an Envelope, cutting texts to what the Contract allows.
func Wrap[Data any](status, summary string, data Data, next []string, started time.Time) Envelope[Data] {
	e := Envelope[Data]{
		Status: status, Skill: "eval-lab", Version: "0.1.0",
		Timestamp: started.UTC().Format(time.RFC3339), DurationMS: time.Since(started).Milliseconds(),
	}
	if letters := []rune(summary); len(letters) > 500 {
		summary = string(letters[:497]) + "..."
	}
	e.Output.Summary, e.Output.Data, e.Output.Next = summary, data, next[:min(len(next), 5)]
	return e
}

// An Evaluation is the results of one command, added up.
type Evaluation struct {
	Evaluated       int          `json:"skills_evaluated"`
	Passed          int          `json:"passed"`
	Failed          int          `json:"failed"`
	Errors          int          `json:"errors"`
	Warnings        int          `json:"warnings"` // HIGH and MEDIUM findings
	HasCritical     bool         `json:"has_critical"`
	Regressions     []Finding    `json:"regressions"`
	Violations      []Finding    `json:"schema_violations"`
	BaselineUpdated bool         `json:"baseline_updated"`
	Results         []*Judgement `json:"skills"`
}

// Sum adds results up.
func Sum(results []*Judgement) Evaluation {
	e := Evaluation{Evaluated: len(results), Results: results}
	for _, r := range results {
		switch r.Verdict {
		case Pass:
			e.Passed++
		case Fail:
			e.Failed, e.HasCritical = e.Failed+1, true
		default:
			e.Errors++
		}
		e.BaselineUpdated = e.BaselineUpdated || r.BaselineUpdated
		for _, f := range r.Listed() {
			if f.Severity == High || f.Severity == Medium {
				e.Warnings++
			}
			if f.Breach() {
				e.Violations = append(e.Violations, f)
			} else {
				e.Regressions = append(e.Regressions, f)
			}
		}
	}
	return e
}

// Status returns the envelope's status.
func (e Evaluation) Status() string {
	switch {
	case e.Errors > 0 && e.Passed == 0:
		return "error"
	case e.Errors+e.Failed > 0:
		return "partial"
	}
	return "success"
}

// Exit returns 2 for a critical finding, and 1 if a skill was not evaluated.
func (e Evaluation) Exit() fault.Exit {
	switch {
	case e.HasCritical:
		return fault.Refused
	case e.Errors > 0:
		return fault.Negative
	}
	return fault.Done
}

// Summary says it all in a line.
func (e Evaluation) Summary() string {
	parts := []string{fmt.Sprintf("%d passed", e.Passed)}
	if e.Failed > 0 {
		parts = append(parts, fmt.Sprintf("%d failed", e.Failed))
	}
	if e.Errors > 0 {
		parts = append(parts, plain.Count(e.Errors, "error"))
	}
	if e.Warnings > 0 {
		parts = append(parts, plain.Count(e.Warnings, "warning"))
	}
	return plain.Count(e.Evaluated, "skill") + ": " + strings.Join(parts, ", ")
}

// Headline says in a few words how the skill stands with its baseline.
func (r *Judgement) Headline() string {
	switch {
	case r.Problem != "":
		return r.Problem
	case r.BaselineUpdated && Blocks(r.Findings):
		return "baseline updated; the breaking changes are on record as accepted"
	case r.BaselineUpdated:
		return "baseline updated"
	case r.doc == nil:
		return "no usable output"
	case r.ComparedWith == 0:
		return "no baseline yet, so nothing was compared"
	}
	return fmt.Sprintf("compared with the baseline in entry %d", r.ComparedWith)
}

// Told returns the listed findings without a breach that a regression already
// tells better, since that knows what the field used to be.
func (r *Judgement) Told() []Finding {
	listed := r.Listed()
	return slices.DeleteFunc(slices.Clone(listed), func(f Finding) bool {
		return (f.Validator == "required" || f.Validator == "type") && slices.ContainsFunc(listed, func(g Finding) bool {
			return g.stored == f.stored && g.Severity == f.Severity && (g.Kind == FieldMissing || g.Kind == TypeChanged)
		})
	})
}

// A Validation is one document held to the contract.
type Validation struct {
	Valid      bool      `json:"valid"`
	Skill      string    `json:"skill_name"`
	Version    string    `json:"skill_version"`
	Violations []Finding `json:"violations"`
}

// Validate holds text to the Contract and to own, which may be nil.
func Validate(text []byte, own *Schema) Validation {
	doc, findings := Read(text, own, nil, time.Time{})
	return Validation{
		Valid: len(findings) == 0, Skill: doc.Text("skill_name"), Version: doc.Text("skill_version"),
		Violations: findings[:min(len(findings), maxListed)],
	}
}

// Exit returns 2 for a critical violation, and 1 for any other.
func (v Validation) Exit() fault.Exit {
	switch {
	case Blocks(v.Violations):
		return fault.Refused
	case !v.Valid:
		return fault.Negative
	}
	return fault.Done
}
