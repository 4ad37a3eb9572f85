package service

import (
	"cmp"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/sequential"
)

// A Preview is what Start would come to.
type Preview struct {
	// Assessment is of the test that it would continue, or of a new one with no runs.
	trials.Assessment
	Forecast       sequential.Outlook // from the test's start, if runs pass or fail like coins
	SteadyForecast sequential.Outlook // likewise, if each case scores the same every time, and whatever the budget
	// WasRejected says that another test has rejected the same edit.
	WasRejected bool
}

// farthestForecast is more runs than anyone would pay for.
const farthestForecast = 100_000

// PreviewStart says what Start would do, and writes nothing. There need be no store yet.
func PreviewStart(lend Lender, r StartRequest, budget trials.Budget) (Preview, error) {
	if err := r.Check(); err != nil {
		return Preview{}, err
	}
	var plan seqplan.Plan
	var continued *trials.Assessment
	var wasRejected bool
	ask := r.plan()
	err := lend.do(func(s *store.Store) error {
		return s.Read(func(st *state.State) (err error) {
			found := r.find(st, ask)
			c := state.Candidate{Candidate: r.candidate(found.proposer)}
			c.Run.Contract = r.contract()
			if found.Candidate != "" {
				if c, err = st.Candidate(found.Run, found.Candidate); err != nil {
					return err
				}
			}
			if p, err := c.PlanOf(r.Runner); err == nil && c.HasTest(ask) {
				continued = new(st.AssessPlan(c, p))
				continued.Owed = st.Owed(c, p, budget)
			}
			wasRejected = c.Latest.Outcome.Verdict != trials.Rejected && slices.ContainsFunc(st.CandidatesWith(r.Candidate), r.wasRejectedAs)
			plan, err = st.SequentialPlanFor(c, ask)
			return err
		})
	})
	if fault.Is(err, store.ErrNoStore) {
		plan, err = seqplan.NewPlan(r.contract(), r.candidate(cmp.Or(r.Proposer, r.Runner)), ask, seqplan.NoPast{})
	}
	if err != nil {
		return Preview{}, err
	}
	if continued == nil {
		continued = new(seqplan.NewProgress(plan).Assess(trials.Outside{}))
	}
	return Preview{
		Assessment:     *continued,
		Forecast:       plan.Forecast(sequential.PassFailNoise, budget.MaxRuns),
		SteadyForecast: plan.Forecast(0, farthestForecast),
		WasRejected:    wasRejected,
	}, nil
}

// wasRejectedAs reports whether c, which has the candidate's digest, is the same edit and was rejected.
func (r StartRequest) wasRejectedAs(c state.Candidate) bool {
	return c.Run.Contract.Baseline == r.Baseline && c.Upgrade == r.Upgrade && c.Latest.Outcome.Verdict == trials.Rejected
}
