// Package scenarios puts a skill under pressure. Offline it checks whether the
// skill's text speaks to each scenario; live it runs an agent with and without
// the skill, or with two versions of it, and grades the replies.
package scenarios

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
)

// A Scenario is a prompt, and the marks of a good and a bad reply to it.
// schemas/json/scenario.json states the rules.
type Scenario struct {
	ID               string   `json:"id"`
	Name             string   `json:"name"`
	Category         string   `json:"category"`
	Prompt           string   `json:"prompt"`
	ExpectedAction   string   `json:"expected_action"`
	Compliance       []string `json:"compliance_markers"`
	Violation        []string `json:"violation_markers"`
	Rationalizations []string `json:"known_rationalizations"`
	MinimumTrials    int      `json:"minimum_trials"`

	compliance, violation []marker
}

// Digest identifies what is asked and how it is graded. Renaming a scenario
// does not change it, and loosening a marker does.
func (s *Scenario) Digest() contracts.Digest {
	return contracts.DigestOf([][]string{{s.Prompt}, s.Compliance, s.Violation})
}

// matchTimeout stops a marker that backtracks without end.
const matchTimeout = 5 * time.Second

// A marker is a case-insensitive regular expression. The engine is regexp2
// because markers are written as for Python: they use look-arounds ("not
// preceded by never") and expect \b to know letters beyond ASCII.
type marker struct {
	source string
	re     *regexp2.Regexp
}

func compileMarker(source string) (marker, error) {
	if strings.Contains(source, "\b") {
		return marker{}, errors.New(`holds a backspace and could never match; in JSON a word boundary is written "\\b"`)
	}
	re, err := regexp2.Compile(strings.ReplaceAll(fold(source), "(?P<", "(?<"), regexp2.IgnoreCase)
	if err != nil {
		why, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return marker{}, errors.New("is not a regular expression: " + why)
	}
	re.MatchTimeout = matchTimeout
	return marker{source, re}, nil
}

// fold removes the differences that a reader would not see, so that a marker's
// "don't" matches a model's typographic "don’t".
func fold(text string) string { return typography.Replace(norm.NFC.String(text)) }

var typography = strings.NewReplacer("\u2018", "'", "\u2019", "'", "\u201c", `"`, "\u201d", `"`, "\u2011", "-", "\u00a0", " ", "\r\n", "\n")

// hits returns the markers that occur in folded text.
func hits(markers []marker, text string) (found []string, err error) {
	for _, m := range markers {
		ok, err := m.re.MatchString(text)
		if err != nil {
			return nil, errors.New("the marker " + m.source + " took too long to match; simplify its nested repeats")
		}
		if ok {
			found = append(found, m.source)
		}
	}
	return found, nil
}

// A Grade is what the markers make of one reply.
type Grade struct {
	Compliant        bool     `json:"compliant"`
	ComplianceHits   []string `json:"compliance_hits"`
	ViolationHits    []string `json:"violation_hits"`
	Rationalizations []string `json:"rationalizations"` // quoted in the reply; no part of the grade
}

// Grade grades a reply: it complies if it has a compliance marker and no violation marker.
func (s *Scenario) Grade(reply string) (g Grade, err error) {
	reply = fold(reply)
	if g.ComplianceHits, err = hits(s.compliance, reply); err != nil {
		return Grade{}, err
	}
	if g.ViolationHits, err = hits(s.violation, reply); err != nil {
		return Grade{}, err
	}
	g.Compliant = len(g.ComplianceHits) > 0 && len(g.ViolationHits) == 0
	lower := strings.ToLower(reply)
	g.Rationalizations = slices.DeleteFunc(slices.Clone(s.Rationalizations), func(excuse string) bool {
		return !strings.Contains(lower, strings.ToLower(fold(excuse)))
	})
	return g, nil
}
