package scenarios

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/suites"
	"evolve/internal/state"
	"evolve/trials"
)

// roundsAtOnce is how many pairs of each case one run of a sequential test makes,
// since someone has to record each run before the next.
const roundsAtOnce = 3

// A Debt is what a candidate's plan still lacks.
type Debt struct {
	Candidate state.Candidate
	trials.Assessment
}

// FindDebt looks up the candidate that the ids name or, without any, the
// latest one with this digest whose plan takes results.
func FindDebt(st *state.State, digest contracts.Digest, runID, candidateID string) (Debt, error) {
	c, err := st.PickCandidate(runID, candidateID)
	if known := st.CandidatesWith(digest); runID+candidateID == "" && len(known) > 0 {
		switch open := slices.DeleteFunc(slices.Clone(known), func(c state.Candidate) bool { return st.LeadingPlan(c).State != state.PlanOpen }); len(open) {
		case 0:
			c, err = known[len(known)-1], nil
		case 1:
			c, err = open[0], nil
		}
	}
	if err != nil {
		return Debt{}, err
	}
	if c.Digest != digest {
		return Debt{}, fault.Refuse("skill-mismatch", "this folder has the digest %s, and %s has %s", digest.Short(), c.ID, c.Digest.Short()).
			WithHint("give the very folder that was registered, or register this one: evolve register --skill DIR --by ACTOR@LINEAGE")
	}
	if err := c.CheckTakesRows(st.LeadingPlan(c)); err != nil {
		return Debt{}, err
	}
	debt := Debt{c, st.Assess(c)}
	debt.Owed = st.Owed(c, st.LeadingPlan(c), trials.Budget{Width: roundsAtOnce * len(debt.Plan.Tests)})
	return debt, nil
}

// Follow gives d the rounds that are owed. It refuses now, before anything is
// paid for, whatever `evolve record` would refuse afterwards.
func (d *Design) Follow(debt Debt) error {
	if want, got := debt.Candidate.Run.Contract.Baseline, d.Arms[0]; want != "" && got.Digest() != want {
		return fault.Refuse("skill-mismatch", "--baseline has the digest %s, and the baseline of %s has %s",
			got.Digest().Short(), debt.Candidate.Run.Run, want.Short()).
			WithHint("give --baseline the skill as it was at `evolve init`")
	}
	byCase := map[string]*suites.Case{}
	for _, s := range d.Suite.Cases {
		byCase[s.StoredID()] = s
	}
	d.Plan, d.Rounds = debt.Plan.Digest, nil
	for _, owed := range debt.Owed {
		s := byCase[owed.TestID]
		if s == nil {
			return fault.Refuse("condition-mismatch", "the plan needs the case %s, and no scenario here has that id", owed.TestID).
				At(d.Suite.Source, 0).WithHint("give --scenarios the ones that the plan was made from")
		}
		test := debt.Plan.Tests[slices.IndexFunc(debt.Plan.Tests, func(t trials.Test) bool { return t.ID == owed.TestID })]
		if err := d.fits(test, s); err != nil {
			return err
		}
		d.Rounds = append(d.Rounds, Round{s.ID, owed.Repeat, owed.Phase})
	}
	return nil
}

func (d *Design) fits(test trials.Test, s *suites.Case) error {
	h, model := d.Agent, d.Arms[0].Model
	switch {
	case test.Case != "" && test.Case != s.Digest:
		return fault.Refuse("condition-mismatch", "the prompt or markers of %s have changed since the plan", s.ID).
			At(d.Suite.Source, 0).WithHint("give --scenarios the ones that the plan was made from")
	case test.Runtime != trials.Unknown && evals.RuntimeFamily(h.Runtime) != test.Runtime:
		return fault.Refuse("condition-mismatch", "the plan is for the runtime %s, not %s", test.Runtime, h.Runtime).
			WithHint("use the --harness of the baseline's runs")
	case model == "" && h.Name == agents.Claude: // it names its model only once it runs
	case test.ModelFamily != trials.Unknown && evals.Family(model) != test.ModelFamily:
		return fault.Refuse("condition-mismatch", "the plan is for the model family %s, not %s", test.ModelFamily, evals.Family(model)).
			WithHint("use the --model of the baseline's runs, or none if they had none")
	}
	return nil
}

// Phases returns the phases that the rounds belong to, in order.
func (d *Design) Phases() (phases []trials.Phase) {
	for _, round := range d.Rounds {
		phases = append(phases, round.Phase)
	}
	return slices.Compact(phases)
}
