package sequential

import (
	"math/rand/v2"
	"slices"
	"testing"

	"evolve/trials"
	"evolve/trials/stats"
)

func TestStandingShowsOnlyMeasurements(t *testing.T) {
	test := testOf(termsOf(trials.GoalBetter, "abcd"), times(2, "a:1/4>1 b:failed>1 c:1>lost d:1/2>1/2"))
	s := test.Standing()
	if mean := trials.MeanPair(trials.CaseMeans(s.Cases)); mean.Baseline.String() != "3/8" || mean.Candidate.String() != "3/4" {
		t.Errorf("means %v", mean)
	}
	for i, measured := range []int{2, 0, 0, 2} {
		if c := s.Cases[i]; len(c.Pairs) != measured || c.Unscored != 2-measured {
			t.Errorf("%+v", c)
		}
	}
	if s.CarriedBy != "a" || test.pairs != 8 || test.rounds() != 2 || len(s.Trace) != 8 || s.Trace[7].Evidence != s.Evidence {
		t.Errorf("%+v", s)
	}
}

func TestStandingNamesWhatBroke(t *testing.T) {
	s := testOf(termsOf(trials.GoalNoWorse, "abc"), "a:0>1 b:1>0 "+times(9, "c:1>0")).Standing()
	if !slices.Equal(s.Broken, []string{"c"}) || !slices.Equal(s.Suspected, []string{"b"}) || !s.Cases[1].Suspected || !s.Cases[2].Broken {
		t.Errorf("broken %v, suspected %v, cases %+v", s.Broken, s.Suspected, s.Cases)
	}
}

func TestRunsToGo(t *testing.T) {
	for pairs, want := range map[string][2]int{times(4, "a:0>1"): {6, 8}, times(4, "a:1/2>1/2"): {0, 0}} {
		if got := testOf(termsOf(trials.GoalBetter, "a"), pairs).Standing().RunsToGo; got < want[0] || got > want[1] {
			t.Errorf("%s: %d runs to go, want %d to %d", pairs, got, want[0], want[1])
		}
	}
}

// One case gains 60 points and the other loses 20, and the test is looked at after every pair.
func TestTheIntervalHoldsAtEveryLook(t *testing.T) {
	const draws, truth = 150, 0.2
	rng := rand.New(rand.NewPCG(4, 4))
	runs := map[string]func(trials.Owed) string{"a": coinsOf(rng, 0.2, 0.8), "b": coinsOf(rng, 0.6, 0.4)}
	missed, width := 0, 0.0
	for range draws {
		test, held := New(with(termsOf(trials.GoalBetter, "ab"), func(t *Terms) { t.Alpha = stats.NewRatio(1, 1e15) })), true
		for n := range 60 {
			id := string("ab"[n%2])
			test.Add(pairsOf(id + ":" + runs[id](trials.Owed{})))
			if i := test.Standing().Interval; i != nil && (i.Low > truth || i.High < truth) {
				held = false
			}
		}
		last := test.Standing().Interval
		width += (last.High - last.Low) / draws
		if !held {
			missed++
		}
	}
	if missed > draws/20 || width > 0.7 {
		t.Errorf("missed %d times in %d, at a mean width of %.2f", missed, draws, width)
	}
}
