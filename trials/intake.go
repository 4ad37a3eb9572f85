package trials

import (
	"cmp"
	"fmt"

	"evolve/contracts/fault"
)

// An Intake is what new rows for one plan are held against. Nothing in it may be changed.
type Intake struct {
	Plan     Plan
	Progress Progress
	Tests    map[string]Test // the plan's, by id
	Rules    RowRules
	Measured []Measurement // that the plan has taken so far
}

// Check refuses a batch unless the plan can use every pair, and every
// row is fit and stands in it once.
func (in Intake) Check(m Measurement) error {
	if in.Progress == nil {
		return fault.Refuse("plan-not-found", "results count only against a plan frozen before them")
	}
	usable, err := in.Progress.Usable(m)
	if err != nil {
		return err
	}
	inBatch := make(map[string]bool, 2*len(m.Pairs))
	for i, pair := range m.Pairs {
		refusal := in.Rules.CheckPair(in.Tests[pair.TestID], pair)
		switch {
		case !usable[i]:
			refusal = fault.Refuse("duplicate-phase", "case %s is owed no more runs in the %s phase", pair.TestID, cmp.Or(m.Phase, InitialPhase))
		case inBatch[pair.Baseline.ID] || inBatch[pair.Candidate.ID]:
			refusal = fault.Refuse("rows-reused", "a row of case %s stands in two pairs", pair.TestID)
		}
		if refusal != nil {
			return refusal.In(fmt.Sprintf("pairs[%d]", i))
		}
		inBatch[pair.Baseline.ID], inBatch[pair.Candidate.ID] = true, true
	}
	return nil
}
