package scalar

import (
	"math"
	"strings"

	"evolve/trials/stats"
)

// A Share is a score as a source gives it: part out of whole. A plain number
// has a whole of 1, and no score has a whole of 0.
type Share struct {
	Part  float64
	Whole int32
}

// ScoreOf returns a score that is a plain number.
func ScoreOf(value float64) Share { return Share{value, 1} }

// Known reports whether there is a score.
func (s Share) Known() bool { return s.Whole > 0 }

// Valid reports whether the score lies from 0 to 1, or is unknown.
func (s Share) Valid() bool { return s.Part >= 0 && s.Part <= float64(s.Whole) }

// Ratio returns the score exactly, or 0 if it is unknown.
func (s Share) Ratio() stats.Ratio {
	switch {
	case !s.Known():
		return stats.Ratio{}
	case s.Valid() && s.Part == math.Trunc(s.Part):
		return stats.NewRatio(int64(s.Part), int64(s.Whole))
	}
	return stats.FromFloat(s.Part).Scale(1, int(s.Whole))
}

// ParseScore reads 0.8, 0,8, 4/5, 80% or a word such as PASS.
func ParseScore(text string) (Share, bool) {
	if Blank(text) {
		return Share{}, true
	}
	if passed, ok := ParseBool(text); ok {
		return PassOrFail(passed), true
	}
	number, percent := strings.CutSuffix(text, "%")
	number, whole, fraction := strings.Cut(number, "/")
	part, ok := ParseDecimal(strings.TrimSpace(number))
	score := ScoreOf(part)
	if fraction {
		var counted bool
		score.Whole, counted = ParseCount(strings.TrimSpace(whole))
		ok = ok && counted
	}
	if percent {
		score.Part /= 100
	}
	return score, ok && score.Known() && score.Valid()
}

// PassOrFail returns 1 for a pass and 0 for a failure.
func PassOrFail(passed bool) Share {
	if passed {
		return ScoreOf(1)
	}
	return ScoreOf(0)
}
