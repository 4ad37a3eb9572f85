package calibrate

import (
	"math/rand/v2"
	"strconv"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/fixed"
	"evolve/trials/sequential"
)

// fixedPlan is the two-phase plan of rules 1, at three repeats and with its vetoes.
// The suite's first three cases are preserved, and the rest split between the phases.
func fixedPlan(_ *rand.Rand, suite []evalCase) (end ending, err error) {
	perPhase := (len(suite) - fixed.PreservationCases) / 2
	var catalog fixed.Catalog
	for i := range fixed.PreservationCases + 2*perPhase {
		kind := []trials.Kind{fixed.Targeted, fixed.Confirmation}[i%2]
		if i < fixed.PreservationCases {
			kind = fixed.Preservation
		}
		test := trials.Test{ID: strconv.Itoa(i), Kind: kind, ModelFamily: trials.Unknown, Runtime: trials.Unknown}
		catalog.Tests = append(catalog.Tests, fixed.CatalogTest{Test: test})
	}
	candidate := trials.Candidate{ModelFamilies: []string{trials.Unknown}, Runtimes: []string{trials.Unknown}}
	request := fixed.PlanRequest{Catalog: &catalog, Cases: perPhase, Repeats: 3}
	plan, err := fixed.NewPlan(contracts.Contract{MaxTestsPerPhase: perPhase}, candidate, request, fixed.Past{})
	if err != nil {
		return end, err
	}
	progress := fixed.NewProgress(plan, trials.RowRules{})
	row := func(run sequential.Run) trials.Row {
		end.runs++
		return trials.Row{ID: strconv.Itoa(end.runs), Score: scoreOf(run)}
	}
	for owed := progress.Owed(trials.Budget{}); len(owed) > 0; owed = progress.Owed(trials.Budget{}) {
		m := trials.Measurement{Phase: owed[0].Phase}
		for _, o := range owed {
			if o.Phase == m.Phase {
				index, _ := strconv.Atoi(o.TestID)
				c := suite[index]
				m.Pairs = append(m.Pairs, trials.MeasuredPair{TestID: o.TestID, Baseline: row(c.baseline(o.Repeat)), Candidate: row(c.candidate(o.Repeat))})
			}
		}
		progress.Add(m)
	}
	decision := progress.Assess(trials.Outside{})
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
