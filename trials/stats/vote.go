package stats

import "math/big"

// A Vote counts cases by the sign of their difference.
type Vote struct {
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Ties   int `json:"ties"`
}

// Cast adds one case, by the sign of candidate minus baseline.
func (v *Vote) Cast(difference Ratio) {
	switch difference.Sign() {
	case 1:
		v.Wins++
	case -1:
		v.Losses++
	default:
		v.Ties++
	}
}

// Cases returns the number of votes cast.
func (v Vote) Cases() int { return v.Wins + v.Losses + v.Ties }

// Reversed returns the vote as the baseline sees it.
func (v Vote) Reversed() Vote { return Vote{v.Losses, v.Wins, v.Ties} }

// P is the exact one-sided sign test: the chance that a fair coin, tossed once
// for each case that did not tie, wins at least this often.
func (v Vote) P() Ratio {
	n := int64(v.Wins + v.Losses)
	ways, term := big.NewInt(1), big.NewInt(1) // term is C(n, k)
	var factor big.Int
	for k := int64(1); k <= int64(v.Losses); k++ {
		term.Quo(term.Mul(term, factor.SetInt64(n-k+1)), factor.SetInt64(k))
		ways.Add(ways, term)
	}
	return fromBig(new(big.Rat).SetFrac(ways, new(big.Int).Lsh(big.NewInt(1), uint(n))))
}

// Passes reports whether P is at most alpha.
func (v Vote) Passes(alpha Ratio) bool { return v.P().Cmp(alpha) <= 0 }

// FewestCases returns how many straight wins it takes to pass at alpha > 0.
func FewestCases(alpha Ratio) int {
	n := 1
	for !(Vote{Wins: n}).Passes(alpha) {
		n++
	}
	return n
}
