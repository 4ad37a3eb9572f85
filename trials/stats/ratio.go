// Package stats is the arithmetic behind every verdict. Whatever decides is
// exact; floats appear only in figures that explain (intervals and power).
package stats

import (
	"cmp"
	"math/big"
)

// A Ratio is an exact, immutable rational number. The zero value is 0.
// In JSON it is a string such as "5/11"; a JSON number is read too.
type Ratio struct {
	_   [0]func() // compare with Cmp, not ==
	rat *big.Rat  // never changed once set; nil is 0
}

var zero = big.NewRat(0, 1)

// NewRatio returns num/den. den must not be 0.
func NewRatio(num, den int64) Ratio {
	if den <= 0 {
		return fromBig(big.NewRat(num, den))
	}
	if num == 0 {
		return Ratio{}
	}
	common := GCD(num%den, den) // big.NewRat would find it with long numbers
	r := new(big.Rat).SetInt64(num / common)
	r.Denom().SetInt64(den / common)
	return fromBig(r)
}

// GCD returns the greatest common divisor of a and b.
func GCD[T int | int64](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func fromBig(r *big.Rat) Ratio { return Ratio{rat: r} }

func (r Ratio) big() *big.Rat {
	if r.rat == nil {
		return zero
	}
	return r.rat
}

// A fraction is a Ratio so short that sums of products of its parts fit an int64.
// Scores nearly always are, and big.Rat takes several times as long over them.
type fraction struct{ num, den int64 }

func (r Ratio) short() (f fraction, ok bool) {
	const mostBits = 31
	num, den := r.big().Num(), r.big().Denom()
	return fraction{num.Int64(), den.Int64()}, num.BitLen() <= mostBits && den.BitLen() <= mostBits
}

func bothShort(r, s Ratio) (a, b fraction, ok bool) {
	a, okA := r.short()
	b, okB := s.short()
	return a, b, okA && okB
}

// Add returns r + s.
func (r Ratio) Add(s Ratio) Ratio {
	switch {
	case s.Sign() == 0:
		return r
	case r.Sign() == 0:
		return s
	}
	if a, b, ok := bothShort(r, s); ok {
		return NewRatio(a.num*b.den+b.num*a.den, a.den*b.den)
	}
	return fromBig(new(big.Rat).Add(r.rat, s.rat))
}

// Sub returns r - s.
func (r Ratio) Sub(s Ratio) Ratio {
	if a, b, ok := bothShort(r, s); ok {
		return NewRatio(a.num*b.den-b.num*a.den, a.den*b.den)
	}
	return fromBig(new(big.Rat).Sub(r.big(), s.big()))
}

// Mul returns r * s.
func (r Ratio) Mul(s Ratio) Ratio {
	if a, b, ok := bothShort(r, s); ok {
		return NewRatio(a.num*b.num, a.den*b.den)
	}
	return fromBig(new(big.Rat).Mul(r.big(), s.big()))
}

// Scale returns r * num/den. den must not be 0.
func (r Ratio) Scale(num, den int) Ratio {
	if num == den || r.Sign() == 0 {
		return r
	}
	return r.Mul(NewRatio(int64(num), int64(den)))
}

// Inverse returns 1/r. r must not be 0.
func (r Ratio) Inverse() Ratio { return fromBig(new(big.Rat).Inv(r.big())) }

// Cmp returns -1, 0 or +1 as r is below, equal to or above s.
func (r Ratio) Cmp(s Ratio) int {
	if a, b, ok := bothShort(r, s); ok {
		return cmp.Compare(a.num*b.den, b.num*a.den)
	}
	return r.big().Cmp(s.big())
}

// Equal reports whether r and s are the same number.
func (r Ratio) Equal(s Ratio) bool { return r.Cmp(s) == 0 }

// Sign returns -1, 0 or +1.
func (r Ratio) Sign() int { return r.big().Sign() }

// Float returns r for display.
func (r Ratio) Float() float64 {
	const exactBits = 53 // floats hold such integers exactly, and divide them far faster
	if num, den := r.big().Num(), r.big().Denom(); num.BitLen() <= exactBits && den.BitLen() <= exactBits {
		return float64(num.Int64()) / float64(den.Int64())
	}
	f, _ := r.big().Float64()
	return f
}

// Mean returns the mean of values, or 0 if there are none.
func Mean(values []Ratio) Ratio { return MeanOf(values, func(r Ratio) Ratio { return r }) }

// MeanOf returns the mean of one value from each item, or 0 if there are none.
func MeanOf[T any](items []T, value func(T) Ratio) Ratio {
	return sum(items, value).Scale(1, max(1, len(items)))
}

// sum adds by halves. Varied denominators give a sum an ever longer one, which
// only the last few additions then have to carry.
func sum[T any](items []T, value func(T) Ratio) Ratio {
	if half := len(items) / 2; half > 32 {
		return sum(items[:half], value).Add(sum(items[half:], value))
	}
	// Rat.Add would reduce the fraction at every step, which is most of its cost.
	num, den, term := new(big.Int), big.NewInt(1), new(big.Int)
	for _, item := range items {
		r := value(item).big()
		if r.Denom().Cmp(den) == 0 {
			num.Add(num, r.Num())
			continue
		}
		term.Mul(r.Num(), den)
		num.Add(num.Mul(num, r.Denom()), term)
		den.Mul(den, r.Denom())
	}
	return fromBig(new(big.Rat).SetFrac(num, den))
}
