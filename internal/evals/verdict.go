package evals

import (
	"errors"

	"evolve/internal/evals/scalar"
	"evolve/trials/stats"
)

// A Verdict is what a tool itself says of a run.
type Verdict uint8

// The verdicts.
const (
	NoVerdict Verdict = iota
	Pass
	Fail
)

// VerdictOf returns Pass or Fail.
func VerdictOf(passed bool) Verdict {
	if passed {
		return Pass
	}
	return Fail
}

// A PassMark is the score at which a row passes, and the value of --pass-at.
// The zero PassMark takes the tool's own verdict where there is one, since the
// tool knows each case's threshold, and otherwise asks for a score of 1.
type PassMark struct{ at *stats.Ratio }

var fullMarks = stats.NewRatio(1, 1)

// Passes reports whether the row has a score that reaches mark.
func (r Row) Passes(mark PassMark) bool {
	switch {
	case !r.Scored:
		return false
	case mark.at != nil:
		return r.Score.Cmp(*mark.at) >= 0
	case r.Verdict != NoVerdict:
		return r.Verdict == Pass
	}
	return r.Score.Equal(fullMarks)
}

// Set reads a mark such as 0.8, 4/5 or 80%.
func (m *PassMark) Set(text string) error {
	score, ok := scalar.ParseScore(text)
	if !ok || !score.Known() {
		return errors.New("a score from 0 to 1 is needed, such as 0.8")
	}
	m.at = new(score.Ratio())
	return nil
}

func (m *PassMark) String() string {
	if m.at == nil {
		return ""
	}
	return m.at.String()
}

// Type names the flag's value in help.
func (m *PassMark) Type() string { return "score" }

// Score returns 1 for a pass, and else 0.
func (v Verdict) Score() scalar.Share { return scalar.PassOrFail(v == Pass) }
