package trials

import (
	"slices"

	"evolve/contracts"
)

// A Test is one case under one condition: a model family and a runtime.
type Test struct {
	ID          string           `json:"test_id"`
	Kind        Kind             `json:"kind,omitzero"`
	ModelFamily string           `json:"model_family"`
	Runtime     string           `json:"runtime"`
	Condition   contracts.Digest `json:"condition_sha256"`
	Case        contracts.Digest `json:"case_sha256,omitzero"` // of its content, where that is known
}

// Unknown is the family of a model or runtime that the source does not name.
const Unknown = "unknown"

// NewTest returns the test of a case that no catalog describes.
func NewTest(id string, content contracts.Digest, modelFamily, runtime string) Test {
	condition := contracts.DigestOf([]string{"evolve/condition/v1", id, string(content), modelFamily, runtime})
	return Test{ID: id, Case: content, ModelFamily: modelFamily, Runtime: runtime, Condition: condition}
}

// Fits reports whether r ran on the test's model family and runtime, as far as both say.
func (t Test) Fits(r Row) bool {
	fits := func(ran, planned string) bool { return ran == "" || planned == Unknown || ran == planned }
	return fits(r.ModelFamily, t.ModelFamily) && fits(r.RuntimeFamily, t.Runtime)
}

// SpanTwoOfEach reports whether the tests run on two model families and two runtimes.
func SpanTwoOfEach(tests []Test) bool {
	twoModels, twoRuntimes := Spans(tests)
	return twoModels && twoRuntimes
}

// Spans is SpanTwoOfEach, with an answer for each.
func Spans(tests []Test) (twoModels, twoRuntimes bool) {
	return slices.ContainsFunc(tests, func(t Test) bool { return t.ModelFamily != tests[0].ModelFamily }),
		slices.ContainsFunc(tests, func(t Test) bool { return t.Runtime != tests[0].Runtime })
}

// A Kind is the part that a test plays in a plan whose tests play different parts.
type Kind string

// A Phase is a stage of a plan. A plan without stages has only the initial one.
type Phase string

// The phases, in order.
const (
	InitialPhase      Phase = "initial"
	ConfirmationPhase Phase = "confirmation"
)

// An Arm is one side of a pair.
type Arm string

// The arms.
const (
	BaselineArm  Arm = "baseline"
	CandidateArm Arm = "candidate"
)

// A CaseSet remembers cases by their content or, where that is unknown, by their
// id. The zero value is empty.
type CaseSet struct {
	contents map[contracts.Digest]bool
	ids      map[string]bool // true if the id was met without its content
}

// Add notes the test's case.
func (s *CaseSet) Add(t Test) {
	if s.ids == nil {
		s.contents, s.ids = map[contracts.Digest]bool{}, map[string]bool{}
	}
	s.contents[t.Case] = true
	s.ids[t.ID] = s.ids[t.ID] || t.Case == ""
}

// Has reports whether the test's case may be one of the set's.
func (s CaseSet) Has(t Test) bool {
	contentUnknown, met := s.ids[t.ID]
	if t.Case == "" {
		return met
	}
	return contentUnknown || s.contents[t.Case]
}
