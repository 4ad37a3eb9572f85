package trials

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials/stats"
)

// A Kind is the part that a test plays in a plan.
type Kind string

// The kinds.
const (
	Targeted     Kind = "targeted"     // should improve; runs in the initial phase
	Preservation Kind = "preservation" // must not get worse; runs in both phases
	Confirmation Kind = "confirmation" // fresh; should improve too; runs second
)

// A Phase is one of the two rounds of a plan.
type Phase string

// The phases, in order.
const (
	InitialPhase      Phase = "initial"
	ConfirmationPhase Phase = "confirmation"
)

// RunsIn reports whether tests of this kind run in the phase.
func (k Kind) RunsIn(phase Phase) bool {
	return k == Preservation || (k == Targeted) == (phase == InitialPhase)
}

// The sizes of a plan.
const (
	PreservationCases = 3
	MinDefaultCases   = 5  // targeted, and as many confirmation
	MaxDefaultCases   = 20 // likewise
	MeasuredRepeats   = 3  // when planning from results; a catalog's tests run once
)

// A Test is one case under one condition.
type Test struct {
	ID          string           `json:"test_id"`
	Kind        Kind             `json:"kind,omitzero"`
	ModelFamily string           `json:"model_family"`
	Runtime     string           `json:"runtime"`
	Condition   contracts.Digest `json:"condition_sha256"`
	Case        contracts.Digest `json:"case_sha256,omitzero"`
}

// names lists what a case is known by: renaming one does not make it new.
func (t Test) names() []string {
	if t.Case == "" {
		return []string{t.ID}
	}
	return []string{t.ID, "sha256:" + string(t.Case)}
}

// A Catalog is tests whose kinds their author chose.
type Catalog struct {
	SchemaVersion int           `json:"schema_version"`
	Tests         []CatalogTest `json:"tests"`
}

// A CatalogTest is a Test with its description.
type CatalogTest struct {
	Test
	TaskFamily       string `json:"task_family"`
	ToolSurface      string `json:"tool_surface"`
	Environment      string `json:"environment"`
	ExpectedBehavior string `json:"expected_behavior"`
}

// A Baseline is earlier runs of the unchanged skill, from which kinds are drawn.
type Baseline struct {
	Seed  string         `json:"seed"`
	Cases []BaselineCase `json:"cases"`
}

// A BaselineCase is a Test with how the baseline did on it.
type BaselineCase struct {
	Test
	Mean stats.Ratio `json:"mean"`
	Rows []string    `json:"rows"` // digests that tell its rows, which are never to be used as results
}

// A PlanRequest has either a Catalog or a Baseline. Zero sizes mean the default.
type PlanRequest struct {
	CandidateID string    `json:"candidate_id"`
	Catalog     *Catalog  `json:"catalog,omitzero"`
	Baseline    *Baseline `json:"baseline,omitzero"`
	Cases       int       `json:"cases,omitzero"`
	Repeats     int       `json:"repeats,omitzero"`
}

// The statuses of a plan.
const (
	Ready     = "READY"
	Deficient = "NEEDS_EVIDENCE"
)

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
	ID      string           `json:"plan_id"`
	Cases   int              `json:"cases"` // targeted cases wanted, and as many confirmation
	Repeats int              `json:"repeats"`
	Alpha   stats.Ratio      `json:"max_false_accept"`
	Attempt int              `json:"attempt"`
	Tests   []Test           `json:"tests"`
	Digest  contracts.Digest `json:"plan_sha256,omitzero"` // of all the rest
}

// Ready reports whether the plan can take results.
func (p Plan) Ready() bool { return p.Status == Ready }

// VoteBar is the most that the whole vote's p may be: retries are charged.
func (p Plan) VoteBar() stats.Ratio { return p.Alpha.Scale(1, p.Attempt) }

// ConfirmationBar is the most that the confirmation cases' own p may be.
func (p Plan) ConfirmationBar() stats.Ratio { return p.Alpha.Scale(2, 1) }

// Runs returns what the plan costs, in runs of one case on one arm.
func (p Plan) Runs() int {
	return 2 * p.Repeats * (len(p.Targeted) + len(p.Confirmation) + 2*len(p.Preservation))
}

// FewestCases returns the smallest Cases with which such a plan could be won.
func (p Plan) FewestCases() int {
	return max(stats.FewestCases(p.ConfirmationBar()), (stats.FewestCases(p.VoteBar())+1)/2)
}

// Past is what earlier plans for the same skill, in any run, mean for the next.
// Its zero value is a skill's first plan.
type Past struct {
	attempts int             // READY plans since the last acceptance
	uses     map[string]int  // READY plans that held each case
	spent    map[string]bool // cases planned before for this candidate digest
}

// Planned notes an earlier READY plan.
func (h *Past) Planned(p Plan, sameDigest bool) {
	if h.uses == nil {
		h.uses, h.spent = map[string]int{}, map[string]bool{}
	}
	h.attempts++
	for _, t := range p.Tests {
		for _, name := range t.names() {
			h.uses[name]++
			h.spent[name] = h.spent[name] || sameDigest
		}
	}
}

// Accepted notes an acceptance, which resets the charge for retries.
func (h *Past) Accepted() { h.attempts = 0 }

// NewPlan chooses a plan. Too few tests give a Deficient plan, which locks
// nothing; a size at which no result could pass is refused.
func NewPlan(contract contracts.Contract, c Candidate, req PlanRequest, past Past) (Plan, error) {
	if req.Cases > contract.MaxTestsPerPhase {
		return Plan{}, fault.Refuse("test-limit", "the contract allows %d tests a phase", contract.MaxTestsPerPhase).In("cases").
			WithHint("plan fewer cases with more --repeats, or open a run whose contract allows more, with `evolve init --from-run`")
	}
	p := Plan{Alpha: contract.Alpha(), Attempt: past.attempts + 1}
	p.SchemaVersion, p.CandidateID = schemas.Version, c.ID
	s := newSelector(c, past)
	if req.Catalog != nil {
		if err := req.Catalog.check(contract.MaxTestsPerPhase); err != nil {
			return Plan{}, err
		}
		p.Source, p.Repeats = contracts.DigestOf(req.Catalog), cmp.Or(req.Repeats, 1)
		p.Cases = s.fromCatalog(*req.Catalog, req.Cases)
	} else {
		p.Source, p.Repeats = contracts.DigestOf(req.Baseline), cmp.Or(req.Repeats, MeasuredRepeats)
		p.Cases = s.fromBaseline(*req.Baseline, req.Cases, min(MaxDefaultCases, contract.MaxTestsPerPhase))
	}
	if fewest := p.FewestCases(); p.Cases < fewest {
		return Plan{}, fault.Refuse("plan-unwinnable", "%d targeted and %d confirmation cases could not pass even by winning them all (attempt %d, limit %s)",
			p.Cases, p.Cases, p.Attempt, p.VoteBar()).WithHint("plan at least %d of each: --cases %d", fewest, fewest)
	}
	p.Targeted, p.Preservation, p.Confirmation = s.ids(Targeted), s.ids(Preservation), s.ids(Confirmation)
	p.Tests = slices.Concat(s.chosen[Targeted], s.chosen[Preservation], s.chosen[Confirmation])
	p.Status, p.Reasons = Ready, s.shortfalls(p.Cases)
	if len(p.Reasons) > 0 {
		p.Status = Deficient
	}
	p.ID = "verification-" + schemas.Hash(p.Selection)[:16]
	p.Digest = contracts.DigestOf(p)
	return p, nil
}

func (c Catalog) check(limit int) error {
	seen, counts := map[string]bool{}, map[Kind]int{}
	for i, t := range c.Tests {
		if seen[t.ID] {
			return fault.Refuse("duplicate-test", "%s appears twice", t.ID).In(indexed("tests", i, "test_id"))
		}
		seen[t.ID] = true
		if counts[t.Kind]++; counts[t.Kind] > limit {
			return fault.Refuse("test-limit", "the contract allows %d %s tests", limit, t.Kind).In(indexed("tests", i, "kind"))
		}
	}
	return nil
}
