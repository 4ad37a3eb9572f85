// Package stats is the arithmetic behind every verdict. Whatever decides is
// exact; floats appear only in figures that explain (intervals and power).
package stats

import (
	"cmp"
	"math"
	"math/big"
)

// A Ratio is an exact, immutable rational number. The zero value is 0.
// In JSON it is a string such as "5/11"; a JSON number is read too.
type Ratio struct {
	_ [0]func() // compare with Cmp, not ==
	// Scores are nearly always so short that sums of products of their parts fit an int64.
	// Those are kept here, in lowest terms, since big.Rat takes many times as long over them.
	num, denLess1 int32
	long          *big.Rat // any other number; never changed once set
}

// NewRatio returns num/den. den must not be 0.
func NewRatio(num, den int64) Ratio {
	if den <= 0 {
		return fromBig(big.NewRat(num, den))
	}
	common := GCD(num%den, den) // big.NewRat would find it with long numbers
	num, den = num/common, den/common
	if -math.MaxInt32 <= num && num <= math.MaxInt32 && den <= math.MaxInt32 {
		return Ratio{num: int32(num), denLess1: int32(den - 1)}
	}
	return Ratio{long: reduced(num, den)}
}

// reduced returns num/den, which are in lowest terms.
func reduced(num, den int64) *big.Rat {
	r := new(big.Rat).SetInt64(num)
	r.Denom().SetInt64(den)
	return r
}

// GCD returns the greatest common divisor of a and b.
func GCD[T int | int64](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func fromBig(r *big.Rat) Ratio {
	const shortBits = 31
	if num, den := r.Num(), r.Denom(); num.BitLen() <= shortBits && den.BitLen() <= shortBits {
		return Ratio{num: int32(num.Int64()), denLess1: int32(den.Int64() - 1)}
	}
	return Ratio{long: r}
}

func (r Ratio) big() *big.Rat {
	if f, ok := r.short(); ok {
		return reduced(f.num, f.den)
	}
	return r.long
}

// A fraction is a short Ratio, with room to work in.
type fraction struct{ num, den int64 }

func (r Ratio) short() (f fraction, ok bool) {
	return fraction{int64(r.num), int64(r.denLess1) + 1}, r.long == nil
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
	return fromBig(new(big.Rat).Add(r.big(), s.big()))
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
func (r Ratio) Sign() int {
	if r.long != nil {
		return r.long.Sign()
	}
	return cmp.Compare(r.num, 0)
}

// Float returns r for display.
func (r Ratio) Float() float64 {
	if f, ok := r.short(); ok {
		return float64(f.num) / float64(f.den)
	}
	const exactBits = 53 // floats hold such integers exactly, and divide them far faster
	if num, den := r.long.Num(), r.long.Denom(); num.BitLen() <= exactBits && den.BitLen() <= exactBits {
		return float64(num.Int64()) / float64(den.Int64())
	}
	f, _ := r.long.Float64()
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
	// Rat.Add would reduce a long fraction at every step, which is most of its cost.
	var short Ratio
	num, den, term := new(big.Int), big.NewInt(1), new(big.Int)
	for _, item := range items {
		v := value(item)
		if _, _, ok := bothShort(short, v); ok {
			short = short.Add(v)
			continue
		}
		r := v.big()
		if r.Denom().Cmp(den) == 0 {
			num.Add(num, r.Num())
			continue
		}
		term.Mul(r.Num(), den)
		num.Add(num.Mul(num, r.Denom()), term)
		den.Mul(den, r.Denom())
	}
	if num.Sign() == 0 {
		return short
	}
	return short.Add(fromBig(new(big.Rat).SetFrac(num, den)))
}
