package evidence

import (
	"fmt"
	"testing"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

func intakeOf(tests ...trials.Test) trials.Intake {
	plan := seqplan.Plan{ID: "verification-one", Tests: tests}
	return trials.Intake{Plan: plan.Summary(), Progress: seqplan.NewProgress(plan), Tests: plan.Summary().ByID()}
}

// runs returns an arm that ran one case so many times.
func runs(arm, id string, content contracts.Digest, repeats int) evals.Arm {
	var rows evals.List
	for r := range repeats {
		rows = append(rows, evals.Row{
			Case: id, CaseDigest: content, Arm: arm, Repeat: r + 1, Run: fmt.Sprint(r), Scored: true, Score: stats.NewRatio(int64(r%2), 1),
			Checks: []evals.Check{{Name: "names the flag", Verdict: evals.Pass}},
		})
	}
	return evals.Arm{Rows: rows, Name: arm}
}

func TestAHugeOfferIsTakenInParts(t *testing.T) {
	in := intakeOf(trials.NewTest("a", "", trials.Unknown, trials.Unknown))
	offer := Offer{Baseline: runs("old", "a", "", mostPairs+1), Candidate: runs("new", "a", "", mostPairs+1)}
	for _, want := range []struct{ pairs, later int }{{mostPairs, 2}, {1, 0}, {0, 0}} {
		taken, err := Collect(in, offer)
		if err != nil || len(taken.Pairs) != want.pairs || taken.LeftOut.Later != want.later {
			t.Fatalf("took %d pairs and left %+v, %v; want %+v", len(taken.Pairs), taken.LeftOut, err, want)
		}
		in.Measured = append(in.Measured, taken.Measurement)
	}
}

func TestACaseIsFoundByItsContentAndKeepsItsChecks(t *testing.T) {
	one, two := contracts.Sum([]byte("one")), contracts.Sum([]byte("two"))
	in := intakeOf(trials.NewTest("1", one, trials.Unknown, trials.Unknown), trials.NewTest("2", two, trials.Unknown, trials.Unknown))
	taken, err := Collect(in, Offer{Baseline: runs("old", "1", two, 1), Candidate: runs("new", "1", two, 1)})
	check := evals.Check{Name: "names the flag"}.ID()
	if err != nil || len(taken.Pairs) != 1 || taken.Pairs[0].TestID != "2" || !taken.Pairs[0].Candidate.Checks[check] {
		t.Errorf("took %+v, %v", taken.Pairs, err)
	}
}
