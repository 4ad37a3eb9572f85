package outputs

import (
	"fmt"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/text/plain"
)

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
