package stats

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestFromFloatFindsWhatWasMeant(t *testing.T) {
	for f, want := range map[float64]string{
		0: "0", 1: "1", 0.1: "1/10", 1.0 / 3: "1/3", 5.0 / 11: "5/11", -0.75: "-3/4", 0.33: "33/100",
		math.Nextafter(0.3, 1): "3/10", 0.123456789: "123456789/1000000000", 1e-20: "0", 2e9: "2000000000",
	} {
		if got := FromFloat(f).String(); got != want {
			t.Errorf("FromFloat(%v) = %s, want %s", f, got, want)
		}
	}
	for den := int64(1); den <= 200; den++ {
		for num := range den {
			if got := FromFloat(float64(num) / float64(den)); !got.Equal(NewRatio(num, den)) {
				t.Fatalf("%d/%d came back as %s", num, den, got)
			}
		}
	}
}

func FuzzParseRatio(f *testing.F) {
	for _, seed := range []string{"1/16", "0.05", "-3/4", "1/0", "NaN", "1e400", "0x10/2", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := ParseRatio(text)
		if err != nil || math.Abs(r.Float()) > 1e15 {
			return
		}
		if again, err := ParseRatio(r.String()); err != nil || !again.Equal(r) {
			t.Fatalf("%q read as %s, and that as %s (%v)", text, r, again, err)
		}
	})
}

func TestSignTestCountsEveryToss(t *testing.T) {
	for n := range 13 {
		for wins := 0; wins <= n; wins++ {
			var ways int64
			for tosses := range uint(1) << n {
				if bits.OnesCount(tosses) >= wins {
					ways++
				}
			}
			if got, want := (Vote{wins, n - wins, 3}).P(), NewRatio(ways, 1<<n); !got.Equal(want) {
				t.Errorf("%d wins of %d: p = %s, want %s", wins, n, got, want)
			}
		}
	}
}

func TestFewestCases(t *testing.T) {
	for den, want := range map[int64]int{4: 2, 16: 4, 17: 5, 160: 8} {
		if got := FewestCases(NewRatio(1, den)); got != want {
			t.Errorf("at 1/%d: %d, want %d", den, got, want)
		}
	}
}

func TestStudentMatchesTheTables(t *testing.T) {
	for freedom, want := range map[int]float64{5: 2.5706, 9: 2.2622, 30: 2.0423, 120: 1.9799} {
		if got := Student975(freedom); math.Abs(got-want) > 0.001 {
			t.Errorf("t(%d) = %.4f, want %.4f", freedom, got, want)
		}
	}
}

func TestIntervalCoversTheTruth(t *testing.T) {
	const draws, truth = 2000, 0.1
	random, covered := rand.New(rand.NewPCG(1, 1)), 0
	for range draws {
		gains := make([]Ratio, 8)
		for i := range gains {
			gains[i] = NewRatio(int64(math.Round(1000*(truth+0.2*random.NormFloat64()))), 1000)
		}
		if interval, _ := MeanInterval(gains); interval.Low <= truth && truth <= interval.High {
			covered++
		}
	}
	if share := float64(covered) / draws; share < 0.935 || share > 0.965 {
		t.Errorf("covered %.3f of draws, want about 0.95", share)
	}
}

func TestDetectableGainIsDetected(t *testing.T) {
	const cases, repeats, draws = 20, 3, 2000
	alpha, random := NewRatio(1, 16), rand.New(rand.NewPCG(2, 2))
	score := func(mean float64) Ratio { return NewRatio(int64(math.Floor(mean+random.Float64())), 1) }
	gain, passed := DetectableGain(cases, repeats, alpha), 0
	for range draws {
		var v Vote
		for range cases {
			var sum Ratio
			for range repeats {
				sum = sum.Add(score(0.5 + gain/2)).Sub(score(0.5 - gain/2))
			}
			v.Cast(sum)
		}
		if v.Passes(alpha) {
			passed++
		}
	}
	if share := float64(passed) / draws; math.Abs(share-wantedPower) > 0.04 {
		t.Errorf("a gain of %.3f passed %.3f of draws, want about %.1f", gain, share, wantedPower)
	}
}

func TestCasesToSettle(t *testing.T) {
	alpha := NewRatio(1, 16)
	wide, _ := Vote{7, 1, 2}.CasesToSettle(alpha)
	narrow, _ := Vote{5, 3, 2}.CasesToSettle(alpha)
	if _, ok := (Vote{4, 4, 2}).CasesToSettle(alpha); ok || wide < FewestCases(alpha) || narrow <= wide {
		t.Errorf("a clear lead needs %d cases and a close one %d; an even vote can be settled: %t", wide, narrow, ok)
	}
}

// Operands of every width, so that each way of overflowing a word is met.
func TestArithmeticLeavesItsOperandsAlone(t *testing.T) {
	var none Ratio
	third := NewRatio(1, 3)
	got := fmt.Sprint(none.Add(third), none.Sub(third), none.Mul(third), none.Cmp(third), none.Float(), third.Add(third), third.Sub(none),
		third.Scale(3, 2), third.Inverse(), Mean([]Ratio{third, none, third, NewRatio(-1, 6)}), none, third)
	if want := "1/3 -1/3 0 -1 0 2/3 1/3 1/2 3 1/8 0 1/3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMeanIsExact(t *testing.T) {
	var values []Ratio
	for i := int64(1); i <= 300; i++ {
		values = append(values, NewRatio(1, i*(i+1))) // they sum to 300/301
	}
	if got := Mean(values); !got.Equal(NewRatio(1, 301)) || Mean(nil).Sign() != 0 {
		t.Errorf("got %s", got)
	}
}

func TestPowerSumsTheVotesThatPass(t *testing.T) {
	for _, alpha := range []Ratio{NewRatio(1, 2), NewRatio(1, 16), NewRatio(1, 1000)} {
		for n := range 60 {
			for _, win := range []float64{0.5, 0.55, 0.8, 1} {
				var want float64
				for wins := range n + 1 {
					if (Vote{Wins: wins, Losses: n - wins}).Passes(alpha) {
						want += binomial(n, wins, win)
					}
				}
				if got := power(n, win, alpha.Float()); math.Abs(got-want) > 1e-9 {
					t.Fatalf("%d cases won with chance %v, at %s: %v, want %v", n, win, alpha, got, want)
				}
			}
		}
	}
}

func TestShortNumbersAgreeWithLongArithmetic(t *testing.T) {
	parts := []int64{1, 2, 6, 1<<31 - 1, 1 << 31, 1<<32 - 1, math.MaxInt64}
	all := []*big.Rat{new(big.Rat), big.NewRat(math.MinInt64, 6)}
	for _, num := range parts {
		for _, den := range parts {
			all = append(all, big.NewRat(num, den), big.NewRat(-num, den))
		}
	}
	ratio := func(r *big.Rat) Ratio { return NewRatio(r.Num().Int64(), r.Denom().Int64()) }
	for _, a := range all {
		for _, b := range all {
			r, s := ratio(a), ratio(b)
			got := fmt.Sprint(r.Add(s), r.Sub(s), r.Mul(s), r.Cmp(s))
			want := fmt.Sprint(fromBig(new(big.Rat).Add(a, b)), fromBig(new(big.Rat).Sub(a, b)), fromBig(new(big.Rat).Mul(a, b)), a.Cmp(b))
			if got != want {
				t.Fatalf("%v and %v: sum, difference, product and order are %s, want %s", a, b, got, want)
			}
		}
	}
}
