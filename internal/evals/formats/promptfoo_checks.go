package formats

import (
	"cmp"
	"slices"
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

// checksOf returns the assertions that the row's score was made from. A set of them is
// listed before its members, which share its weight, and is itself left out.
func (r *promptfooRow) checksOf(s *sheet, known promptfooChecks) []evals.Check {
	parts := r.Grading.Parts
	checks := make([]evals.Check, 0, len(parts))
	var members, sets int // left of the latest set; and met so far
	var share float64
	for i := range parts {
		part := &parts[i]
		check := known.of(part.Assertion)
		if members == 0 && len(part.Parts) > 0 && (len(part.Assertion) <= len("null") || strings.HasPrefix(check.Name, "assert-set")) {
			members, share = len(part.Parts), r.setWeight(sets)/part.weightOfParts(known)
			sets++
			continue
		}
		if members > 0 {
			members--
			check.Weight *= share
		}
		if check.Name != "" && check.Weight > 0 && !strings.HasPrefix(check.Name, "assert-set") {
			check.Verdict, check.Score = evals.VerdictOf(bool(part.Pass)), s.checkScore(part.Score)
			checks = append(checks, check)
		}
	}
	return checks
}

func (g *promptfooGrading) weightOfParts(known promptfooChecks) (weight float64) {
	for i := range g.Parts {
		weight += known.of(g.Parts[i].Assertion).Weight
	}
	return cmp.Or(weight, 1)
}

// setWeight returns the weight of the test's nth set of assertions.
func (r *promptfooRow) setWeight(nth int) float64 {
	type assertion struct {
		Type   stream.Text   `json:"type"`
		Weight scalar.Amount `json:"weight"`
	}
	var all []assertion
	_ = stream.Unmarshal(r.TestCase.Assert, &all) // early versions do not list them
	sets := slices.DeleteFunc(all, func(a assertion) bool { return a.Type != "assert-set" })
	if nth < len(sets) && sets[nth].Weight.Known {
		return sets[nth].Weight.Value
	}
	return 1
}
