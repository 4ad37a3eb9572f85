package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"evolve/trials/sequential"
)

// but returns a world like w, with a change to each suite that it draws.
func (w World) but(name string, change func(*rand.Rand, []evalCase)) World {
	if w.draw == nil {
		return w
	}
	return World{name, func(rng *rand.Rand, size int) []evalCase {
		suite := w.draw(rng, size)
		change(rng, suite)
		return suite
	}}
}

// replayed serves every repeat of a case from a cache that holds its first run.
func (w World) replayed() World {
	return w.but(w.Name+", replayed", func(_ *rand.Rand, suite []evalCase) {
		for i, c := range suite {
			baseline, candidate := c.baseline(1), c.candidate(1)
			suite[i].baseline = func(int) sequential.Run { return baseline }
			suite[i].candidate = func(int) sequential.Run { return candidate }
		}
	})
}

// withOutage loses the first eight runs of one arm.
func (w World) withOutage(name string, armOf func(*evalCase) *arm) World {
	return w.but(name, func(_ *rand.Rand, suite []evalCase) {
		down := 8
		for i := range suite {
			affected := armOf(&suite[i])
			up := *affected
			*affected = func(round int) sequential.Run {
				if down == 0 {
					return up(round)
				}
				down--
				return lost(round)
			}
		}
	})
}

// withShifts moves all the scores of each arm in each round together, by a normal
// shift with this standard deviation in points.
func (w World) withShifts(points float64) World {
	return w.but(fmt.Sprintf("%g-point shifts", points), func(rng *rand.Rand, suite []evalCase) {
		baseline, candidate := shifter(rng, points), shifter(rng, points)
		for i, c := range suite {
			suite[i].baseline, suite[i].candidate = baseline(c.baseline), candidate(c.candidate)
		}
	})
}

func shifter(rng *rand.Rand, points float64) func(arm) arm {
	var shifts []float64
	return func(steady arm) arm {
		return func(round int) sequential.Run {
			for len(shifts) < round {
				shifts = append(shifts, points*rng.NormFloat64())
			}
			score := math.Round(100*steady(round).Score.Float()+shifts[round-1]) / 100
			return always(max(0, min(1, score)))(round)
		}
	}
}
