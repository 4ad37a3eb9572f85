package evals

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"math"
	"slices"

	"evolve/contracts"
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
	last        *subject
	id, content string
	ratios      map[share]stats.Ratio
}

func (u *unpacker) unpack(at place) Row {
	s := u.set.sheets[at.sheet]
	r := &s.records[at.record]
	c, set, opt := &s.subjects[r.subject], &s.settings[r.setting], &u.set.opt
	if c != u.last {
		u.last, u.id, u.content = c, c.id(), ""
		if c.content != [sha256.Size]byte{} {
			u.content = hex.EncodeToString(c.content[:])
		}
	}
	row := Row{
		Case: u.id, Label: cmp.Or(c.label, u.id), CaseDigest: contracts.Digest(cmp.Or(set.caseDigest, u.content)),
		Arm: cmp.Or(set.armName, set.arm, s.armName), Repeat: int(r.repeat), Phase: set.phase,
		Score: u.ratio(share{r.part, r.whole}), Scored: r.whole > 0, Verdict: r.verdict, Error: classes[r.class], Symptom: set.symptom,
		Model: cmp.Or(set.model, opt.Model), Runtime: cmp.Or(set.runtime, opt.Runtime), Run: set.run, Anonymous: set.anonymous,
		Time: cmp.Or(moment{r.micros, r.local}, s.when).time(), Cached: r.cached, Skill: contracts.Digest(set.skill),
		Tokens: optional(&r.tokens), Cost: optional(&r.cost), Seconds: optional(&r.seconds),
		File: cmp.Or(set.file, s.path), Line: int(r.line), stated: set, twin: int(r.twin),
	}
	if r.counted {
		row.Checks = int(r.whole)
	}
	return row
}

func (u *unpacker) ratio(score share) stats.Ratio {
	ratio, ok := u.ratios[score]
	if !ok && score.known() {
		if u.ratios == nil || len(u.ratios) == 4096 {
			u.ratios = map[share]stats.Ratio{}
		}
		ratio = score.ratio()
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
