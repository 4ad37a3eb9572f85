package sequential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evolve/trials"
)

func spell(owed []trials.Owed) string {
	var words []string
	for _, o := range owed {
		words = append(words, fmt.Sprintf("%s%d:%s", o.TestID, o.Repeat, o.Why))
	}
	return strings.Join(words, " ")
}

// drive runs all that the test asks for, and returns the runs made.
func drive(test *Test, budget trials.Budget, run func(trials.Owed) string) (runs int) {
	for owed := test.Next(budget); len(owed) > 0; owed = test.Next(budget) {
		var batch []Pair
		for _, o := range owed {
			batch = append(batch, pairsOf(o.TestID+":"+run(o))...)
		}
		test.Add(batch)
		runs += 2 * len(batch)
	}
	return runs
}

func TestNext(t *testing.T) {
	three, nine := termsOf(trials.GoalBetter, "abc"), termsOf(trials.GoalBetter, "abcdefghi")
	known := func(runs int, mean string) Terms {
		return with(nine, func(t *Terms) { t.Cases[8].Known = Known{runs, *pairsOf("a:" + mean)[0].Baseline.Score} })
	}
	eightWins := roundOf("abcdefgh", "0>1")
	for name, c := range map[string]struct {
		terms  Terms
		pairs  string
		budget trials.Budget
		want   string
	}{
		"first a whole round":           {three, "", trials.Budget{}, "a1:planned b1:planned c1:planned"},
		"or the rest of it":             {three, "b:0>1", trials.Budget{}, "a1:planned c1:planned"},
		"enough for the jobs":           {three, "", trials.Budget{Width: 5}, "a1:planned b1:planned c1:planned a2:planned b2:planned"},
		"no more than allowed":          {three, "", trials.Budget{Width: 5, MaxRuns: 5}, "a1:planned b1:planned"},
		"a case run ahead is skipped":   {three, "a:0>1 a:0>1 b:0>1 c:0>1", trials.Budget{}, "b2:planned c2:planned"},
		"a guard before a good finding": {nine, eightWins + "i:1>1", trials.Budget{}, "i2:suspected"},
		"all of it for idle jobs":       {nine, eightWins + "i:1>1", trials.Budget{Width: 8}, "i2:suspected i3:suspected"},
		"a lucky run of a poor case":    {known(4, "1/4"), eightWins + "i:1>1", trials.Budget{}, ""},
		"an unlucky run of a good one":  {known(3, "1"), eightWins + "i:0>0", trials.Budget{}, "i2:suspected"},
		"a lost run":                    {nine, eightWins + "i:0>lost", trials.Budget{}, "i2:rerun"},
		"two falls go first and alone":  {three, times(2, "a:0>1 b:0>1 c:1>0"), trials.Budget{}, "c3:suspected c4:suspected c5:suspected"},
	} {
		if got := spell(testOf(c.terms, c.pairs).Next(c.budget)); got != c.want {
			t.Errorf("%s: asks for %q, want %q", name, got, c.want)
		}
	}
}

func TestBudgets(t *testing.T) {
	ties := func(trials.Owed) string { return "1/2>1/2" }
	three := termsOf(trials.GoalBetter, "abc")
	for want, runs := range map[int]int{
		240: drive(New(three), trials.Budget{}, ties),
		300: drive(New(with(three, func(t *Terms) { t.Attempt = 2 })), trials.Budget{}, ties),
		312: drive(New(termsOf(trials.GoalBetter, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")), trials.Budget{}, ties),
		500: drive(New(three), trials.Budget{MaxRuns: 501, Width: 7}, ties),
	} {
		if runs != want {
			t.Errorf("made %d runs, want %d", runs, want)
		}
	}
}

func TestACaseThatNeverSettlesLeavesTheTestOpen(t *testing.T) {
	test := New(termsOf(trials.GoalBetter, "abcdefghijkl"))
	runs := drive(test, trials.Budget{}, func(o trials.Owed) string {
		if o.TestID == "l" {
			return "0>lost"
		}
		return "0>1"
	})
	if s := test.Standing(); s.Finding != trials.Open || runs != 2*(12+mostReruns) || !slices.Equal(s.Unscored, []string{"l"}) || s.Cases[11].Unscored != 41 {
		t.Errorf("%s after %d runs, with %v unscored and %d lost", s.Finding, runs, s.Unscored, s.Cases[11].Unscored)
	}
}

// coinsOf passes each arm's runs at its own rate.
func coinsOf(rng *rand.Rand, baseline, candidate float64) func(trials.Owed) string {
	toss := func(rate float64) int { return int(rate + rng.Float64()) }
	return func(trials.Owed) string { return fmt.Sprintf("%d>%d", toss(baseline), toss(candidate)) }
}

func TestTheForecastIsNearTheMedianCost(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	terms := termsOf(trials.GoalBetter, "abcd")
	outlook := Forecast(terms, PassFailNoise, 0)
	if outlook.FewestRuns != 14 || outlook.Scenarios[0].Runs != 0 {
		t.Errorf("%+v", outlook)
	}
	for _, s := range outlook.Scenarios[1:] {
		var costs []int
		for range 101 {
			costs = append(costs, drive(New(terms), trials.Budget{}, coinsOf(rng, (1-s.Gain)/2, (1+s.Gain)/2)))
		}
		slices.Sort(costs)
		if median := costs[50]; 4*s.Runs < 3*median || 3*s.Runs > 4*median {
			t.Errorf("a gain of %g is forecast at %d runs, and took %d", s.Gain, s.Runs, median)
		}
	}
	keep := termsOf(trials.GoalNoWorse, "abcd")
	if steady, noisy := Forecast(keep, 0, 0), Forecast(keep, PassFailNoise, 0); steady.Scenarios[0].Runs != 106 || noisy.Scenarios[0].Runs != 0 || noisy.SmallestGain <= 0 {
		t.Errorf("steady cases: %+v\nnoisy ones: %+v", steady, noisy)
	}
}
