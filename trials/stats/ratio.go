// Package stats is the arithmetic behind every verdict. Whatever decides is
// exact; floats appear only in figures that explain (intervals and power).
package stats

import (
	"cmp"
	"math/big"
	"math/bits"
)

// A Ratio is an exact, immutable rational number. The zero value is 0.
// In JSON it is a string such as "5/11"; a JSON number is read too.
//
// Nearly all scores and their sums fit machine words, and take no allocation.
type Ratio struct {
	_        [0]func() // compare with Cmp, not ==
	num, den int64     // in lowest terms, both under wordLimit; 0/0 is the zero value
	large    *big.Rat  // in their place, if they do not fit
}

// wordLimit leaves room to add two products without overflow.
const wordLimit = 1 << 62

// NewRatio returns num/den. den must not be 0.
func NewRatio(num, den int64) Ratio {
	if den <= 0 || den >= wordLimit || num <= -wordLimit || num >= wordLimit {
		return fromBig(big.NewRat(num, den))
	}
	common := gcd(max(num, -num), den)
	return Ratio{num: num / common, den: den / common}
}

func fromBig(r *big.Rat) Ratio {
	if r.Num().BitLen() > 62 || r.Denom().BitLen() > 62 {
		return Ratio{large: r}
	}
	return Ratio{num: r.Num().Int64(), den: r.Denom().Int64()}
}

func (r Ratio) big() *big.Rat {
	if r.large != nil {
		return r.large
	}
	return big.NewRat(r.num, max(r.den, 1))
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// fits reports whether a*b is under wordLimit.
func fits(a, b int64) bool {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	return high == 0 && low < wordLimit
}

// Add returns r + s.
func (r Ratio) Add(s Ratio) Ratio {
	switch {
	case s.Sign() == 0:
		return r
	case r.Sign() == 0:
		return s
	case r.large == nil && s.large == nil:
		common := gcd(r.den, s.den)
		if forR, forS := s.den/common, r.den/common; fits(r.num, forR) && fits(s.num, forS) && fits(r.den, forR) {
			return NewRatio(r.num*forR+s.num*forS, r.den*forR)
		}
	}
	return fromBig(new(big.Rat).Add(r.big(), s.big()))
}

// Sub returns r - s.
func (r Ratio) Sub(s Ratio) Ratio {
	if s.num = -s.num; s.large != nil {
		s.large = new(big.Rat).Neg(s.large)
	}
	return r.Add(s)
}

// Scale returns r * num/den. den must not be 0.
func (r Ratio) Scale(num, den int) Ratio {
	n, d := int64(num), int64(den)
	if r.large == nil && fits(r.num, n) && fits(r.den, d) {
		return NewRatio(r.num*n, max(r.den, 1)*d)
	}
	return fromBig(new(big.Rat).Mul(r.big(), big.NewRat(n, d)))
}

// Mul returns r * s.
func (r Ratio) Mul(s Ratio) Ratio {
	if s.large == nil {
		return r.Scale(int(s.num), int(max(s.den, 1)))
	}
	return fromBig(new(big.Rat).Mul(r.big(), s.big()))
}

// Inverse returns 1/r. r must not be 0.
func (r Ratio) Inverse() Ratio {
	if r.large == nil && r.num > 0 {
		return Ratio{num: r.den, den: r.num}
	}
	return fromBig(new(big.Rat).Inv(r.big()))
}

// Cmp returns -1, 0 or +1 as r is below, equal to or above s.
func (r Ratio) Cmp(s Ratio) int { return r.Sub(s).Sign() }

// Equal reports whether r and s are the same number.
func (r Ratio) Equal(s Ratio) bool { return r.Cmp(s) == 0 }

// Sign returns -1, 0 or +1.
func (r Ratio) Sign() int {
	if r.large != nil {
		return r.large.Sign()
	}
	return cmp.Compare(r.num, 0)
}

// Float returns r for display.
func (r Ratio) Float() float64 {
	if r.large != nil {
		f, _ := r.large.Float64()
		return f
	}
	return float64(r.num) / float64(max(r.den, 1))
}

// Mean returns the mean of values, or 0 if there are none.
func Mean(values []Ratio) Ratio { return MeanOf(values, func(r Ratio) Ratio { return r }) }

// MeanOf returns the mean of one value from each item, or 0 if there are none.
func MeanOf[T any](items []T, value func(T) Ratio) Ratio {
	return sum(items, value).Scale(1, max(1, len(items)))
}

// sum adds by halves. Varied denominators give a sum an ever longer one, which
// only the last few additions then have to carry.
func sum[T any](items []T, value func(T) Ratio) (total Ratio) {
	if half := len(items) / 2; half > 8 {
		return sum(items[:half], value).Add(sum(items[half:], value))
	}
	for _, item := range items {
		total = total.Add(value(item))
	}
	return total
}
