package evals

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
)

// A Scale is the range that a source's numbers lie in, and the value of --scale.
// Low is the worst, so it is above High where lower is better. The zero Scale
// runs from 0 to 1.
type Scale struct{ Low, High float64 }

// Set reads LOW..HIGH.
func (s *Scale) Set(text string) error {
	low, high, _ := strings.Cut(text, "..")
	worst, lowOK := scalar.ParseNumber(strings.TrimSpace(low))
	best, highOK := scalar.ParseNumber(strings.TrimSpace(high))
	if !lowOK || !highOK || worst == best || strings.Contains(text, "...") || math.IsInf(best-worst, 0) {
		return errors.New("the worst and the best number are needed, such as 0..10, or 5..1 where lower is better")
	}
	*s = Scale{worst, best}
	if *s == (Scale{0, 1}) {
		*s = Scale{}
	}
	return nil
}

func (s *Scale) String() string {
	if *s == (Scale{}) {
		return ""
	}
	return fmt.Sprintf("%g..%g", s.Low, s.High)
}

// Type names the flag's value in help.
func (s *Scale) Type() string { return "range" }

// Score returns a number on the scale as a score, which is not Valid if the number lies outside it.
func (s Scale) Score(raw float64) scalar.Share {
	if s == (Scale{}) {
		return scalar.ScoreOf(raw)
	}
	gained, span := raw-s.Low, s.High-s.Low
	if span < 0 {
		gained, span = s.Low-raw, -span
	}
	if span == math.Trunc(span) && span < math.MaxInt32 { // so that 2 on 1..4 is exactly a third
		return scalar.Share{Part: gained, Whole: int32(span)}
	}
	return scalar.ScoreOf(gained / span)
}

// refusal says that the run's score lies outside the scale, and offers one that would hold it.
func (s Scale) refusal(e *Entry) *fault.Error {
	if !e.Raw.Known {
		return fault.Refuse("invalid-results", "the number of checks passed lies outside 0 to their total").
			WithHint("correct the count or the total")
	}
	if s == (Scale{}) {
		s.High = 1
	}
	raw := e.Raw.Value
	reach := math.Pow(10, math.Ceil(math.Log10(math.Abs(raw))))
	wider := Scale{min(s.Low, s.High), max(s.Low, s.High)}
	if raw > wider.High {
		wider.High = max(reach, 0)
	} else {
		wider.Low = min(math.Copysign(reach, raw), 0) + 0 // and not -0
	}
	if s.Low > s.High {
		wider = Scale{wider.High, wider.Low}
	}
	return fault.Refuse("invalid-results", "a score of %g lies outside %g to %g", raw, s.Low, s.High).
		WithHint("give the worst and the best that a score can be, as in --scale %s", wider.String())
}
