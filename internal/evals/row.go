// Package evals reads what eval tools write, and gives the same rows for all
// of them. Prompts, outputs, messages and paths are dropped at the door.
//
// Start at Load, then take one arm with Set.One or two with Pair. Each format
// has a file of its own and a line in formats.go.
package evals

import (
	"errors"
	"fmt"
	"time"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Row is one run of one case. Label, Arm and File are the user's own text,
// for display only. Every other field is safe to store.
type Row struct {
	Case       string           // as CaseID gives it; the same in every file, arm and repeat
	Label      string           // what the user's file calls the case
	CaseDigest contracts.Digest // of the case's content, where the format has it
	Arm        string           // "" if the source names none
	Repeat     int              // as the source states it, else counted from 1 within the source
	Phase      string           // "initial", "confirmation" or ""; only a plain table states one

	Score   stats.Ratio // from 0 to 1
	Scored  bool
	Checks  int               // how many checks the score is a share of; 0 if unknown
	Verdict Verdict           // the tool's own, if it gives one beside the score
	Error   trials.ErrorClass // set on every unscored row; a scored row may have one too
	Symptom string

	Model, Runtime string // exact; "" if unknown
	Run            string // hex digest of the tool's run id, else of the source's rows
	Anonymous      bool   // it is the latter
	Time           time.Time
	Cached         bool
	Skill          contracts.Digest

	Tokens, Cost, Seconds *float64 // nil if unknown

	File string
	Line int

	stated *setting // nil in a row that was not read from a source
	twin   int      // tells apart rows that differ only in columns we do not know
}

// ID identifies the row by its run, arm, case and repeat as the source states
// them. No flag, file name or other file given alongside changes it.
func (r Row) ID() contracts.Digest {
	s := r.stated
	if s == nil {
		s = &setting{arm: r.Arm, model: r.Model, runtime: r.Runtime, phase: r.Phase}
	}
	if s.trial != "" {
		return contracts.Sum(fmt.Appendf(nil, "evolve/trial-row/v1\n%s\n%s\n%s", r.Run, r.Case, s.trial))
	}
	return contracts.Sum(fmt.Appendf(nil, "evolve/row/v1\n%s\n%q\n%s\n%d.%d\n%q\n%q\n%s",
		r.Run, s.arm, r.Case, r.Repeat, r.twin, s.model, s.runtime, s.phase))
}

// Result returns the row as the decision rule pairs it.
func (r Row) Result() trials.Score {
	if !r.Scored {
		return trials.Score{Error: r.Error}
	}
	score := r.Score
	return trials.Score{Value: &score, Error: r.Error}
}

// A Verdict is what a tool itself says of a run.
type Verdict uint8

// The verdicts.
const (
	NoVerdict Verdict = iota
	Pass
	Fail
)

func verdictOf(passed bool) Verdict {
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
	score, ok := parseScore(text)
	if !ok || !score.known() {
		return errors.New("a score from 0 to 1 is needed, such as 0.8")
	}
	m.at = new(score.ratio())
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

// A share is a score as a source gives it: part out of whole. A plain number
// has a whole of 1, and no score has a whole of 0.
type share struct {
	part  float64
	whole int32
}

func scoreOf(value float64) share { return share{value, 1} }

func (s share) known() bool { return s.whole > 0 }

func (s share) valid() bool { return s.part >= 0 && s.part <= float64(s.whole) }

func (s share) ratio() stats.Ratio { return stats.FromFloat(s.part).Scale(1, int(s.whole)) }
