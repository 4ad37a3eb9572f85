package evidence

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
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

// table returns an undated arm with no run id, whose id is that of the whole table. It has a round of the cases a and b for each pair of counts of tokens.
func table(id string, firstRepeat int, tokens ...float64) evals.Arm {
	var rows evals.List
	for i := range tokens {
		rows = append(rows, evals.Row{
			Case: []string{"a", "b"}[i%2], Repeat: firstRepeat + i/2, Numbered: true, Run: id, Anonymous: true,
			Scored: true, Score: stats.NewRatio(int64(tokens[i])%2, 1), Tokens: &tokens[i],
		})
	}
	return evals.Arm{Rows: rows, Name: id}
}

func TestOldRoundsPastedIntoANewTableAreRefused(t *testing.T) {
	in := intakeOf(trials.NewTest("a", "", trials.Unknown, trials.Unknown), trials.NewTest("b", "", trials.Unknown, trials.Unknown))
	chose := SurveyCases(table("first", 1, 112, 121, 191, 191, 10, 21).All()).Cases
	in.Rules.Chose = func(id string) bool { return slices.Contains(chose[0].Rows, id) || slices.Contains(chose[1].Rows, id) }
	taken, err := Collect(in, Offer{Baseline: table("old", 1, 132, 141), Candidate: table("new", 1, 150, 161)})
	if err != nil {
		t.Fatal(err)
	}
	in.Measured = append(in.Measured, taken.Measurement)
	for title, tc := range map[string]struct {
		tokens  []float64
		refused bool
	}{
		"a round that named the cases":   {[]float64{1, 2, 112, 121}, true},
		"a recorded round, renumbered":   {[]float64{1, 2, 132, 141}, true},
		"one run that is alike":          {[]float64{1, 2, 112, 123}, false},
		"a figure that was not measured": {[]float64{1, 2, 191, 191}, false},
		"figures too short to tell":      {[]float64{1, 2, 10, 21}, false},
	} {
		_, err := Collect(in, Offer{Baseline: table("old2", 2, tc.tokens...), Candidate: table("new2", 2, 3, 4, 5, 6)})
		if fault.Is(err, "rows-reused") != tc.refused || err != nil && !tc.refused {
			t.Errorf("%s: %v", title, err)
		}
	}
}

func TestPastedRoundsDoNotMakeFiguresLookCoarse(t *testing.T) {
	corrected := func(arm evals.Arm) evals.Arm {
		rows := slices.Collect(arm.All())
		rows[0].Score = stats.NewRatio(1, 2)
		return evals.Arm{Rows: evals.List(rows), Name: arm.Name}
	}
	once := Offer{Baseline: table("old", 1, 132, 141), Candidate: table("new", 1, 152, 161)}
	twice := Offer{Baseline: table("old", 1, 132, 141, 173, 184), Candidate: table("new", 1, 152, 161, 195, 206)}
	for title, offers := range map[string][2]Offer{
		"one score corrected": {twice, {
			Baseline: corrected(table("old2", 3, 132, 141, 173, 184)), Candidate: table("new2", 3, 152, 161, 195, 206),
		}},
		"a score corrected in each round": {twice, {
			Baseline: corrected(table("old2", 3, 132, 141)), Candidate: corrected(table("new2", 3, 152, 161)),
		}},
		"one case run again": {twice, {Baseline: table("old2", 3, 132, 777), Candidate: table("new2", 3, 152, 161)}},
		"a new round twice": {twice, {
			Baseline: table("old2", 3, 311, 322, 311, 322), Candidate: table("new2", 3, 333, 344, 333, 344),
		}},
		"a new round twice, beside an old one": {once, {
			Baseline: table("old2", 2, 311, 322, 311, 322, 132, 141), Candidate: table("new2", 2, 333, 344, 333, 344, 152, 161),
		}},
	} {
		in := intakeOf(trials.NewTest("a", "", trials.Unknown, trials.Unknown), trials.NewTest("b", "", trials.Unknown, trials.Unknown))
		taken, err := Collect(in, offers[0])
		if err != nil {
			t.Fatal(err)
		}
		in.Measured = append(in.Measured, taken.Measurement)
		if _, err := Collect(in, offers[1]); !fault.Is(err, "rows-reused") {
			t.Errorf("%s: got %v", title, err)
		}
	}
}

// Three cases whose figures hardly vary are the worst there is: a whole round can repeat by chance.
func TestNewRoundsAreSeldomTakenForPastedOnes(t *testing.T) {
	var rng *rand.Rand
	for title, spend := range map[string]func(usual float64) float64{
		"whole seconds":     func(usual float64) float64 { return math.Round(usual + rng.NormFloat64()) },
		"tenths of seconds": func(usual float64) float64 { return math.Round(10*(usual+rng.NormFloat64())) / 10 },
		"the prompt's size": func(usual float64) float64 { return 101 * usual },
	} {
		rng = rand.New(rand.NewPCG(1, 2))
		cases := []string{"a", "b", "c"}
		rounds := func(id string, first, last int) evals.Arm {
			var rows evals.List
			for repeat := first; repeat <= last; repeat++ {
				for i, name := range cases {
					rows = append(rows, evals.Row{
						Case: name, Repeat: repeat, Numbered: true, Run: fmt.Sprint(id, first), Anonymous: true,
						Scored: true, Score: stats.NewRatio(rng.Int64N(2), 1), Tokens: new(spend(float64(12 + i))),
					})
				}
			}
			return evals.Arm{Rows: rows, Name: id}
		}
		refused := 0
		for range 100 {
			var tests []trials.Test
			var chose []string
			for _, c := range SurveyCases(rounds("first", 1, 3).All()).Cases {
				tests, chose = append(tests, c.Test), append(chose, c.Rows...)
			}
			in := intakeOf(tests...)
			in.Rules.Chose = func(id string) bool { return slices.Contains(chose, id) }
			for first := 1; first < 20; first += 2 {
				taken, err := Collect(in, Offer{Baseline: rounds("old", first, first+1), Candidate: rounds("new", first, first+1)})
				if fault.Is(err, "rows-reused") {
					refused++
					break
				} else if err != nil {
					t.Fatalf("%s: %v", title, err)
				}
				in.Measured = append(in.Measured, taken.Measurement)
			}
		}
		if refused > 5 {
			t.Errorf("%s: %d of 100 tests had a table refused", title, refused)
		}
	}
}
