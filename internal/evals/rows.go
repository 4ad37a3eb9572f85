package evals

import (
	"cmp"
	"encoding/hex"
	"iter"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/scalar"
)

// Rows are the rows of one arm. Those of a Set stay packed, at a quarter of the
// size, so keep a row's index in preference to the row. They are not safe for
// concurrent use.
type Rows interface {
	Len() int
	At(i int) Row
	All() iter.Seq[Row]
}

// A List is Rows that are at hand.
type List []Row

// Len returns the number of rows.
func (l List) Len() int { return len(l) }

// At returns one row.
func (l List) At(i int) Row { return l[i] }

// All yields the rows in order.
func (l List) All() iter.Seq[Row] { return slices.Values(l) }

// Keep returns the rows that are wanted. It copies none.
func Keep(rows Rows, wanted func(Row) bool) Rows {
	kept := subset{of: rows}
	for i := range rows.Len() {
		if wanted(rows.At(i)) {
			kept.indexes = append(kept.indexes, i)
		}
	}
	return kept
}

type subset struct {
	of      Rows
	indexes []int
}

func (s subset) Len() int { return len(s.indexes) }

func (s subset) At(i int) Row { return s.of.At(s.indexes[i]) }

func (s subset) All() iter.Seq[Row] { return InOrder(s) }

// InOrder is All for Rows that have only Len and At of their own.
func InOrder(rows Rows) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for i := range rows.Len() {
			if !yield(rows.At(i)) {
				return
			}
		}
	}
}

// A selection is Rows that lie in a Set.
type selection struct {
	unpacker
	places []place
}

type place struct{ sheet, record int32 }

func (s *selection) Len() int { return len(s.places) }

func (s *selection) At(i int) Row { return s.unpack(s.places[i]) }

func (s *selection) All() iter.Seq[Row] { return InOrder(s) }

// All yields every row. Each case's rows come in repeat order, source by source.
func (s *Set) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, row := range s.placed(0, len(s.sheets)) {
			if !yield(row) {
				return
			}
		}
	}
}

// placed yields the rows of sheets[from:to], each with its place.
func (s *Set) placed(from, to int) iter.Seq2[place, Row] {
	return func(yield func(place, Row) bool) {
		u := unpacker{set: s}
		for n := from; n < to; n++ {
			for i := range s.sheets[n].records {
				if at := (place{int32(n), int32(i)}); !yield(at, u.unpack(at)) {
					return
				}
			}
		}
	}
}

// settings yields the place and setting of each row that keep wants. With no keep, no row is unpacked.
func (s *Set) settings(keep func(*Row) bool) iter.Seq2[place, *Setting] {
	return func(yield func(place, *Setting) bool) {
		u := unpacker{set: s}
		var row Row // one for all, since keep takes its address
		for n, sheet := range s.sheets {
			for i := range sheet.records {
				at := place{int32(n), int32(i)}
				if keep != nil {
					row = u.unpack(at)
				}
				if (keep == nil || keep(&row)) && !yield(at, &sheet.Settings[sheet.records[i].setting]) {
					return
				}
			}
		}
	}
}

func (s *Sheet) armOf(set *Setting) string { return cmp.Or(set.ArmName, set.Arm, s.ArmName) }

// An unpacker makes rows of records. It remembers the last case, since a case's
// rows come together.
type unpacker struct {
	set        *Set
	last       Subject
	lastDigest contracts.Digest
}

func (u *unpacker) unpack(at place) (row Row) {
	s := u.set.sheets[at.sheet]
	r := &s.records[at.record]
	c, set, given := &s.subjects[r.subject], &s.Settings[r.setting], &u.set.given
	content := cmp.Or(set.content, c.Content)
	row = Row{
		Case: c.Name, Label: c.Label, Content: content, CaseDigest: cmp.Or(contracts.Digest(set.CaseDigest), u.digest(c.Name, content)),
		Arm: s.armOf(set), Repeat: int(r.repeat), Numbered: r.numbered, Phase: set.Phase,

		Score: scalar.Share{Part: r.part, Whole: r.whole}.Ratio(), Scored: r.whole > 0, Checks: s.checkLists[r.checks],
		Verdict: r.verdict, Error: classes[r.class], Symptom: set.Symptom,

		Model: cmp.Or(set.Model, given.Model), Runtime: cmp.Or(set.Runtime, given.Runtime), Run: set.Run, Anonymous: set.anonymous,
		Time: cmp.Or(scalar.Moment{Micros: r.micros, Local: r.local}, s.When).Time(), Cached: r.cached, Reply: r.reply,
		Skill: contracts.Digest(set.Skill), Tokens: optional(&r.tokens), Cost: optional(&r.cost), Seconds: optional(&r.seconds),

		File: cmp.Or(set.File, s.Path), Line: int(r.line), stated: set, twin: int(r.twin),
	}
	if r.counted {
		row.OutOf = int(r.whole)
	}
	return row
}

// digest returns a case's digest for a plan, which takes cases with one digest for
// one case. Cases may share their content, so the id is in it.
func (u *unpacker) digest(id string, content Fingerprint) contracts.Digest {
	if content == (Fingerprint{}) {
		return ""
	}
	if c := (Subject{Name: id, Content: content}); c != u.last {
		sum := FingerprintOf(id, string(content[:]))
		u.last, u.lastDigest = c, contracts.Digest(hex.EncodeToString(sum[:]))
	}
	return u.lastDigest
}

func optional(value *float64) *float64 {
	if math.IsNaN(*value) {
		return nil
	}
	return value
}
