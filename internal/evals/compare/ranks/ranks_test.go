package ranks

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	_ "evolve/internal/dev/seeded"
	"evolve/trials/stats"
)

func draw(rng *rand.Rand, runs, levels int) (scores []float64) {
	for range runs {
		scores = append(scores, float64(rng.IntN(levels)))
	}
	return scores
}

func drawCases(cases, runs, levels int) (all []Case) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range cases {
		all = append(all, new(Ranker).Rank(draw(rng, runs, levels), draw(rng, runs, levels)))
	}
	return all
}

// wins counts, in halves, the pairs of runs in which one that mask picks beats one that it does not.
func wins(scores []float64, mask uint) (halves int) {
	for i, a := range scores {
		for j, b := range scores {
			if mask>>i&1 == 1 && mask>>j&1 == 0 {
				halves += 1 + cmp.Compare(a, b)
			}
		}
	}
	return halves
}

func TestAgreesWithDealingEveryWay(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		runs, observed, chances := 2+rng.IntN(6), 0, map[int]float64{0: 1}
		var cases []Case
		for range 1 + rng.IntN(4) {
			scores, dealt := draw(rng, runs, 2+rng.IntN(5)), 1+rng.IntN(runs-1)
			cases = append(cases, new(Ranker).Rank(scores[dealt:], scores[:dealt]))
			observed += wins(scores, 1<<dealt-1)
			var ways []int
			for mask := range uint(1) << runs {
				if bits.OnesCount(mask) == dealt {
					ways = append(ways, wins(scores, mask))
				}
			}
			next := map[int]float64{}
			for sum, chance := range chances {
				for _, way := range ways {
					next[sum+way] += chance / float64(len(ways))
				}
			}
			chances = next
		}
		var above, below, least float64
		lowest := math.MaxInt
		for sum, chance := range chances {
			if sum >= observed {
				above += chance
			}
			if sum <= observed {
				below += chance
			}
			if sum < lowest {
				lowest, least = sum, chance
			}
		}
		if got := Test(cases); math.Abs(got.Above-above) > 1e-12 || math.Abs(got.Below-below) > 1e-12 {
			r.Fatalf("%+v, want %g above and %g below", got, above, below)
		}
		if len(cases) == 1 && math.Abs(cases[0].LeastBelow()-least) > 1e-12 {
			r.Fatalf("the least p is %g, want %g", cases[0].LeastBelow(), least)
		}
	})
}

func TestOneRunAnArmIsTheSignTest(t *testing.T) {
	low, high := []float64{0}, []float64{0.3}
	for _, v := range []stats.Vote{{Wins: 4}, {Wins: 6, Losses: 1}, {Wins: 60}, {Wins: 2550, Losses: 2450}} {
		cases := []Case{new(Ranker).Rank(low, low)}
		for i := range v.Wins + v.Losses {
			if i < v.Wins {
				cases = append(cases, new(Ranker).Rank(low, high))
			} else {
				cases = append(cases, new(Ranker).Rank(high, low))
			}
		}
		if got, want := Test(cases).Above, v.P().Float(); math.Abs(got-want) > 1e-9*want {
			t.Errorf("%+v: p is %g, want %g", v, got, want)
		}
	}
}

func TestACaseRunOftenDoesNotOutweighTheRest(t *testing.T) {
	low, high := make([]float64, 10), make([]float64, 10)
	for i := range high {
		high[i] = 1
	}
	cases := []Case{new(Ranker).Rank(high, low)}
	for range 30 {
		cases = append(cases, new(Ranker).Rank(low[:1], high[:1]))
	}
	if got := Test(cases); got.Z < 2 {
		t.Errorf("30 wins against one loss: %+v", got)
	}
}

func TestTheNormalCurveIsCloseWhereItTakesOver(t *testing.T) {
	for _, size := range [][3]int{{300, 10, 12}, {1, 50, 1000}, {1, 500, 2}} {
		got := Test(drawCases(size[0], size[1], size[2]))
		if normal := math.Erfc(got.Z/math.Sqrt2) / 2; got.Above+got.Below < 1 || normal > got.Above+1e-3 || normal < 1-got.Below-1e-3 {
			t.Errorf("%v: %+v, but the normal curve gives %g", size, got, normal)
		}
	}
	huge := Test(drawCases(1, 5000, 1000))
	if want := math.Erfc(huge.Z/math.Sqrt2) / 2; math.Abs(huge.Above-want) > 1e-4 {
		t.Errorf("one case of 5,000 runs an arm: %+v, want about %g", huge, want)
	}
}

func BenchmarkTest(b *testing.B) {
	for name, size := range map[string][2]int{"1000x10": {1000, 10}, "2000x10": {2000, 10}, "100000x1": {100_000, 1}, "100000x3": {100_000, 3}} {
		b.Run(name, func(b *testing.B) {
			cases := drawCases(size[0], size[1], 12)
			for b.Loop() {
				Test(cases)
			}
		})
	}
}
