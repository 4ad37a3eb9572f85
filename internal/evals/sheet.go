package evals

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"

	"evolve/contracts/fault"
	"evolve/trials"
)

// MaxRows is the most rows that one file may hold.
const MaxRows = 10_000_000

// An entry is a row as an importer finds it, in the source's own words.
type entry struct {
	subject
	setting
	repeat   int32
	numbered bool  // the source states the repeat
	order    int64 // puts unnumbered repeats in order; ties keep the order of reading
	line     int

	score   share
	counted bool // the score is a number of checks passed
	verdict Verdict
	class   trials.ErrorClass
	cached  bool
	when    moment

	tokens, cost, seconds amount
}

// A subject is a case.
type subject struct {
	name    string            // "" if the case is known only by its content
	label   string            // "" if the name serves
	content [sha256.Size]byte // zero if unknown
}

// A setting is all that many rows have in common.
type setting struct {
	arm     string // as the source states it
	armName string // what to call the arm, if not that
	about   string // helps the user tell the arms apart

	run, model, runtime, phase, symptom, skill string

	anonymous bool // the source names no run

	caseDigest string // a plain table's, which may differ between its arms

	trial   string // the tool's own id for the row, where its repeat has no fixed number
	source  string // the file or folder, inside the one named, that holds the row
	file    string // if not the sheet's
	columns string // the values of Options.Columns, each ended by a NUL
}

// A record is an entry without pointers, so that a million of them take 80 MB
// and give the garbage collector nothing to do.
type record struct {
	part, tokens, cost, seconds float64 // the last three are NaN if unknown
	order, micros               int64
	subject, setting            int32
	repeat, whole, line, twin   int32
	class                       uint8
	verdict                     Verdict
	counted, cached, local      bool
}

const unnumbered = math.MaxInt32

// A sheet holds the rows of one source: a file, or a folder that a tool wrote.
type sheet struct {
	format string
	path   string

	// What an importer may learn at any point, for rows that do not say.
	run, model, runtime string
	when                moment

	// How the source stands to others in its folder.
	armName    string // if its path names an arm
	attemptAt  string // the same in a run and its retries
	unfinished bool

	done func() float64 // the share of the file read so far; nil if its size is unknown

	scoreChosen bool // Options.Scorer named one of its scores
	warnings    []string
	columns     []string // a plain table's own
	records     []record
	subjects    []subject
	settings    []setting

	subjectAt map[[16]byte]int32
	settingAt map[setting]int32
}

func newSheet(format, path string) *sheet {
	return &sheet{format: format, path: path, subjectAt: map[[16]byte]int32{}, settingAt: map[setting]int32{}}
}

func (s *sheet) warn(format string, args ...any) {
	s.warnings = append(s.warnings, s.path+": "+fmt.Sprintf(format, args...))
}

// refuse returns the refusal for a source that is not what its format promises.
func (s *sheet) refuse(line int, format string, args ...any) *fault.Error {
	return fault.Refuse("invalid-results", format, args...).At(s.path, line)
}

// expect warns if our count of something differs from the source's own.
func (s *sheet) expect(what string, stated amount, counted int) {
	if stated.known && stated.value != float64(counted) {
		s.warn("its own summary says %g %s, but it holds %d", stated.value, what, counted)
	}
}

// add takes one row.
func (s *sheet) add(e *entry) error {
	switch {
	case len(s.records) == MaxRows:
		return fault.Refuse("input-too-large", "more than the limit of %d rows", MaxRows).At(s.path, e.line)
	case !e.score.valid():
		return s.refuse(e.line, "a score lies outside 0 to 1").WithHint("choose a score that runs from 0 to 1 with --scorer, or write a plain table")
	case !e.score.known() && e.class == "":
		e.class = trials.Ungraded
	}
	if !e.numbered {
		e.repeat = unnumbered
	}
	s.records = append(withRoom(s.records, s.done), record{
		subject: s.subjectIndex(e.subject), setting: s.settingIndex(e.setting),
		repeat: e.repeat, order: e.order, line: int32(min(e.line, math.MaxInt32)),
		part: e.score.part, whole: e.score.whole, counted: e.counted, verdict: e.verdict,
		class: uint8(slices.Index(classes, e.class)), cached: e.cached, micros: e.when.micros, local: e.when.local,
		tokens: e.tokens.orNaN(), cost: e.cost.orNaN(), seconds: e.seconds.orNaN(),
	})
	return nil
}

// withRoom grows a long list that is full to the size that the rest of the file
// should bring it to. To grow by steps would need room for two copies near the end.
func withRoom[T any](list []T, done func() float64) []T {
	if len(list) < cap(list) || len(list) < 20_000 || done == nil {
		return list
	}
	more := float64(len(list)) * (1.15/max(done(), 0.01) - 1)
	return slices.Grow(list, int(min(max(more, 1), MaxRows)))
}

func (a amount) orNaN() float64 {
	if !a.known || a.value < 0 || math.IsInf(a.value, 0) {
		return math.NaN()
	}
	return a.value
}

func (s *sheet) subjectIndex(c subject) int32 {
	key := [16]byte(c.content[:])
	if c.name != "" {
		c.label, c.name = firstOf(c.label, c.name), CaseID(c.name)
		key = keyOf(c.name)
	}
	at, ok := s.subjectAt[key]
	if !ok {
		at = int32(len(s.subjects))
		s.subjectAt[key] = at
		// A source shows only part of a named case, which many may share ("B", as a
		// target). A plan takes cases with one digest for one case, so the name is in it.
		if c.name != "" && c.content != [sha256.Size]byte{} {
			c.content = contentOf(c.name, string(c.content[:]))
		}
		c.label = shorten(c.label)
		s.subjects = append(withRoom(s.subjects, s.done), c)
	}
	return at
}

// keyOf stands for an id in a map that is to hold no pointers.
func keyOf(id string) [16]byte {
	sum := sha256.Sum256([]byte(id))
	return [16]byte(sum[:])
}

func (s *sheet) settingIndex(set setting) int32 {
	at, ok := s.settingAt[set]
	if !ok {
		at = int32(len(s.settings))
		s.settingAt[set] = at
		s.settings = append(s.settings, set)
	}
	return at
}

// id returns the subject's CaseID. add has already made its name one.
func (c *subject) id() string {
	if c.name != "" {
		return c.name
	}
	return "case-" + hex.EncodeToString(c.content[:digestDigits/2])
}

// firstOf returns the first of texts that is not empty.
func firstOf[T ~string](texts ...T) string {
	for _, text := range texts {
		if text != "" {
			return string(text)
		}
	}
	return ""
}

// chooseScore returns the name of the score to use: the one asked for, else the only one.
func (s *sheet) chooseScore(asked string, have map[string]bool) (string, error) {
	names := slices.Sorted(maps.Keys(have))
	switch {
	case have[asked]:
		s.scoreChosen = true
		return asked, nil
	case asked == "" && len(names) <= 1:
		return firstOf(names...), nil
	case len(names) == 0:
		return "", fault.Refuse("scorer-needed", "has no named scores").At(s.path, 0).WithHint("leave out --scorer")
	}
	return "", fault.Refuse("scorer-needed", "one of its scores must be chosen; the choices are %s", list(names)).At(s.path, 0).
		WithHint("choose with --scorer NAME")
}
