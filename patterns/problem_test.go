package patterns_test

import (
	"math"
	"testing"

	"evolve/patterns"
)

func TestACaseOnTwoModelsIsWorthNoMoreThanOnOne(t *testing.T) {
	failing := func(model string, runs int, gain float64) patterns.Pattern {
		signature := patterns.Signature{Case: "a", Check: "leads", ModelFamily: model, Outcome: patterns.Failure}
		return patterns.Pattern{Signature: signature, CaseRuns: runs, CaseGain: gain}
	}
	passing := patterns.Pattern{Signature: patterns.Signature{Case: "b", Outcome: patterns.Success}, CaseRuns: 5}
	ranking := patterns.Ranking{Patterns: []patterns.Pattern{failing("small", 3, 1), failing("large", 1, 0.6), passing}, Cases: 2}
	problems := ranking.Problems()
	if len(problems) != 1 || len(problems[0].Patterns) != 2 || math.Abs(problems[0].Gain-0.45) > 1e-9 {
		t.Errorf("got %+v, want one check that is worth 0.45", problems)
	}
}
