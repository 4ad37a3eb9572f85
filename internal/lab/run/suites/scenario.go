package suites

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"
	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/files/stream"
	"evolve/schemas"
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

	compliance, violation []Pattern
}

// addScenarios takes in a file that holds one scenario or a list. A list is
// checked one scenario at a time, so that the first fault ends the work.
func (r *reader) addScenarios(text []byte, file string) error {
	list := stream.NewJSON(bytes.NewReader(text))
	if list.PeekKind() != '[' || !isList(text) {
		return located(r.addScenario(text, file), file, 1, "")
	}
	index := -1
	return list.Elements(func() error {
		index++
		line := list.Line()
		element, err := list.ReadValue()
		if err != nil {
			return err
		}
		if element.Kind() != '{' {
			return fault.Refuse("invalid-scenarios", "must be an object").In(fmt.Sprintf("[%d]", index)).At(file, line)
		}
		return located(r.addScenario(element, file), file, line, fmt.Sprintf("[%d].", index))
	})
}

// isList reports whether text is a sound list with something in it. Any other
// is for the schema to refuse.
func isList(text []byte) bool {
	var items []stream.Present
	return json.Unmarshal(text, &items) == nil && len(items) > 0
}

// located places a fault in a scenario that starts at the given line and field.
func located(err error, file string, line int, field string) error {
	if err == nil {
		return nil
	}
	f := fault.From(err)
	return f.In(strings.TrimSuffix(field+f.Field, ".")).At(file, line+max(0, f.Line-1))
}

func (r *reader) addScenario(text []byte, file string) error {
	refuse := func(err error, path ...string) error {
		return fault.Refuse("invalid-scenarios", "%w", err).In(schemas.FieldName(path)).At(file, schemas.LineOf(text, path))
	}
	s := new(Scenario)
	if err := schemas.Get("scenario").Decode(text, s); err != nil {
		return err
	}
	for _, list := range []struct {
		field   string
		sources []string
		into    *[]Pattern
	}{{"compliance_markers", s.Compliance, &s.compliance}, {"violation_markers", s.Violation, &s.violation}} {
		for i, source := range list.sources {
			marker, err := r.compile(source, regexp2.IgnoreCase)
			if err != nil {
				return refuse(err, list.field, strconv.Itoa(i))
			}
			*list.into = append(*list.into, marker)
		}
	}
	s.ID = strings.TrimSpace(s.ID)
	c := &Case{
		ID: s.ID, Name: s.Name, Label: s.ID, Prompt: s.Prompt, Scenario: s, file: file,
		Checks: []Check{{Kind: Markers, Text: s.ExpectedAction}},
		Digest: contracts.DigestOf([][]string{{s.Prompt}, s.Compliance, s.Violation}),
	}
	if err := r.admit(c); err != nil {
		return refuse(err, "id")
	}
	return nil
}

// A Grade is what the markers make of one reply.
type Grade struct {
	Compliant        bool     `json:"compliant"`
	ComplianceHits   []string `json:"compliance_hits"`
	ViolationHits    []string `json:"violation_hits"`
	Rationalizations []string `json:"rationalizations"` // quoted in the reply; no part of the grade
}

// Blanked returns the grade with the markers that it quotes passed through blank.
func (g Grade) Blanked(blank func(string) string) Grade {
	for _, hits := range []*[]string{&g.ComplianceHits, &g.ViolationHits, &g.Rationalizations} {
		*hits = slices.Clone(*hits)
		for i, hit := range *hits {
			(*hits)[i] = blank(hit)
		}
	}
	return g
}

// Grade grades a reply: it complies if it has a compliance marker and no violation marker.
func (s *Scenario) Grade(reply string) (g Grade, err error) {
	reply = Fold(reply)
	if g.ComplianceHits, err = s.ComplianceHits(reply); err != nil {
		return Grade{}, err
	}
	if g.ViolationHits, err = hits(s.violation, reply); err != nil {
		return Grade{}, err
	}
	g.Compliant = len(g.ComplianceHits) > 0 && len(g.ViolationHits) == 0
	lower := strings.ToLower(reply)
	g.Rationalizations = slices.DeleteFunc(slices.Clone(s.Rationalizations), func(excuse string) bool {
		return !strings.Contains(lower, strings.ToLower(Fold(excuse)))
	})
	return g, nil
}

// ComplianceHits returns the compliance markers that occur in folded text.
func (s *Scenario) ComplianceHits(text string) ([]string, error) { return hits(s.compliance, text) }

func hits(markers []Pattern, text string) (found []string, err error) {
	for _, marker := range markers {
		ok, err := marker.Match(text)
		if err != nil {
			return nil, err
		}
		if ok {
			found = append(found, marker.source)
		}
	}
	return found, nil
}
