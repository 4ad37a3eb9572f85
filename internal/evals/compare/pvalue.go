package compare

import (
	"math"

	"evolve/trials/stats"
)

// maxExact bounds the exact sign test, whose cost grows with the square of the
// votes: results that already exist can have any number. Above it the normal curve is within 0.00001 of the truth.
const maxExact = 10_000

func pValue(v stats.Vote) stats.Ratio {
	n := v.Wins + v.Losses
	if n <= maxExact {
		return v.P()
	}
	return stats.FromFloat(math.Erfc(float64(v.Wins-v.Losses-1)/math.Sqrt(2*float64(n))) / 2)
}
