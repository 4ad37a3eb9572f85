package sequential

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// termsOf makes the default terms, with a case for each letter.
func termsOf(goal trials.Goal, cases string) Terms {
	terms := Terms{Goal: goal, Margin: DefaultMargin}
	for _, id := range cases {
		terms.Cases = append(terms.Cases, Case{ID: string(id)})
	}
	return terms
}

// pairsOf reads pairs such as "a:0>1 b:1/2>lost c:failed>1".
func pairsOf(text string) (pairs []Pair) {
	run := func(word string) Run {
		score, err := stats.ParseRatio(word)
		if err != nil {
			return Run{Lost: word == "lost"}
		}
		return Run{Score: &score}
	}
	for word := range strings.FieldsSeq(text) {
		id, scores, _ := strings.Cut(word, ":")
		baseline, candidate, _ := strings.Cut(scores, ">")
		pairs = append(pairs, Pair{id, run(baseline), run(candidate)})
	}
	return pairs
}

func times(n int, pairs string) string { return strings.Repeat(pairs+" ", n) }

func testOf(terms Terms, batches ...string) *Test {
	test := New(terms)
	for _, batch := range batches {
		test.Add(pairsOf(batch))
	}
	return test
}

func with(terms Terms, change func(*Terms)) Terms {
	terms.Cases = slices.Clone(terms.Cases)
	change(&terms)
	return terms
}

func TestFindings(t *testing.T) {
	one, two, three := termsOf(trials.GoalBetter, "a"), termsOf(trials.GoalBetter, "ab"), termsOf(trials.GoalBetter, "abc")
	keepOne, keepThree := termsOf(trials.GoalNoWorse, "a"), termsOf(trials.GoalNoWorse, "abc")
	second := with(one, func(t *Terms) { t.Attempt = 2 })
	const wins, allLost = "a:0>1 b:0>1 c:0>1", "a:1>lost b:1>lost c:1>lost"
	for name, c := range map[string]struct {
		terms Terms
		pairs string
		want  trials.Finding
	}{
		"no runs":                                  {one, "", trials.Open},
		"six wins":                                 {one, times(6, "a:0>1"), trials.Open},
		"seven wins":                               {one, times(7, "a:0>1"), trials.Better},
		"a second attempt pays more":               {second, times(8, "a:0>1"), trials.Open},
		"and can pass":                             {second, times(9, "a:0>1"), trials.Better},
		"wins before a complete round":             {termsOf(trials.GoalBetter, "abcdefghi"), "a:0>1 b:0>1 c:0>1 d:0>1 e:0>1 f:0>1 g:0>1 h:0>1", trials.Open},
		"one case's wins wait for the other's":     {two, "b:0>1 " + times(20, "a:0>1"), trials.Open},
		"a lucky start of a batch":                 {one, times(7, "a:0>1") + times(4, "a:1>0"), trials.Open},
		"six losses":                               {three, times(2, "a:1>0 b:1>0 c:1>0"), trials.Open},
		"a case that may be broken is followed up": {three, times(3, "a:1>0") + "b:0>1 b:1>0 b:0>0 c:0>1 c:1>0 c:0>0", trials.Open},
		"seven losses":                             {three, times(2, "a:1>0 b:1>0 c:1>0") + "a:1>0", trials.Worse},
		"as many losses as wins":                   {one, times(10, "a:0>1 a:1>0"), trials.NoGain},
		"ties are no gain and no proof of none":    {one, times(50, "a:1/2>1/2"), trials.Open},
		"29 perfect runs of the baseline":          {one, times(29, "a:1>1"), trials.Open},
		"30 leave no room to gain":                 {one, times(30, "a:1>1"), trials.NoGain},
		"small wins hide a large loss":             {one, times(10, times(7, "a:0.7>1")+times(2, "a:0.7>0")), trials.Open},
		"52 ties":                                  {keepOne, times(52, "a:1>1"), trials.Open},
		"53 ties":                                  {keepOne, times(53, "a:1>1"), trials.NoWorse},
		"no-worse never gives up":                  {keepOne, times(10, "a:0>1 a:1>0"), trials.Open},
		"a guard has two pairs":                    {three, times(4, "a:0>1 b:0>1") + times(2, "c:1>1"), trials.Open},
		"a guard has cleared":                      {three, times(4, "a:0>1 b:0>1 c:1>1"), trials.Better},
		"a guard fell once":                        {three, times(6, "a:0>1 b:0>1") + "c:1>0 " + times(5, "c:1>1"), trials.Open},
		"and cleared":                              {three, times(7, "a:0>1 b:0>1") + "c:1>0 " + times(6, "c:1>1"), trials.Better},
		"eight falls of one case":                  {three, times(8, "a:0>1 b:0>1 c:1>0.8"), trials.Open},
		"nine break it":                            {three, times(9, "a:0>1 b:0>1 c:1>0.8"), trials.Worse},
		"smaller falls do not":                     {three, times(20, "a:0>1 b:0>1 c:1>0.81"), trials.Better},
		"unless the case must be kept":             {with(three, func(t *Terms) { t.Cases[2].MustKeep = true }), times(9, "a:0>1 b:0>1 c:1>0.99"), trials.Worse},
		"excuses count as zeros":                   {two, times(20, "a:0>1 b:1>lost a:1>lost b:0>1"), trials.Open},
		"but not beyond the baseline's":            {three, times(4, "a:0>1 b:1>lost c:lost>1 a:0>1 b:0>1 c:0>1"), trials.Better},
		"and never for a bad finding":              {three, times(20, allLost), trials.Open},
		"two outages are void":                     {three, times(2, allLost) + times(3, wins), trials.Better},
		"the third is not":                         {three, times(3, allLost) + times(3, wins), trials.Open},
		"a case that the candidate never ran":      {keepThree, times(40, "a:0>1 b:0>1 c:0>lost"), trials.Open},
		"a case that neither arm could run":        {keepThree, times(40, "a:0>1 b:0>1 c:lost>lost"), trials.NoWorse},
		"a lost baseline is no win":                {one, times(20, "a:lost>1"), trials.Open},
		"nor is a failed one":                      {one, times(20, "a:failed>1"), trials.Open},
		"a failed candidate is a loss":             {one, times(7, "a:1>failed"), trials.Worse},
		"failures on both arms cancel":             {keepThree, times(60, "a:1>failed b:failed>1 c:1>1 a:failed>1 b:1>failed c:1>1"+times(8, " a:1>1 b:1>1 c:1>1")), trials.NoWorse},
		"pairs of other cases are ignored":         {one, times(20, "z:0>1"), trials.Open},
		"both arms at nothing get one more pair":   {termsOf(trials.GoalBetter, "abcdefgh"), "a:0>1 b:0>1 c:0>1 d:0>1 e:0>1 f:0>1 g:0>1 h:0>0", trials.Open},
		"one good round, after a level one, waits": {termsOf(trials.GoalBetter, "abcdefgh"), roundOf("abcdefgh", "1/2>1/2") + roundOf("abcdefgh", "0>1/2"), trials.Open},
		"until the rounds agree":                   {termsOf(trials.GoalBetter, "abcdefgh"), roundOf("abcdefgh", "1/2>1/2") + times(4, roundOf("abcdefgh", "0>1/2")), trials.Better},
	} {
		if got := testOf(c.terms, c.pairs).Standing(); got.Finding != c.want {
			t.Errorf("%s: %s, want %s (%+v)", name, got.Finding, c.want, got.Conditions)
		}
	}
}

func roundOf(cases, scores string) (round string) {
	for _, id := range cases {
		round += fmt.Sprintf("%c:%s ", id, scores)
	}
	return round
}

func TestTheBarsOfAllAttemptsAddUpToAlpha(t *testing.T) {
	var chances stats.Ratio
	var bars []string
	for k := 1; k <= 99; k++ {
		bar := Terms{Attempt: k}.Bar()
		chances, bars = chances.Add(bar.Inverse()), append(bars, bar.String())
	}
	if !slices.Equal(bars[:3], []string{"32", "96", "192"}) || !chances.Equal(contracts.DefaultAlpha().Scale(99, 100)) {
		t.Errorf("the bars start %v, and their chances add up to %s", bars[:3], chances)
	}
}

func TestAFinalFindingStands(t *testing.T) {
	test := testOf(termsOf(trials.GoalBetter, "a"), times(7, "a:0>1"), times(30, "a:1>0"))
	if s := test.Standing(); s.Finding != trials.Better || test.pairs != 7 || test.Next(trials.Budget{Resume: true}) != nil {
		t.Errorf("%s after %d runs", s.Finding, 2*test.pairs)
	}
}

func TestRoundsOfOneBatchAreNoReruns(t *testing.T) {
	terms := termsOf(trials.GoalBetter, "ab")
	rounds, falls := times(mostReruns, "a:1/2>1/2 b:lost>lost"), times(2, "b:1/2>1/4")
	smallLosses := times(8, "a:1/2>3/8 b:lost>lost")
	whole, split := testOf(terms, rounds+smallLosses+falls), testOf(terms, rounds, smallLosses, falls)
	if whole.Finding() != trials.Open || split.Finding() != trials.Open {
		t.Errorf("with a case that has fallen twice, one batch is %s and three are %s", whole.Finding(), split.Finding())
	}
}

func TestNoGainCanBeResumed(t *testing.T) {
	test := testOf(termsOf(trials.GoalBetter, "abc"), times(5, "a:0>1 b:1>0 c:0>0 a:1>0 b:0>1 c:0>0"))
	if test.Finding() != trials.NoGain || len(test.Next(trials.Budget{MaxRuns: 1000})) > 0 || len(test.Next(trials.Budget{Resume: true})) == 0 {
		t.Fatalf("%s asks for %v", test.Finding(), test.Next(trials.Budget{}))
	}
	test.Add(pairsOf(times(12, "a:0>1 b:0>1 c:0>1")))
	if test.Finding() != trials.Better {
		t.Errorf("%s after many wins", test.Finding())
	}
}

func TestEvidenceIsExactAtTheBar(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var b bet
		products := []*big.Rat{big.NewRat(1, 1), big.NewRat(1, 1), big.NewRat(1, 1)}
		for range rng.IntN(60) {
			x := rng.Int64N(43) - 21
			b.add(stats.NewRatio(x, 21))
			for i, eighths := range []int64{2, 4, 7} {
				products[i].Mul(products[i], big.NewRat(8*21+eighths*x, 8*21))
			}
		}
		sum := new(big.Rat).Add(products[0], products[1])
		want, _ := stats.ParseRatio(sum.Quo(sum.Add(sum, products[2]), big.NewRat(3, 1)).String())
		hair := want.Scale(1, 1e18)
		if b.cmp(want) != 0 || b.reaches(want.Add(hair)) || b.cmp(want.Sub(hair)) != 1 || math.Abs(b.evidence()/want.Float()-1) > 1e-12 {
			t.Fatalf("the evidence is %v, want exactly %s", b.evidence(), want)
		}
	}
}

func TestEvidenceSurvivesLongRuns(t *testing.T) {
	var b bet
	for _, x := range slices.Concat(slices.Repeat([]stats.Ratio{minusOne}, 5000), slices.Repeat([]stats.Ratio{one}, 9000)) {
		b.add(x)
	}
	if e := b.evidence(); !b.reaches(whole(32)) || math.IsInf(e, 0) {
		t.Errorf("the evidence is %v", e)
	}
}

// randomRun is mostly a score in quarters.
func randomRun(rng *rand.Rand) Run {
	if n := rng.Int64N(6); n < 5 {
		return Run{Score: new(stats.NewRatio(n, 4))}
	}
	return Run{Lost: rng.IntN(2) == 0}
}

func TestOrderAndBatchesDoNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	compared := 0
	for range 300 {
		terms := termsOf([]trials.Goal{trials.GoalBetter, trials.GoalNoWorse}[rng.IntN(2)], "abcde"[:1+rng.IntN(5)])
		var pairs []Pair
		for range rng.IntN(50) {
			pairs = append(pairs, Pair{terms.Cases[rng.IntN(len(terms.Cases))].ID, randomRun(rng), randomRun(rng)})
		}
		singly, byCase := New(terms), New(terms)
		for i := range pairs {
			singly.Add(pairs[i : i+1])
		}
		slices.SortStableFunc(pairs, func(a, b Pair) int { return strings.Compare(b.Case, a.Case) })
		byCase.Add(pairs)
		if singly.Finding().Final() {
			continue
		}
		compared++
		if !reflect.DeepEqual(singly.Standing(), byCase.Standing()) {
			t.Fatalf("one at a time:\n%+v\nall at once:\n%+v", singly.Standing(), byCase.Standing())
		}
	}
	if compared < 200 {
		t.Errorf("compared only %d tests", compared)
	}
}

func TestZeroValues(t *testing.T) {
	for _, test := range []*Test{new(Test), New(Terms{})} {
		test.Add(pairsOf("a:0>1"))
		if test.Standing().Finding != trials.Open || test.Next(trials.Budget{}) != nil || Forecast(Terms{}, 0, 0).Budget != 240 {
			t.Errorf("%+v", test.Standing())
		}
	}
}

func BenchmarkOnePairBatches(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			pairs := pairsOf(times(n/4, "a:0>1/3 b:1/3>0 a:1/3>0 b:0>1/3"))
			for b.Loop() {
				test := New(termsOf(trials.GoalBetter, "ab"))
				for i := range pairs {
					test.Add(pairs[i : i+1])
				}
			}
		})
	}
}
