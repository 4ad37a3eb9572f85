// Package calibrate measures how often the product's rules accept a change, and
// after how many runs, in worlds where the truth is known. It holds no copy of
// those rules: every draw asks the product what to run, and what it then finds.
package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"

	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// An arm makes one run of a case, in a round that counts from 1.
type arm func(round int) sequential.Run

// An evalCase is one case as it truly behaves.
type evalCase struct {
	baseline, candidate arm
	easy                bool // the baseline nearly always passes it
}

// A World is a truth about a change. It draws a suite of a given size. The zero
// World stands for one whose data is not at hand.
type World struct {
	Name string
	draw func(rng *rand.Rand, size int) []evalCase
}

// easyCases returns how many of a suite's cases are easy.
func easyCases(size int) int {
	if size < 8 {
		return 0
	}
	return 3
}

// The synthetic worlds. docs/calibration.md says what each is.
var (
	placebo = curing("placebo", 0)
	modest  = curing("modest", 0.5)
	good    = curing("good", 0.8)

	faint   = uniform("faint", func(rng *rand.Rand) evalCase { return evalCase{baseline: coin(rng, 0.5), candidate: coin(rng, 0.65)} })
	coins   = uniform("coins", func(rng *rand.Rand) evalCase { return evalCase{baseline: coin(rng, 0.5), candidate: coin(rng, 0.5)} })
	jumpy   = uniform("jumpy", func(rng *rand.Rand) evalCase { return evalCase{baseline: always(0.7), candidate: coin(rng, 0.7)} })
	fragile = uniform("fragile", func(rng *rand.Rand) evalCase {
		return evalCase{baseline: always(0.8), candidate: either(rng, 0.8, always(0.875), always(0))}
	})

	harmful = good.but("harmful", func(rng *rand.Rand, suite []evalCase) {
		suite[0] = evalCase{coin(rng, 0.97), coin(rng, 0.3), true}
	})
	chipped = good.but("chipped", func(_ *rand.Rand, suite []evalCase) {
		suite[0] = evalCase{always(1), always(0.75), true}
	})
	breaks = placebo.but("breaks", func(rng *rand.Rand, suite []evalCase) {
		for i := len(suite) - 3; i < len(suite); i++ {
			suite[i] = evalCase{baseline: coin(rng, 0.97), candidate: always(0)}
		}
	})
	trade = coins.but("trade", func(rng *rand.Rand, suite []evalCase) {
		for i := 0; i+1 < len(suite); i += 2 {
			suite[i] = evalCase{baseline: coin(rng, 0.3), candidate: coin(rng, 0.7)}
			suite[i+1] = evalCase{baseline: coin(rng, 0.7), candidate: coin(rng, 0.3)}
		}
	})
	excuses = placebo.but("excuses", func(_ *rand.Rand, suite []evalCase) {
		for i, c := range suite {
			suite[i].candidate = func(round int) sequential.Run {
				run := c.candidate(round)
				run.Lost = run.Score.Sign() == 0
				return run
			}
		}
	})
	flakyAPI = good.but("flaky-api", func(rng *rand.Rand, suite []evalCase) {
		for i, c := range suite {
			suite[i].baseline, suite[i].candidate = either(rng, 0.1, lost, c.baseline), either(rng, 0.1, lost, c.candidate)
		}
	})
	timeouts = placebo.but("timeouts", func(rng *rand.Rand, suite []evalCase) {
		for i, c := range suite {
			suite[i].baseline, suite[i].candidate = either(rng, 0.1, failed, c.baseline), either(rng, 0.1, failed, c.candidate)
		}
	})
)

// curing is a world of pass/fail cases whose change cures a share of the failures
// on those that are not easy.
func curing(name string, cured float64) World {
	return World{name, func(rng *rand.Rand, size int) (suite []evalCase) {
		for range easyCases(size) {
			rate := math.Pow(rng.Float64(), 1./30) // Beta(30, 1)
			suite = append(suite, evalCase{coin(rng, rate), coin(rng, rate), true})
		}
		for len(suite) < size {
			rate := beta(rng, 1.2, 2.1)
			suite = append(suite, evalCase{baseline: coin(rng, rate), candidate: coin(rng, rate+(1-rate)*cured)})
		}
		return suite
	}}
}

// uniform is a world whose cases are all alike.
func uniform(name string, newCase func(*rand.Rand) evalCase) World {
	return World{name, func(rng *rand.Rand, size int) []evalCase {
		return slices.Repeat([]evalCase{newCase(rng)}, size)
	}}
}

func always(score float64) arm {
	run := sequential.Run{Score: new(stats.FromFloat(score))}
	return func(int) sequential.Run { return run }
}

var pass, fail = always(1), always(0)

func lost(int) sequential.Run { return sequential.Run{Lost: true} }

func failed(int) sequential.Run { return sequential.Run{} }

func coin(rng *rand.Rand, rate float64) arm { return either(rng, rate, pass, fail) }

// either runs first with the given chance, and else second.
func either(rng *rand.Rand, chance float64, first, second arm) arm {
	return func(round int) sequential.Run {
		if rng.Float64() < chance {
			return first(round)
		}
		return second(round)
	}
}

// beta draws from Beta(a, b) by rejection. Both a and b must be at least 1.
func beta(rng *rand.Rand, a, b float64) float64 {
	for {
		x := rng.Float64()
		if rng.Float64() < math.Pow(x, a-1)*math.Pow(1-x, b-1) {
			return x
		}
	}
}
