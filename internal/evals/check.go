package evals

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"unicode"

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
// a check of one word may be the answer that a case expects. Its start is from the
// words alone, so that any file that has them can show them.
func (c Check) ID() string {
	definition := sha256.Sum256(c.Definition[:])
	return WordsOfCheck(digested("check", c.words())) + hex.EncodeToString(definition[:4])
}

// WordsOfCheck returns the part of a check's id that stands for its words.
func WordsOfCheck(id string) string { return id[:min(len(id), len("check-")+16)] }

// words returns the name without what a model may change when it copies that into
// its grading: letter case, spaces, quotes and the full stop.
func (c Check) words() string {
	words := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’", r) {
			return -1
		}
		return r
	}, scalar.Keyword(c.Name))
	return strings.TrimSuffix(words, ".")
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
		s.checkLists = append(s.checkLists, sharingNames(checks, s.checkLists[at-1]))
	}
	return at
}

// sharingNames copies a list. The list before it is mostly of the same case, so their words are kept once.
func sharingNames(checks, before []Check) []Check {
	checks = slices.Clone(checks)
	for i := range min(len(checks), len(before)) {
		if checks[i].Name == before[i].Name {
			checks[i].Name = before[i].Name
		}
	}
	return checks
}
