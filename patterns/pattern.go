package patterns

import (
	"cmp"
	"fmt"

	"evolve/contracts"
)

// A Status says whether a pattern can support a candidate.
type Status string

// The statuses.
const (
	Eligible      Status = "ELIGIBLE"
	NeedsEvidence Status = "NEEDS_EVIDENCE"
)

// independent is how many source runs, actors and lineages a pattern needs.
// One anecdote, or one model posing as a consensus, is not a pattern.
const independent = 2

// A Pattern is the receipts that share a signature. One that names a case keeps
// its ID as evidence grows. The ID of any other covers its evidence ids.
type Pattern struct {
	ID        string           `json:"pattern_id"`
	Digest    contracts.Digest `json:"pattern_sha256"`
	Status    Status           `json:"status"`
	Signature Signature        `json:"signature"`
	Evidence  int              `json:"evidence_count"`
	Runs      int              `json:"independent_run_count"`
	Actors    int              `json:"independent_actor_count"`
	Lineages  int              `json:"independent_lineage_count"`

	// CaseRuns is how often its case was seen, whatever the outcome, on its model and runtime.
	CaseRuns int `json:"case_run_count,omitzero"`
	// CaseGain is how far that case's mean score, from 0 to 1, would rise if the pattern were fixed.
	CaseGain float64 `json:"case_gain,omitzero"`
}

// Passes reports whether p only says that a case passes.
func (p Pattern) Passes() bool { return p.Signature.Case != "" && p.Signature.Outcome == Success }

// Lacks lists what p still needs to be eligible.
func (p Pattern) Lacks() []string {
	lacks := []string{}
	for _, need := range []struct {
		have int
		what string
	}{{p.Runs, "source run"}, {p.Actors, "actor"}, {p.Lineages, "lineage"}} {
		if need.have < independent {
			lacks = append(lacks, "a second "+need.what)
		}
	}
	return lacks
}

// A NearMiss is another pattern that differs in one field only.
type NearMiss struct {
	PatternID string `json:"pattern_id"`
	Field     string `json:"field"`
	Here      string `json:"here"`
	There     string `json:"there"`
}

func (n NearMiss) String() string {
	return fmt.Sprintf("only %s keeps it apart from %s (%s here, %s there)", n.Field, n.PatternID, n.Here, n.There)
}

// NearMisses finds, for each pattern that needs evidence, one with the same
// outcome that a single field keeps it apart from: usually two producers
// spelling one thing in two ways. The result is keyed by pattern id.
func NearMisses(all []Pattern) map[string]NearMiss {
	misses := map[string]NearMiss{}
	fields := func(s *Signature) []Field {
		always := s.Fields()
		return append(always[:], Field{"case_sha256", (*string)(&s.Content)})
	}
	note := func(p, other *Pattern, field int) {
		if _, done := misses[p.ID]; !done && p.Status != Eligible {
			here, there := fields(&p.Signature)[field], fields(&other.Signature)[field]
			misses[p.ID] = NearMiss{PatternID: other.ID, Field: here.Name, Here: cmp.Or(*here.Value, "none"), There: cmp.Or(*there.Value, "none")}
		}
	}
	for i, field := range fields(new(Signature)) {
		if field.Name == "outcome" {
			continue
		}
		first := map[Signature]*Pattern{}
		for j := range all {
			p, rest := &all[j], all[j].Signature
			*fields(&rest)[i].Value = ""
			if other := first[rest]; other != nil {
				note(p, other, i)
				note(other, p, i)
			} else {
				first[rest] = p
			}
		}
	}
	return misses
}
