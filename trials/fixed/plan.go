// Package fixed is the rule of the fixed plan: targeted cases in an initial phase,
// fresh cases in a confirmation phase, and a sign test over both. It is the whole
// of rules 1, and what rules 2 do with a catalog. It is pure.
//
// Read it in order: plan.go, newplan.go, selection.go, try.go, progress.go, stated.go, measured.go,
// decide.go. What rules 2 add to it is in excuses.go, and in [Plan.Capped].
package fixed

import (
	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// The parts that a test can play.
const (
	Targeted     trials.Kind = "targeted"     // should improve; runs in the initial phase
	Preservation trials.Kind = "preservation" // must not get worse; runs in both phases
	Confirmation trials.Kind = "confirmation" // fresh; should improve too; runs second
)

var phases = [...]trials.Phase{trials.InitialPhase, trials.ConfirmationPhase}

// RunsIn reports whether the test runs in the phase.
func RunsIn(t trials.Test, phase trials.Phase) bool {
	return t.Kind == Preservation || (t.Kind == Targeted) == (phase == trials.InitialPhase)
}

// The sizes of a plan.
const (
	PreservationCases = 3
	minDefaultCases   = 5  // targeted, and as many confirmation
	maxDefaultCases   = 20 // when rules 1 plan from a baseline
	baselineRepeats   = 3  // likewise; a catalog's tests run once
)

// A Catalog is tests whose kinds their author chose.
type Catalog struct {
	SchemaVersion int           `json:"schema_version"`
	Tests         []CatalogTest `json:"tests"`
}

// A CatalogTest is a Test with its description.
type CatalogTest struct {
	trials.Test
	TaskFamily       string `json:"task_family"`
	ToolSurface      string `json:"tool_surface"`
	Environment      string `json:"environment"`
	ExpectedBehavior string `json:"expected_behavior"`
}

// A PlanRequest has a Catalog or, under rules 1, a Baseline. Zero sizes mean the default.
type PlanRequest struct {
	CandidateID string           `json:"candidate_id"`
	Catalog     *Catalog         `json:"catalog,omitzero"`
	Baseline    *trials.Baseline `json:"baseline,omitzero"`
	Cases       int              `json:"cases,omitzero"`
	Repeats     int              `json:"repeats,omitzero"`
}

// Offered returns the tests that the request has to choose from.
func (r PlanRequest) Offered() (all []trials.BaselineCase) {
	if r.Baseline != nil {
		return r.Baseline.Cases
	}
	if r.Catalog != nil {
		for _, t := range r.Catalog.Tests {
			all = append(all, trials.BaselineCase{Test: t.Test})
		}
	}
	return all
}

// A Selection is which tests a plan chose. The plan's id is its hash.
type Selection struct {
	SchemaVersion int              `json:"schema_version"`
	CandidateID   string           `json:"candidate_id"`
	Targeted      []string         `json:"targeted_test_ids"`
	Preservation  []string         `json:"preservation_test_ids"`
	Confirmation  []string         `json:"confirmation_test_ids"`
	Overlap       int              `json:"confirmation_overlap_count"` // always 0: confirmation cases are fresh
	Status        string           `json:"status"`
	Reasons       []string         `json:"reason_codes"`
	Source        contracts.Digest `json:"catalog_sha256"` // of the catalog or baseline
}

// A Plan freezes the cases, the repeats and the bar before any result exists.
type Plan struct {
	Selection
	ID      string        `json:"plan_id"`
	Cases   int           `json:"cases"` // targeted cases wanted, and as many confirmation
	Repeats int           `json:"repeats"`
	Alpha   stats.Ratio   `json:"max_false_accept"`
	Attempt int           `json:"attempt"`
	Tests   []trials.Test `json:"tests"`
	// Capped marks a plan of rules 2, which cap what retries and lost runs can gain.
	Capped bool             `json:"capped,omitzero"`
	Scope  trials.Scope     `json:"scope,omitzero"`
	Digest contracts.Digest `json:"plan_sha256,omitzero"` // of all the rest
}

// Summary returns what every rule's plan has.
func (p Plan) Summary() trials.Plan {
	return trials.Plan{
		ID: p.ID, Digest: p.Digest, Lacks: p.Reasons, Tests: p.Tests, Goal: trials.GoalBetter, Scope: p.Scope,
		Attempt: p.Attempt, Alpha: p.Alpha, Limit: p.VoteBar(), Independent: true,
	}
}

// VoteBar is the most that the whole vote's p may be: retries are charged.
func (p Plan) VoteBar() stats.Ratio {
	if p.Capped {
		return p.Alpha.Scale(1, p.retryCharge())
	}
	return p.Alpha.Scale(1, max(1, p.Attempt))
}

// ConfirmationBar is the most that the confirmation cases' own p may be.
func (p Plan) ConfirmationBar() stats.Ratio { return p.Alpha.Scale(2, p.retryCharge()) }

// retryCharge is k(k+1) for attempt k of a capped plan, from the second on.
func (p Plan) retryCharge() int {
	if !p.Capped || p.Attempt < 2 {
		return 1
	}
	return p.Attempt * (p.Attempt + 1)
}

// Runs returns what the plan costs, in runs of one case on one arm.
func (p Plan) Runs() int {
	return 2 * p.Repeats * (len(p.Targeted) + len(p.Confirmation) + 2*len(p.Preservation))
}

// DetectableGain returns the gain on every case that would pass four times in
// five, if each run passes or fails like a coin.
func (p Plan) DetectableGain() float64 {
	return max(stats.DetectableGain(2*p.Cases, p.Repeats, p.VoteBar()), stats.DetectableGain(p.Cases, p.Repeats, p.ConfirmationBar()))
}

// fewestCases returns the smallest Cases with which such a plan could be won.
func (p Plan) fewestCases() int {
	return max(stats.FewestCases(p.ConfirmationBar()), (stats.FewestCases(p.VoteBar())+1)/2)
}
