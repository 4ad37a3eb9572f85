package evals

import (
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// Given is what the user has said of a source's rows.
type Given struct {
	Model, Runtime string   // for rows that name none
	Columns        []string // the source's own columns whose values Setting.Columns holds
}

// A Set is the rows of some files and folders, all of one format.
type Set struct {
	Name     string // of the source, for messages
	Format   string
	Warnings []string

	sheets []*Sheet
	given  Given
}

// NewSet joins one or more finished sheets, which are the repeats of one another.
func NewSet(name string, sheets []*Sheet, given Given) (*Set, error) {
	given.Model, given.Runtime = Slug("model", given.Model), Slug("runtime", given.Runtime)
	set := &Set{Name: name, Format: sheets[0].Format, sheets: sheets, given: given}
	return set, set.dropCopies()
}

// Select returns the rows of every arm that the filters keep.
func (set *Set) Select(where []Filter) (Rows, error) {
	keep, err := set.keeper(where)
	if err != nil {
		return nil, err
	}
	rows := &selection{unpacker: unpacker{set: set}}
	for at, row := range set.placed(0, len(set.sheets)) {
		if keep(&row) {
			rows.places = append(rows.places, at)
		}
	}
	return rows, nil
}

// dropCopies leaves out the rows that an earlier source has already given, so
// that a copy of a file is not one more repeat.
func (set *Set) dropCopies() error {
	sources := map[string]int{}
	for _, s := range set.sheets {
		runs := map[string]bool{}
		for _, of := range s.Settings {
			runs[of.Run] = true
		}
		for run := range runs {
			sources[run]++
		}
	}
	first := map[contracts.Digest]*record{}
	for n, s := range set.sheets {
		if slices.ContainsFunc(s.Settings, func(of Setting) bool { return sources[of.Run] > 1 }) {
			if err := set.dropCopiesFrom(n, first); err != nil {
				return err
			}
		}
	}
	return nil
}

func (set *Set) dropCopiesFrom(n int, first map[contracts.Digest]*record) error {
	s := set.sheets[n]
	var fresh []record
	for at, row := range set.placed(n, n+1) {
		r, id := &s.records[at.record], row.ID()
		switch earlier, ok := first[id]; {
		case !ok:
			first[id], fresh = r, append(fresh, *r)
		case earlier.part != r.part || earlier.whole != r.whole:
			return fault.Refuse("duplicate-row", "has the same run, case, arm and repeat as a row of an earlier file, and another score").
				At(row.File, row.Line).WithHint("name only the file that is right, or give each run its own id")
		}
	}
	if copies := len(s.records) - len(fresh); copies > 0 {
		advice := ""
		if s.Format == "table" {
			advice = "; if it is another run with the same results, say so in a run column"
		}
		set.Warnings = append(set.Warnings, fmt.Sprintf("%s: left out %d of its rows, which an earlier file also has%s", s.Path, copies, advice))
	}
	s.records = fresh
	return nil
}
