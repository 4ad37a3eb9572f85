package state

import (
	"maps"
	"math"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/patterns"
)

// Compiled is the outcome of a compile. Under rules 1 it has only the number of
// receipts and every pattern.
type Compiled struct {
	Receipts int64 `json:"evidence_count"`
	// Patterns are the leading ones that differ from those of the skill's last compile.
	Patterns []patterns.Pattern `json:"patterns"`
	Dropped  []string           `json:"dropped,omitempty"` // the ids of those that led then, and do not now

	Cases    int              `json:"case_count,omitzero"`
	Count    int              `json:"pattern_count,omitzero"`
	Eligible int              `json:"eligible_count,omitzero"`
	Digest   contracts.Digest `json:"patterns_sha256,omitzero"` // of them all
}

// A CompileRecord is a stored compile.
type CompileRecord = Record[struct{}, Compiled]

// Compile groups the evidence that a run draws on. It may be repeated as more arrives.
var Compile = Kind[struct{}, Compiled]{
	Name: "compile", Schema: "compile-request",
	keys: func(r CompileRecord) []string {
		if r.Outcome.Eligible > 0 || len(r.Outcome.Patterns) > 0 && r.Outcome.Patterns[0].Status == patterns.Eligible {
			return []string{r.Run, "eligible:" + r.Run}
		}
		return []string{r.Run}
	},
	streams: func(s *State, r CompileRecord) []string {
		if r.Rules == 1 {
			return nil
		}
		return []string{compilesStream(s.skillOf(r.Run))}
	},
}

func compilesStream(skill string) string { return "compiles/" + skill }

// The ledger keeps this many of the first patterns, and this many with the best of each further kind.
const (
	firstKept = 100
	mostKept  = 200
)

func judgeCompile(s *State, req Request, _ struct{}) (Compiled, error) {
	run, err := s.Run(req.Run)
	if err != nil {
		return Compiled{}, err
	}
	if s.Evidence(run).Compiled {
		latest, _ := Compile.last(s, req.Run)
		return latest.again()
	}
	all := s.count(run)
	if kinds, limit := all.Kinds(), run.Contract.MaxPatterns; kinds > limit {
		return Compiled{}, about(req.Run, fault.Refuse("pattern-limit", "the receipts have %d signatures, and the contract allows %d patterns", kinds, limit).
			WithHint("coarser signatures give fewer"))
	}
	if run.Rules == 1 {
		return Compiled{Receipts: all.Receipts, Patterns: all.Patterns}, nil
	}
	compiled := Compiled{Receipts: all.Receipts, Cases: all.Cases, Count: len(all.Patterns), Eligible: all.Eligible(), Digest: all.Digest()}
	before := maps.Clone(s.leadersAt(run.Contract.Skill, math.MaxInt64))
	for _, p := range patterns.Leading(all.Patterns, firstKept, mostKept) {
		if before[p.ID] != p {
			compiled.Patterns = append(compiled.Patterns, p)
		}
		delete(before, p.ID)
	}
	compiled.Dropped = slices.Sorted(maps.Keys(before))
	return compiled, nil
}

// leaders are the leading patterns as some of a skill's compiles leave them.
type leaders struct {
	byID   map[string]patterns.Pattern
	folded int   // entries
	seq    int64 // of the last
}

// leadersAt returns the leading patterns of a skill's last compile up to an entry. Do not change them.
func (s *State) leadersAt(skill string, seq int64) map[string]patterns.Pattern {
	l := s.pools.leaders[skill]
	if l == nil || l.seq > seq {
		l = &leaders{byID: map[string]patterns.Pattern{}}
		s.pools.leaders[skill] = l
	}
	for record := range s.stream(compilesStream(skill), l.folded) {
		r, _ := record.(CompileRecord)
		if r.Seq > seq {
			break
		}
		for _, id := range r.Outcome.Dropped {
			delete(l.byID, id)
		}
		for _, p := range r.Outcome.Patterns {
			l.byID[p.ID] = p
		}
		l.folded, l.seq = l.folded+1, r.Seq
	}
	return l.byID
}

// LeadingPatterns returns what the ledger keeps of the run's latest compile, and how
// many patterns that found in all. It reads no receipt.
func (s *State) LeadingPatterns(run Run) (leading patterns.Ranking, count int) {
	r, ok := Compile.last(s, run.Run)
	leading = patterns.Ranking{Patterns: r.Outcome.Patterns, Receipts: r.Outcome.Receipts, Cases: r.Outcome.Cases}
	if !ok || run.Rules == 1 {
		return leading, len(leading.Patterns)
	}
	leading.Patterns = ranked(s.leadersAt(run.Contract.Skill, r.Seq))
	return leading, r.Outcome.Count
}

// Patterns returns all that the run's evidence shows now, compiled or not.
func (s *State) Patterns(run Run) patterns.Ranking {
	if leading, whole := s.KeptPatterns(run); whole {
		return leading
	}
	return s.count(run)
}

// KeptPatterns is LeadingPatterns, and whether those are all that [State.Patterns] would give.
func (s *State) KeptPatterns(run Run) (leading patterns.Ranking, whole bool) {
	leading, count := s.LeadingPatterns(run)
	return leading, count == len(leading.Patterns) && s.Evidence(run).Compiled
}

func ranked(byID map[string]patterns.Pattern) []patterns.Pattern {
	all := slices.Collect(maps.Values(byID))
	patterns.Rank(all)
	return all
}
