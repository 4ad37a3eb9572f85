package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evolve/patterns"
)

// maxPatterns is how many patterns a report holds, in any format.
const maxPatterns = 100

// listedPatterns returns the patterns that candidates cite, which an earlier
// compile may have made, then the weightiest of the rest.
func (r Run) listedPatterns() (listed []patterns.Pattern, cited map[string]patterns.Pattern, more int) {
	cited = map[string]patterns.Pattern{}
	for _, c := range r.Candidates {
		maps.Copy(cited, c.Cited)
	}
	listed = slices.SortedFunc(maps.Values(cited), func(a, b patterns.Pattern) int {
		return cmp.Or(b.Evidence-a.Evidence, strings.Compare(a.ID, b.ID))
	})
	for _, p := range r.Patterns {
		if _, ok := cited[p.ID]; !ok {
			listed = append(listed, p)
		}
	}
	listed, more = first(listed, maxPatterns)
	return listed, cited, more
}

func (r Run) patterns() section {
	listed, cited, more := r.listedPatterns()
	t := table{head: []string{"pattern", "seen", "evidence", "status"}, more: more}
	var misses map[string]patterns.NearMiss
	for _, p := range listed {
		status := say("%v", p.Status)
		if _, ok := cited[p.ID]; ok {
			status = say("%v, cited", status)
		}
		if lacks := p.Lacks(); len(lacks) > 0 {
			status = say("lacks %v", strings.ReplaceAll(strings.Join(lacks, ", "), ", a second ", ", "))
			if misses == nil {
				misses = patterns.NearMisses(r.Patterns)
			}
			if miss, ok := misses[p.ID]; ok {
				status = say("%v; only %v keeps it from %v", status, name(miss.Field), name(miss.PatternID))
			}
		}
		s := p.Signature
		t.add(name(p.ID), say("%v: %v on %v", s.Outcome, name(s.Symptom), name(s.ModelFamily+"/"+s.Runtime)),
			say("%v, %v, %v", count(p.Evidence, "receipt"), count(p.Runs, "run"), count(p.Lineages, "lineage")), status)
	}
	var notes []block
	if !r.Compiled {
		notes = append(notes, aside(say("Receipts have arrived since; %v takes them in.", command("evolve compile"))))
	}
	return tabled("Patterns", t, notes...)
}
