package main

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/words"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// labels maps stored case ids to the names in the user's own file.
type labels map[string]string

func labelsOf(rows iter.Seq[evals.Row]) labels {
	l := labels{}
	for row := range rows {
		l[row.Case] = row.Label
	}
	return l
}

// of returns the name to show for a case.
func (l labels) of(id string) string { return cmp.Or(words.Book(l).Case(id), id) }

// relabel returns a copy of a in which each case goes by the name to show.
func (l labels) relabel(a trials.Assessment) trials.Assessment { return a.Relabel(words.Book(l).Case) }

// list spells cases by their names, with 2 before 10.
func (l labels) list(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = plain.Safe(l.of(id))
	}
	plain.SortNames(names)
	return plain.Few(names)
}

// find returns the ids of the named cases. One name may also be several, with commas between.
func (l labels) find(names []string) (ids []string, err error) {
	byName := map[string]string{}
	for id, label := range l {
		byName[id], byName[label] = id, id
	}
	idOf := func(name string) string { return cmp.Or(byName[name], byName[evals.CaseID(name)]) }
	for _, given := range names {
		parts := []string{given}
		if idOf(given) == "" {
			parts = strings.Split(given, ",")
		}
		for _, name := range parts {
			id := idOf(strings.TrimSpace(name))
			if id == "" {
				return nil, fault.Refuse("unknown-case", "--must-keep names a case that the test does not have").
					WithHint("its cases are %s", l.list(slices.Collect(maps.Keys(l))))
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// namesIn returns the flags that point a later --todo at results, if the ledger
// does not hold their cases' own names: nobody can run a digest.
func (l labels) namesIn(paths []string) (flags []string) {
	digested := false
	for id, label := range l {
		digested = digested || id != label
	}
	if !digested || slices.Contains(paths, "-") {
		return nil
	}
	for _, path := range paths {
		flags = append(flags, "--results", path)
	}
	return flags
}
