package evals

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"evolve/trials"
)

// A Matching sets the runs of two arms side by side, a case at a time. It is the
// one place that says which runs count, for a quick look and for the ledger alike.
// The order of files and cases changes nothing in it.
type Matching struct {
	baseline, candidate side
	cases               []matchedCase
}

// A side is one arm of a Matching.
type side struct {
	rows  Rows
	runs  [][]int32   // the indexes of its rows, by case
	flat  bool        // no case's repeats differ
	usual map[int]int // the runs that it has of a case, by how many the other arm has

	rounds map[int]map[int]int // as numberedRounds gives them
}

// Match pairs the cases of two arms.
func Match(baseline, candidate Rows) *Matching {
	m := &Matching{baseline: side{rows: baseline}, candidate: side{rows: candidate}}
	m.findCases()
	m.baseline.flat, m.candidate.flat = m.baseline.isFlat(), m.candidate.isFlat()
	m.baseline.usual, m.candidate.usual = usualRuns(m.baseline.runs, m.candidate.runs), usualRuns(m.candidate.runs, m.baseline.runs)
	m.baseline.rounds, m.candidate.rounds = m.baseline.numberedRounds(&m.candidate), m.candidate.numberedRounds(&m.baseline)
	return m
}

// Alone sorts one arm's rows into cases, as the candidate of a Matching with no baseline.
func Alone(rows Rows) *Matching {
	m := &Matching{baseline: side{rows: List{}}, candidate: side{rows: rows}}
	m.findCases()
	m.candidate.flat = m.candidate.isFlat()
	return m
}

// Len returns the number of cases on either arm.
func (m *Matching) Len() int { return len(m.cases) }

// Cases yields the cases in the order of their labels. Only the one in hand is unpacked.
func (m *Matching) Cases() iter.Seq[Matched] {
	return func(yield func(Matched) bool) {
		for _, c := range m.cases {
			if !yield(m.matched(c)) {
				return
			}
		}
	}
}

// Matched is the runs of one case that count.
type Matched struct {
	ID, Label           string // the baseline's, if it has the case
	Baseline, Candidate Runs

	// Changed says that the arms ran different content under this name, or have no
	// check in common. Its runs are then not to be compared.
	Changed bool
	// LeftOut names the checks that only some runs have. The scores are of the others.
	LeftOut []string
}

// Runs are one arm's runs of a case.
type Runs struct {
	// Rows are in repeat order. A run that the arm was due to report, and did not,
	// is there with the error trials.Absent.
	Rows    []Row
	Replays int // rows that were left out, since each only repeats one of Rows
}

// Reported reports whether the source has any row of the case.
func (r Runs) Reported() bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Error != trials.Absent })
}

func (m *Matching) matched(c matchedCase) Matched {
	baseline, candidate := m.baseline.unpack(c.index), m.candidate.unpack(c.index)
	one := Matched{ID: c.id, Label: c.label, Changed: c.changed}
	var absentBaseline, absentCandidate []Row
	if !one.Changed {
		absentBaseline, absentCandidate = m.baseline.absent(baseline, candidate), m.candidate.absent(candidate, baseline)
		one.LeftOut, one.Changed = scoreSharedChecks(baseline, candidate)
		shareDigest(baseline, candidate)
	}
	one.Baseline, one.Candidate = m.baseline.counted(baseline, absentBaseline), m.candidate.counted(candidate, absentCandidate)
	return one
}

// unpack returns the side's rows of a case, in repeat order.
func (s *side) unpack(index int) []Row {
	rows := make([]Row, len(s.runs[index]))
	for i, at := range s.runs[index] {
		rows[i] = s.rows.At(int(at))
	}
	slices.SortStableFunc(rows, inRepeatOrder)
	return rows
}

// inRepeatOrder never looks at a score: to pair the best with the best would hide the noise.
func inRepeatOrder(a, b Row) int {
	if a.Repeat != b.Repeat {
		return cmp.Compare(a.Repeat, b.Repeat)
	}
	return cmp.Or(strings.Compare(a.Model, b.Model), strings.Compare(a.Runtime, b.Runtime), a.Time.Compare(b.Time), strings.Compare(a.Run, b.Run))
}

func (s *side) counted(rows, absent []Row) Runs {
	kept := withoutReplays(rows, s.flat)
	runs := Runs{Rows: append(kept, absent...), Replays: len(rows) - len(kept)}
	if len(absent) > 0 {
		slices.SortStableFunc(runs.Rows, func(a, b Row) int { return cmp.Compare(a.Repeat, b.Repeat) })
	}
	return runs
}

// shareDigest gives a case that was matched by its content one digest, whatever each row calls it.
func shareDigest(baseline, candidate []Row) {
	if len(baseline) == 0 || baseline[0].CaseDigest == "" {
		return
	}
	for i := range candidate {
		if candidate[i].CaseDigest != "" {
			candidate[i].CaseDigest = baseline[0].CaseDigest
		}
	}
}
