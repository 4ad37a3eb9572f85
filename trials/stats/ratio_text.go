package stats

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// FromFloat returns the number that the finite f stands for: a simple fraction
// within rounding error of it, else f to twelve decimals. So a tool's
// 0.3333333333333333 is 1/3, and sums that should tie do.
func FromFloat(f float64) Ratio {
	const simple, decimals = 1e4, 1e12
	size := math.Abs(f)
	if size > 1e3 {
		rat, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'f', -1, 64))
		return fromBig(rat)
	}
	// The convergents p/q of the continued fraction.
	p, q, lastP, lastQ := 1.0, 0.0, 0.0, 1.0
	for rest := size; !math.IsInf(rest, 0); rest = 1 / (rest - math.Floor(rest)) {
		whole := math.Floor(rest)
		p, q, lastP, lastQ = whole*p+lastP, whole*q+lastQ, p, q
		if q > simple {
			break
		}
		if math.Abs(p/q-size) <= 1e-15*max(1, size) {
			return NewRatio(int64(math.Copysign(p, f)), int64(q))
		}
	}
	return NewRatio(int64(math.Round(f*decimals)), decimals)
}

var errRatio = errors.New("not a number or a ratio such as 1/16")

// ParseRatio reads "5/11" exactly, and a decimal number as FromFloat does.
func ParseRatio(text string) (Ratio, error) {
	num, den, isFraction := strings.Cut(text, "/")
	if !isFraction {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return Ratio{}, errRatio
		}
		return FromFloat(f), nil
	}
	n, errN := strconv.ParseInt(num, 10, 64)
	d, errD := strconv.ParseInt(den, 10, 64)
	if errN == nil && errD == nil && d > 0 {
		return NewRatio(n, d), nil
	}
	largeN, okN := new(big.Int).SetString(num, 10)
	largeD, okD := new(big.Int).SetString(den, 10)
	if !okN || !okD || largeD.Sign() <= 0 {
		return Ratio{}, errRatio
	}
	return fromBig(new(big.Rat).SetFrac(largeN, largeD)), nil
}

// String returns "5/11", or "1" for a whole number.
func (r Ratio) String() string { return r.big().RatString() }

// MarshalJSON writes String as a JSON string.
func (r Ratio) MarshalJSON() ([]byte, error) { return strconv.AppendQuote(nil, r.String()), nil }

// UnmarshalJSON reads a JSON string or number with ParseRatio.
func (r *Ratio) UnmarshalJSON(data []byte) (err error) {
	*r, err = ParseRatio(string(bytes.Trim(data, `"`)))
	return err
}
