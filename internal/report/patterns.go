package report

import (
	"cmp"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/state"
	"evolve/patterns"
	"evolve/trials"
)

// maxPatterns is how many patterns a report holds, in any format.
const maxPatterns = 100

// listedPatterns returns the patterns that candidates cite, as they stood then,
// and after those the leading ones of the latest compile.
func (r RunReport) listedPatterns() (listed []patterns.Pattern, cited map[string]bool, more int) {
	cited = map[string]bool{}
	for _, c := range r.Candidates {
		for _, p := range c.Cited {
			if !cited[p.ID] {
				listed, cited[p.ID] = append(listed, p), true
			}
		}
	}
	patterns.Rank(listed)
	for _, p := range r.Patterns {
		if !cited[p.ID] {
			listed = append(listed, p)
		}
	}
	listed, more = first(listed, maxPatterns)
	return listed, cited, more + r.PatternCount - len(r.Patterns)
}

func (r RunReport) patterns() section {
	listed, cited, more := r.listedPatterns()
	failing := slices.DeleteFunc(slices.Clone(listed), patterns.Pattern.Passes)
	t := table{head: []string{"pattern", "seen", "evidence", "status"}, more: more}
	misses := patterns.NearMisses(listed)
	for _, p := range failing {
		status := say("%v", p.Status)
		if cited[p.ID] {
			status = say("%v, cited", status)
		}
		if lacks := p.Lacks(); len(lacks) > 0 {
			status = say("lacks %v", strings.ReplaceAll(strings.Join(lacks, ", "), ", a second ", ", "))
		}
		if miss, ok := misses[p.ID]; ok {
			status = say("%v; only %v keeps it from %v", status, name(miss.Field), name(miss.PatternID))
		}
		seen, evidence := r.describe(p)
		t.add(name(p.ID), seen, say("%v, %v", evidence, count(p.Lineages, "lineage")), status)
	}
	notes := []block{aside(say("A pattern is something that the unchanged skill keeps doing. It is eligible once two independent producers have seen it."))}
	if !r.Compiled {
		notes = append(notes, aside(say("Evidence has arrived since; %v takes it in.", command("evolve compile"))))
	}
	return tabled("Patterns", t, notes...)
}

func (r RunReport) describe(p patterns.Pattern) (seen, evidence line) {
	s := p.Signature
	if s.Case == "" {
		seen = say("%v: %v on %v", s.Outcome, name(s.Symptom), name(s.ModelFamily+"/"+s.Runtime))
		return seen, say("%v, %v", count(p.Evidence, "receipt"), count(p.Runs, "run"))
	}
	return r.place(s.Case, s.Check), say("%v in %v of %v", s.Happening(), number(p.Evidence), count(p.CaseRuns, "run"))
}

// place names a case and its check, in the user's words where those are at hand.
func (r RunReport) place(caseID, check string) line {
	place := name(cmp.Or(r.Labels.Case(caseID), caseID))
	if check == "" {
		return place
	}
	return say("%v: %v", place, name(cmp.Or(r.Labels.Check(check), check)))
}

var fixWords = map[trials.FixStatus]string{
	trials.Fixed:         "fixed",
	trials.Improved:      "fails less often",
	trials.UnclearFix:    "too few runs to tell",
	trials.NotFixed:      "not fixed",
	trials.NotReproduced: "neither version failed",
	trials.NotMeasured:   "not measured",
}

// fixes says of each failure that the candidates mean to fix whether they did.
func (r RunReport) fixes(candidates []state.CandidateView) section {
	t := table{head: []string{"failure", "outcome", "baseline failed", "candidate failed", "pattern"}}
	if len(candidates) > 1 {
		t.head = append(t.head, "candidate")
	}
	notes := []block{aside(say("Counted in the test's own paired runs. Fixed means that the candidate never failed, " +
		"and that chance gives such a difference at most once in 8 times. The verdict does not rest on this."))}
	uncited, unnamed := false, false
	for _, c := range candidates {
		for _, f := range c.Fixes {
			t.add(append(r.fixRow(f), name(c.ID))[:len(t.head)]...)
			uncited = uncited || !f.Cited
			unnamed = unnamed || evals.IsDigest(f.Check) && r.Labels.Check(f.Check) == ""
		}
	}
	if unnamed {
		notes = append(notes, aside(say("The ledger holds a check as a digest. For its words, add %v or %v.", command("--evals FILE"), command("--results PATH"))))
	}
	if uncited {
		notes = append(notes, aside(say("A failure that is not cited was picked from those same runs, which flatters the candidate.")))
	}
	return tabled("Was it fixed?", t, notes...)
}

func (r RunReport) fixRow(f trials.Fix) []line {
	failure, pattern := name(f.Symptom), name(f.PatternID)
	if f.Case != "" {
		failure = r.place(f.Case, f.Check)
	}
	if !f.Cited {
		pattern = say("not cited")
	}
	failed := func(n int) line {
		if f.Pairs == 0 {
			return say("")
		}
		return say("%v of %v", number(n), number(f.Pairs))
	}
	return []line{failure, say(fixWords[f.Status]), failed(f.Baseline), failed(f.Candidate), pattern}
}
