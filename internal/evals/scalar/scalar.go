// Package scalar reads single values as people and their tools write them:
// numbers, scores, times and names.
package scalar

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// An Amount is a count of tokens, a cost or a duration that a source may leave
// out. Missing is not zero.
type Amount struct {
	Value float64
	Known bool
}

// AmountOf returns a known Amount.
func AmountOf(value float64) Amount { return Amount{value, true} }

// UnmarshalJSONFrom reads any JSON value; all but a number is missing.
func (a *Amount) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text stream.Text
	err := text.UnmarshalJSONFrom(d)
	a.Value, a.Known = ParseNumber(string(text))
	return err
}

// Or returns a if it is known, and else b.
func (a Amount) Or(b Amount) Amount {
	if a.Known {
		return a
	}
	return b
}

// Plus adds two amounts, of which one may be missing.
func (a Amount) Plus(b Amount) Amount { return Amount{a.Value + b.Value, a.Known || b.Known} }

// Over divides the amount.
func (a Amount) Over(divisor float64) Amount { return Amount{a.Value / divisor, a.Known} }

// Nonzero is for tools that write 0 when they did not measure.
func (a Amount) Nonzero() Amount { return Amount{a.Value, a.Value != 0} }

// ParseNumber reads a finite number.
func ParseNumber(text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, false
	}
	return value, true
}

// ParseDecimal is ParseNumber for text whose decimal point may be a comma.
func ParseDecimal(text string) (float64, bool) {
	return ParseNumber(strings.Replace(text, ",", ".", 1))
}

// ParseCount reads a whole number from 0 up, which may be written 12.0.
func ParseCount(text string) (int32, bool) {
	value, ok := ParseNumber(text)
	return int32(value), ok && value >= 0 && value < math.MaxInt32 && value == math.Trunc(value)
}

// Blank reports whether text is one of the ways to write "no value".
func Blank(text string) bool {
	return len(text) <= 4 && slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "none", "null"}, strings.ToLower(text))
}

// ParseBool reads a word such as yes, PASS or false.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "pass", "passed":
		return true, true
	case "false", "no", "n", "fail", "failed":
		return false, true
	}
	return false, false
}
