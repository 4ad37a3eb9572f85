package evals

import (
	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
)

// A Scale is the range that a source's numbers lie in. Low is the worst, so it
// is above High where lower is better. The zero Scale runs from 0 to 1.
type Scale struct{ Low, High float64 }

// Score returns a number on the scale as a score, which is not Valid if the number lies outside it.
func (s Scale) Score(raw float64) scalar.Share {
	if s == (Scale{}) {
		return scalar.ScoreOf(raw)
	}
	return scalar.ScoreOf((raw - s.Low) / (s.High - s.Low))
}

// refusal says that the run's score lies outside the scale.
func (s Scale) refusal(*Entry) *fault.Error {
	return fault.Refuse("invalid-results", "a score lies outside 0 to 1").
		WithHint("choose a score that runs from 0 to 1 with --scorer, or write a plain table")
}
