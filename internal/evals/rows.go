package evals

import (
	"cmp"
	"encoding/hex"
	"iter"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/scalar"
	"evolve/trials/stats"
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

// A selection is Rows that lie in a Set.
type selection struct {
	unpacker
	places []place
}

type place struct{ sheet, record int32 }

func (s *selection) Len() int { return len(s.places) }

func (s *selection) At(i int) Row { return s.unpack(s.places[i]) }

func (s *selection) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, at := range s.places {
			if !yield(s.unpack(at)) {
				return
			}
		}
	}
}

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

// An unpacker makes rows of records. It remembers the last case, since a case's
// rows come together, and the few scores that most sources have.
type unpacker struct {
	set         *Set
	last        *Subject
	id, content string
	ratios      map[scalar.Share]stats.Ratio
}

func (u *unpacker) unpack(at place) Row {
	s := u.set.sheets[at.sheet]
	r := &s.records[at.record]
	c, set, given := &s.subjects[r.subject], &s.Settings[r.setting], &u.set.given
	if c != u.last {
		u.last, u.id, u.content = c, c.id(), ""
		if c.Content != (Fingerprint{}) {
			u.content = hex.EncodeToString(c.Content[:])
		}
	}
	row := Row{
		Case: u.id, Label: cmp.Or(c.Label, u.id), CaseDigest: contracts.Digest(cmp.Or(set.CaseDigest, u.content)),
		Arm: cmp.Or(set.ArmName, set.Arm, s.ArmName), Repeat: int(r.repeat), Phase: set.Phase,
		Score: u.ratio(scalar.Share{Part: r.part, Whole: r.whole}), Scored: r.whole > 0, Verdict: r.verdict, Error: classes[r.class], Symptom: set.Symptom,
		Model: cmp.Or(set.Model, given.Model), Runtime: cmp.Or(set.Runtime, given.Runtime), Run: set.Run, Anonymous: set.anonymous,
		Time: cmp.Or(scalar.Moment{Micros: r.micros, Local: r.local}, s.When).Time(), Cached: r.cached, Skill: contracts.Digest(set.Skill),
		Tokens: optional(&r.tokens), Cost: optional(&r.cost), Seconds: optional(&r.seconds),
		Checks: s.checkLists[r.checks], Reply: r.reply,
		File: cmp.Or(set.File, s.Path), Line: int(r.line), stated: set, twin: int(r.twin),
	}
	if r.counted {
		row.OutOf = int(r.whole)
	}
	return row
}

func (u *unpacker) ratio(score scalar.Share) stats.Ratio {
	ratio, ok := u.ratios[score]
	if !ok && score.Known() {
		if u.ratios == nil || len(u.ratios) == 4096 {
			u.ratios = map[scalar.Share]stats.Ratio{}
		}
		ratio = score.Ratio()
		u.ratios[score] = ratio
	}
	return ratio
}

func optional(value *float64) *float64 {
	if math.IsNaN(*value) {
		return nil
	}
	return value
}
