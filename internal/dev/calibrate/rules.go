package calibrate

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"evolve/contracts"
	"evolve/trials"
)

// A Rule is one row of the table: a plan, a way to record it, and a way to judge it.
type Rule struct {
	Name           string
	cases, repeats int
	attempts       int                          // 0 is one
	record         recorder                     // nil is imported rows, faithfully reported
	accepts        func(trials.Assessment) bool // nil is evolve's own decision
	passFail       bool                         // it has no meaning for fractional scores
}

// Rules returns the rows of the table.
func Rules() []Rule {
	return []Rule{
		{Name: `"the mean is higher"`, cases: 5, repeats: 3, accepts: meanIsHigher},
		{Name: `"a win and no loss"`, cases: 5, repeats: 1, accepts: winAndNoLoss},
		{Name: "evolve", cases: 5, repeats: 1},
		{Name: "evolve", cases: 5, repeats: 3},
		{Name: "evolve", cases: 10, repeats: 3},
		{Name: "evolve", cases: 18, repeats: 3},
		{Name: "stated, every loss attributable", cases: 5, repeats: 1, record: stated(true), passFail: true},
		{Name: "stated, no loss attributable", cases: 5, repeats: 1, record: stated(false), passFail: true},
		{Name: "stated, no loss attributable", cases: 10, repeats: 3, record: stated(false), passFail: true},
		{Name: "candidate's failures time out", cases: 10, repeats: 3, record: imported(failuresAs(trials.Timeout, false)), passFail: true},
		{Name: "both arms' failures time out", cases: 10, repeats: 3, record: imported(failuresAs(trials.Timeout, true)), passFail: true},
		{Name: "1 run in 10 is rate-limited", cases: 10, repeats: 3, record: imported(rateLimited), passFail: true},
		{Name: "candidate's failures pose as rate limits", cases: 10, repeats: 3, record: imported(failuresAs(trials.RateLimit, false)), passFail: true},
		{Name: "ten attempts in a row", cases: 10, repeats: 3, attempts: 10},
	}
}

// String names the rule with its size: targeted/preservation/confirmation cases x repeats.
func (r Rule) String() string {
	return fmt.Sprintf("%s, %d/%d/%d x %d", r.Name, r.cases, trials.PreservationCases, r.cases, r.repeats)
}

// Applies reports whether the rule can be measured in the world.
func (r Rule) Applies(w World) bool { return !r.passFail || !w.real }

func meanIsHigher(a trials.Assessment) bool { return a.MeanGain.Sign() > 0 }

// winAndNoLoss accepts if some pair rose, none fell, and no preservation run failed.
func winAndNoLoss(a trials.Assessment) bool {
	for _, c := range a.Cases {
		for _, pairs := range c.Pairs {
			for _, p := range pairs {
				if p.Gain().Sign() < 0 || c.Kind == trials.Preservation && p.Candidate.Sign() == 0 {
					return false
				}
			}
		}
	}
	return a.Wins > 0
}

// Accepted returns the percentage of draws in which the rule accepts the world's
// change. The seed and the cell's names fix every draw.
func (r Rule) Accepted(w World, draws int, seed uint64) (float64, error) {
	plans, err := r.plans()
	if err != nil {
		return 0, err
	}
	if r.record == nil {
		r.record = imported(faithful)
	}
	if r.accepts == nil {
		r.accepts = func(a trials.Assessment) bool { return a.Verdict == trials.ShadowAccepted }
	}
	cell := fnv.New64a()
	fmt.Fprint(cell, r, w.Name)
	rng, accepted := rand.New(rand.NewPCG(seed, cell.Sum64())), 0
	for range draws {
		attempt := w.draw(rng, plans[0])
		for _, plan := range plans {
			a, err := complete(rng, plan, attempt(), r.record)
			if err != nil {
				return 0, fmt.Errorf("%s in %s: %w", r, w.Name, err)
			}
			if r.accepts(a) {
				accepted++
				break
			}
		}
	}
	return 100 * float64(accepted) / float64(draws), nil
}

// plans returns the plan of each attempt. A retry is a new edit of the skill,
// tried on the same cases.
func (r Rule) plans() (plans []trials.Plan, err error) {
	var catalog trials.Catalog
	for _, kind := range []trials.Kind{trials.Targeted, trials.Preservation, trials.Confirmation} {
		for i := range r.cases {
			catalog.Tests = append(catalog.Tests, trials.CatalogTest{Test: trials.Test{
				ID: fmt.Sprintf("%s-%d", kind, i), Kind: kind, ModelFamily: trials.Unknown, Runtime: trials.Unknown,
			}})
		}
	}
	candidate := trials.Candidate{ModelFamilies: []string{trials.Unknown}, Runtimes: []string{trials.Unknown}}
	request := trials.PlanRequest{Catalog: &catalog, Cases: r.cases, Repeats: r.repeats}
	var past trials.Past
	for range cmp.Or(r.attempts, 1) {
		plan, err := trials.NewPlan(contracts.Contract{MaxTestsPerPhase: r.cases}, candidate, request, past)
		if err != nil {
			return nil, err
		}
		past.Planned(plan, false)
		plans = append(plans, plan)
	}
	return plans, nil
}
