package evals

import (
	"encoding/binary"
	"math"
	"slices"

	"evolve/internal/evals/scalar"
)

// A Check is one assertion, grader or metric, and how one run fared on it.
type Check struct {
	Name string // the user's own words, for display
	// Definition is of what the check demands, where its name does not say. Leave
	// it zero unless every file of the format shows it.
	Definition Fingerprint

	Verdict Verdict      // NoVerdict if it was not graded, or has only a Score
	Score   scalar.Share // if it gives more than a verdict
	Weight  float64      // its part in the run's score; 0 stands for 1
}

// ID returns the name under which the check is stored. It is always a digest: even
// a check of one word may be the answer that a case expects.
func (c Check) ID() string {
	return digested("check", scalar.Tidy(c.Name)+"\n"+string(c.Definition[:]))
}

func (c Check) graded() bool { return c.Verdict != NoVerdict || c.Score.Known() }

// checkListIndex keeps one copy of each list, since the runs of a case have few between them.
func (s *Sheet) checkListIndex(checks []Check) int32 {
	if len(checks) == 0 {
		return 0
	}
	text := make([]byte, 0, 1024)
	for _, c := range checks {
		text = append(binary.AppendUvarint(text, uint64(len(c.Name))), c.Name...)
		text = append(append(text, c.Definition[:]...), byte(c.Verdict))
		for _, number := range [...]float64{c.Score.Part, float64(c.Score.Whole), c.Weight} {
			text = binary.BigEndian.AppendUint64(text, math.Float64bits(number))
		}
	}
	key := keyOf(string(text))
	at, ok := s.checkListAt[key]
	if !ok {
		at = int32(len(s.checkLists))
		s.checkListAt[key] = at
		s.checkLists = append(s.checkLists, slices.Clone(checks))
	}
	return at
}
