package sequential

import (
	"math"

	"evolve/trials/stats"
)

// stakes are the shares of their money that three bettors put on every outcome.
// The small stake suits a faint, noisy effect, and the large one a clear effect.
var stakes = [...]stats.Ratio{stats.NewRatio(1, 4), stats.NewRatio(1, 2), stats.NewRatio(7, 8)}

var stakeFloats = [...]float64{stakes[0].Float(), stakes[1].Float(), stakes[2].Float()}

// A bet is the evidence for a series of outcomes x, each -1 or more:
//
//	E(x) = the mean, over the stakes s, of the product of (1 + s·x)
//
// The exact product grows longer with every outcome, so a bet keeps an estimate,
// and works out the product only where the estimate is too close to call. The
// zero bet has the evidence 1, and a copy of a bet goes its own way.
type bet struct {
	money [len(stakes)]money
	last  *outcome
}

// An outcome is a link in an immutable list, newest first.
type outcome struct {
	value    stats.Ratio
	previous *outcome
}

// money is (1+surplus)·2^exponent, which neither overflows nor vanishes.
type money struct {
	surplus  float64
	exponent int
}

func (b *bet) add(x stats.Ratio) {
	if x.Sign() == 0 {
		return
	}
	b.last = &outcome{x, b.last}
	estimate := x.Float()
	for i, stake := range stakeFloats {
		m := &b.money[i]
		// The conversion rounds the product, so that no processor fuses it with the sum.
		fraction, exponent := math.Frexp((1 + m.surplus) * (1 + float64(stake*estimate)))
		m.surplus, m.exponent = 2*fraction-1, m.exponent+exponent-1
	}
}

// evidence estimates E, the same on every processor. It stops rising near 1e100.
func (b bet) evidence() float64 {
	const mostExponent = 332
	var sum float64
	for _, m := range b.money {
		sum += math.Ldexp(1+m.surplus, min(m.exponent, mostExponent))
	}
	return sum / float64(len(stakes))
}

// tooClose is a thousand times the estimate's worst error over a million outcomes.
const tooClose = 1e-6

// cmp returns -1, 0 or +1 as the exact E is below, at or above level.
func (b bet) cmp(level stats.Ratio) int {
	switch share := b.evidence() / level.Float(); {
	case share > 1+tooClose:
		return 1
	case share < 1-tooClose:
		return -1
	}
	return b.exact().Cmp(level)
}

func (b bet) reaches(level stats.Ratio) bool { return b.cmp(level) >= 0 }

func (b bet) exact() stats.Ratio {
	return stats.MeanOf(stakes[:], func(stake stats.Ratio) stats.Ratio {
		var factors []stats.Ratio
		for o := b.last; o != nil; o = o.previous {
			factors = append(factors, one.Add(stake.Mul(o.value)))
		}
		return product(factors)
	})
}

// product multiplies by halves, so that only the last few steps carry long numbers.
func product(factors []stats.Ratio) stats.Ratio {
	switch len(factors) {
	case 0:
		return one
	case 1:
		return factors[0]
	}
	half := len(factors) / 2
	return product(factors[:half]).Mul(product(factors[half:]))
}

// logs returns the logarithm of each bettor's money, for estimates of what is to come.
func (b bet) logs() (logs [len(stakes)]float64) {
	for i, m := range b.money {
		logs[i] = math.Log1p(m.surplus) + float64(m.exponent)*math.Ln2
	}
	return logs
}
