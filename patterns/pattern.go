package patterns

import (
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

// A Pattern is the receipts that share a signature. Its ID and digest cover
// their evidence ids, so citing it binds a candidate to exactly that evidence.
type Pattern struct {
	ID        string           `json:"pattern_id"`
	Digest    contracts.Digest `json:"pattern_sha256"`
	Status    Status           `json:"status"`
	Signature Signature        `json:"signature"`
	Evidence  int              `json:"evidence_count"`
	Runs      int              `json:"independent_run_count"`
	Actors    int              `json:"independent_actor_count"`
	Lineages  int              `json:"independent_lineage_count"`
}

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
	note := func(p, other *Pattern, field int) {
		if _, done := misses[p.ID]; !done && p.Status != Eligible {
			here, there := p.Signature.Fields()[field], other.Signature.Fields()[field]
			misses[p.ID] = NearMiss{PatternID: other.ID, Field: here.Name, Here: *here.Value, There: *there.Value}
		}
	}
	for i, field := range new(Signature).Fields() {
		if field.Name == "outcome" {
			continue
		}
		first := map[Signature]*Pattern{}
		for j := range all {
			p, rest := &all[j], all[j].Signature
			*rest.Fields()[i].Value = ""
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
