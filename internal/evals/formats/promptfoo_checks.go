package formats

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// A promptfooGrading is the verdict on a row, or on one of its assertions.
type promptfooGrading struct {
	Pass      stream.Present `json:"pass"`
	Score     scalar.Amount  `json:"score"`
	Reason    stream.Text    `json:"reason"`
	Assertion jsontext.Value `json:"assertion"`
	Metadata  struct {
		GraderError stream.Present `json:"graderError"`
	} `json:"metadata"`
	Parts []promptfooGrading `json:"componentResults"`
}

// judgeTrouble returns the class of the first error of a judge's, or "". promptfoo
// writes one as a failed assertion.
func (g *promptfooGrading) judgeTrouble() trials.ErrorClass {
	for i := range g.Parts {
		if class := g.Parts[i].judgeTrouble(); class != "" {
			return class
		}
	}
	if bool(g.Metadata.GraderError) || !bool(g.Pass) && judgeFailed(string(g.Reason)) {
		return evals.Trouble{Judge: true, Message: firstOf(g.Reason, "no reason")}.Class()
	}
	return ""
}

// judgeFailed is for versions and formats with no graderError. Their reason is then the
// provider's message, where a judge that works writes prose that may quote anything.
func judgeFailed(reason string) bool {
	for _, start := range [...]string{"API call error", "API error", "API response error", "Error calling ", "Rate limit exceeded"} {
		if strings.HasPrefix(reason, start) {
			return true
		}
	}
	return false
}

// promptfooChecks makes the check that an assertion is, once for each spelling of it.
type promptfooChecks map[string]evals.Check

func (known promptfooChecks) of(assertion jsontext.Value) evals.Check {
	if check, ok := known[string(assertion)]; ok {
		return check
	}
	var a struct {
		Type      stream.Text    `json:"type"`
		Metric    stream.Text    `json:"metric"`
		Value     jsontext.Value `json:"value"`
		Threshold stream.Text    `json:"threshold"`
		Transform stream.Text    `json:"transform"`
		Weight    scalar.Amount  `json:"weight"`
	}
	_ = stream.Unmarshal(assertion, &a) // what has no type is no check
	var check evals.Check
	if weight := a.Weight.Or(scalar.AmountOf(1)).Value; a.Type != "" && weight > 0 {
		value := canonical(a.Value)
		check.Name = firstOf(string(a.Metric), strings.TrimSuffix(string(a.Type)+": "+shorten(value), ": "))
		check.Definition = evals.FingerprintOf(string(a.Type), value, string(a.Threshold), string(a.Transform))
		check.Weight = weight
	}
	known[string(assertion)] = check
	return check
}

// checks returns the assertions that the row's score was made from. A set of
// them is listed beside its members, and is left out.
func (g *promptfooGrading) checks(s *sheet, known promptfooChecks) []evals.Check {
	checks := make([]evals.Check, 0, len(g.Parts))
	for i := range g.Parts {
		part := &g.Parts[i]
		if check := known.of(part.Assertion); check.Name != "" && !strings.HasPrefix(check.Name, "assert-set") {
			check.Verdict, check.Score = evals.VerdictOf(bool(part.Pass)), s.checkScore(part.Score)
			checks = append(checks, check)
		}
	}
	return checks
}
