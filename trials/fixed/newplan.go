package fixed

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
)

// Past is what earlier plans for the same skill, in any run, mean for the next.
// Its zero value is a skill's first plan, under rules 1.
type Past struct {
	Attempts int  // that the next plan is charged for
	Capped   bool // it is made under rules 2
	// Scope, if set, says whether the ledger has met the tests that the plan takes.
	Scope func([]trials.Test) trials.Scope

	Planned Planned
}

// Planned is the cases of a skill's READY plans. The zero value has none.
type Planned struct {
	uses  map[string]int                       // plans that held each case
	spent map[contracts.Digest]map[string]bool // the cases of each candidate's plans
}

// Add notes the tests of one plan for a candidate.
func (p *Planned) Add(candidate contracts.Digest, tests []trials.Test) {
	if p.uses == nil {
		p.uses, p.spent = map[string]int{}, map[contracts.Digest]map[string]bool{}
	}
	if p.spent[candidate] == nil {
		p.spent[candidate] = map[string]bool{}
	}
	for _, t := range tests {
		mark(t, p.spent[candidate])
		for _, name := range namesOf(t) {
			p.uses[name]++
		}
	}
}

// NewPlan chooses a plan. Too few tests give a deficient plan, which locks
// nothing; a size at which no result could pass is refused.
func NewPlan(contract contracts.Contract, c trials.Candidate, req PlanRequest, past Past) (Plan, error) {
	if req.Cases > contract.MaxTestsPerPhase {
		return Plan{}, fault.Refuse("test-limit", "the contract allows %d tests a phase", contract.MaxTestsPerPhase).In("cases").
			WithHint("plan fewer cases with more repeats, or open a run whose contract allows more")
	}
	p := Plan{Alpha: contract.Alpha(), Attempt: past.Attempts + 1, Capped: past.Capped}
	if err := contracts.CheckAlpha(p.Alpha); err != nil {
		return Plan{}, err
	}
	p.SchemaVersion, p.CandidateID = schemas.Version, c.ID
	s := newSelector(c, past)
	switch {
	case req.Catalog != nil:
		if err := req.Catalog.check(contract.MaxTestsPerPhase); err != nil {
			return Plan{}, err
		}
		p.Source, p.Repeats = contracts.DigestOf(req.Catalog), cmp.Or(req.Repeats, 1)
		p.Cases = cmp.Or(req.Cases, p.defaultCases())
		s.fromCatalog(*req.Catalog, p.Cases)
	case req.Baseline != nil && !p.Capped:
		p.Source, p.Repeats = contracts.DigestOf(req.Baseline), cmp.Or(req.Repeats, baselineRepeats)
		p.Cases = s.fromBaseline(*req.Baseline, req.Cases, min(maxDefaultCases, contract.MaxTestsPerPhase))
	default:
		return Plan{}, fault.Refuse("schema-keys", "a fixed plan is made from a catalog; measured runs take the sequential test").In("catalog")
	}
	if fewest := p.fewestCases(); p.Cases < fewest {
		return Plan{}, fault.Refuse("plan-unwinnable", "%d targeted and %d confirmation cases could not pass even by winning them all (attempt %d, limit %s)",
			p.Cases, p.Cases, p.Attempt, p.VoteBar()).WithHint("plan at least %d cases of each", fewest)
	}
	p.take(s)
	return p, nil
}

func (p Plan) defaultCases() int {
	if p.Capped {
		return max(minDefaultCases, p.fewestCases())
	}
	return minDefaultCases
}

// take completes the plan with the tests that s has chosen.
func (p *Plan) take(s *selector) {
	p.Targeted, p.Preservation, p.Confirmation = s.ids(Targeted), s.ids(Preservation), s.ids(Confirmation)
	p.Tests = slices.Concat(s.chosen[Targeted], s.chosen[Preservation], s.chosen[Confirmation])
	p.Status, p.Reasons = trials.Ready, s.shortfalls(p.Cases)
	if len(p.Reasons) > 0 {
		p.Status = trials.Deficient
	}
	if s.past.Scope != nil {
		p.Scope = s.past.Scope(p.Tests)
	}
	p.ID = "verification-" + schemas.Hash(p.Selection)[:16]
	p.Digest = contracts.DigestOf(p)
}

func (c Catalog) check(limit int) error {
	seen, counts := map[string]bool{}, map[trials.Kind]int{}
	for i, t := range c.Tests {
		if seen[t.ID] {
			return fault.Refuse("duplicate-test", "%s appears twice", t.ID).In(indexed("tests", i, "test_id"))
		}
		seen[t.ID] = true
		counts[t.Kind]++
		if counts[t.Kind] > limit {
			return fault.Refuse("test-limit", "the contract allows %d %s tests", limit, t.Kind).In(indexed("tests", i, "kind"))
		}
	}
	return nil
}
