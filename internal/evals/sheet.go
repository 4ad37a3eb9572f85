package evals

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// MaxRows is the most rows that one file may hold.
const MaxRows = 10_000_000

// A record is an Entry without pointers, so that a million of them take 90 MB
// and give the garbage collector nothing to do.
type record struct {
	part, tokens, cost, seconds      float64 // the last three are NaN if unknown
	order, micros                    int64
	reply                            Reply
	subject, setting, checks         int32
	repeat, whole, line, twin        int32
	class                            uint8
	verdict                          Verdict
	numbered, counted, cached, local bool
}

const unnumbered = math.MaxInt32

// A Sheet holds the rows of one source: a file, or a folder that a tool wrote.
// A reader calls Add for each run, and then Finish.
type Sheet struct {
	Format string
	Path   string

	// What a reader may learn at any point, for rows that do not say.
	Run, Model, Runtime string
	When                scalar.Moment
	ArmName             string // if its path names an arm

	Scale Scale          // what Entry.Raw is read on
	Done  func() float64 // the share of the file read so far; nil if its size is unknown

	Warnings []string
	Columns  []string  // a plain table's own
	Settings []Setting // one of each that was added; a reader may amend them until Finish

	records    []record
	subjects   []Subject
	checkLists [][]Check // the first is empty

	lastSubject Subject // as it was added
	subjectAt   map[[16]byte]int32
	settingAt   map[Setting]int32
	checkListAt map[[16]byte]int32
}

// NewSheet returns an empty Sheet.
func NewSheet(format, path string) *Sheet {
	return &Sheet{
		Format: format, Path: path, checkLists: [][]Check{nil},
		subjectAt: map[[16]byte]int32{}, settingAt: map[Setting]int32{}, checkListAt: map[[16]byte]int32{},
	}
}

// Len returns the number of runs added.
func (s *Sheet) Len() int { return len(s.records) }

// Cases returns the number of cases that they are runs of.
func (s *Sheet) Cases() int { return len(s.subjects) }

// CaseID returns the id of the i-th of those cases.
func (s *Sheet) CaseID(i int) string { return s.subjects[i].Name }

// Scores yields the arm and score of each run, for a reader to hold against the source's own summary.
func (s *Sheet) Scores() iter.Seq2[string, scalar.Share] {
	return func(yield func(string, scalar.Share) bool) {
		for _, r := range s.records {
			if !yield(s.Settings[r.setting].Arm, scalar.Share{Part: r.part, Whole: r.whole}) {
				return
			}
		}
	}
}

// Warn notes something about the source that its user should know.
func (s *Sheet) Warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, s.Path+": "+fmt.Sprintf(format, args...))
}

// Refuse returns the refusal for a source that is not what its format promises.
func (s *Sheet) Refuse(line int, format string, args ...any) *fault.Error {
	return fault.Refuse("invalid-results", format, args...).At(s.Path, line)
}

// Add takes one run.
func (s *Sheet) Add(e *Entry) error {
	if e.Raw.Known {
		e.Score = s.Scale.Score(e.Raw.Value)
	}
	if e.Class.Infrastructure() || e.Class == trials.Ungraded { // whatever number the tool wrote
		e.Score, e.Verdict, e.Checks, e.Counted = scalar.Share{}, NoVerdict, nil, false
	}
	switch {
	case len(s.records) == MaxRows:
		return fault.Refuse("input-too-large", "more than the limit of %d rows", MaxRows).At(s.Path, e.Line)
	case !e.Score.Valid():
		return s.Scale.refusal(e).At(cmp.Or(e.File, s.Path), e.Line)
	case !e.Score.Known() && e.Class == "":
		e.Class = trials.Ungraded
	}
	if !e.Numbered {
		e.Repeat = unnumbered
	}
	subject, setting := s.subjectIndex(e.Subject), e.Setting
	s.lastSubject = e.Subject
	if e.Content != s.subjects[subject].Content {
		setting.content = e.Content
	}
	s.records = append(withRoom(s.records, s.Done), record{
		subject: subject, setting: s.settingIndex(&setting), checks: s.checkListIndex(e.Checks),
		repeat: e.Repeat, numbered: e.Numbered, order: e.Order, line: int32(min(e.Line, math.MaxInt32)),
		part: e.Score.Part, whole: e.Score.Whole, counted: e.Counted, verdict: e.Verdict, reply: e.Reply,
		class: uint8(slices.Index(classes, e.Class)), cached: e.Cached, micros: e.When.Micros, local: e.When.Local,
		tokens: orNaN(e.Tokens), cost: orNaN(e.Cost), seconds: orNaN(e.Seconds),
	})
	return nil
}

// SetContent gives its content to a case whose runs were added without any.
func (s *Sheet) SetContent(name string, content Fingerprint) {
	s.subjects[s.subjectIndex(Subject{Name: name})].Content = content
}

func orNaN(a scalar.Amount) float64 {
	if !a.Known || a.Value < 0 || math.IsInf(a.Value, 0) {
		return math.NaN()
	}
	return a.Value
}

// subjectIndex keeps each case once, with its id for a Name.
func (s *Sheet) subjectIndex(c Subject) int32 {
	if len(s.records) > 0 && c == s.lastSubject { // a case's rows often come together
		return s.records[len(s.records)-1].subject
	}
	if c.Name == "" {
		c.Name = FingerprintOf(scalar.Tidy(c.Label), string(c.Content[:])).CaseID()
	}
	c.Label, c.Name = cmp.Or(c.Label, c.Name), CaseID(c.Name)
	key := keyOf(c.Name)
	at, ok := s.subjectAt[key]
	if !ok {
		at = int32(len(s.subjects))
		s.subjectAt[key] = at
		c.Label = strings.Clone(scalar.Tidy(c.Label))
		s.subjects = append(withRoom(s.subjects, s.Done), c)
	}
	return at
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

// keyOf stands for an id in a map that is to hold no pointers.
func keyOf(id string) [16]byte {
	sum := sha256.Sum256([]byte(id))
	return [16]byte(sum[:])
}

func (s *Sheet) settingIndex(set *Setting) int32 {
	for _, recent := range slices.Backward(s.records[max(0, len(s.records)-2):]) { // the arms may take turns
		if s.Settings[recent.setting] == *set {
			return recent.setting
		}
	}
	at, ok := s.settingAt[*set]
	if !ok {
		at = int32(len(s.Settings))
		s.settingAt[*set] = at
		s.Settings = append(s.Settings, *set)
	}
	return at
}
