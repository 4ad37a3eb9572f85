package calibrate

import (
	"math/rand/v2"
	"strconv"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/sequential"
)

// fixedPlan is the two-phase plan of rules 1, at three repeats and with its vetoes.
// The suite's first three cases are preserved, and the rest split between the phases.
func fixedPlan(_ *rand.Rand, suite []evalCase) (end ending, err error) {
	perPhase := (len(suite) - trials.PreservationCases) / 2
	var catalog trials.Catalog
	for i := range trials.PreservationCases + 2*perPhase {
		kind := []trials.Kind{trials.Targeted, trials.Confirmation}[i%2]
		if i < trials.PreservationCases {
			kind = trials.Preservation
		}
		test := trials.Test{ID: strconv.Itoa(i), Kind: kind, ModelFamily: trials.Unknown, Runtime: trials.Unknown}
		catalog.Tests = append(catalog.Tests, trials.CatalogTest{Test: test})
	}
	candidate := trials.Candidate{ModelFamilies: []string{trials.Unknown}, Runtimes: []string{trials.Unknown}}
	request := trials.PlanRequest{Catalog: &catalog, Cases: perPhase, Repeats: 3}
	plan, err := trials.NewPlan(contracts.Contract{MaxTestsPerPhase: perPhase}, candidate, request, trials.Past{})
	if err != nil {
		return end, err
	}
	progress := trials.NewProgress(plan)
	row := func(run sequential.Run) trials.Run {
		end.runs++
		return trials.Run{Row: strconv.Itoa(end.runs), Score: scoreOf(run)}
	}
	for owed := progress.Owed(); len(owed) > 0; owed = progress.Owed() {
		m := trials.Measurement{Phase: owed[0].Phase}
		for _, o := range owed {
			if o.Phase == m.Phase {
				index, _ := strconv.Atoi(o.TestID)
				c := suite[index]
				m.Pairs = append(m.Pairs, trials.MeasuredPair{TestID: o.TestID, Baseline: row(c.baseline(o.Repeat)), Candidate: row(c.candidate(o.Repeat))})
			}
		}
		if err := progress.AddMeasurement(trials.Guard{Used: map[string]bool{}}, m); err != nil {
			return end, err
		}
	}
	decision := trials.Decide(plan.CandidateID, progress, trials.Outside{})
	end.accepted, end.worse = decision.Verdict == trials.ShadowAccepted, len(decision.Vetoes) > 0
	return end, nil
}

func scoreOf(run sequential.Run) trials.Score {
	switch {
	case run.Lost:
		return trials.Score{Error: trials.RateLimit}
	case run.Score == nil:
		return trials.Score{Error: trials.Timeout}
	}
	return trials.Score{Value: run.Score}
}
