// Package trials holds the rules of a paired experiment: which candidates the
// evidence supports, how a plan is chosen, how results fill it, and the
// decision. It is pure: no disk, no clock, no randomness.
//
// Read it in order: candidate.go, plan.go, selection.go, pair.go, progress.go,
// stated.go, measured.go, decide.go.
package trials

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/patterns"
)

// A Candidate is a proposed change, known only by its digest.
type Candidate struct {
	SchemaVersion    int              `json:"schema_version"`
	ID               string           `json:"candidate_id"`
	Skill            string           `json:"target_skill"`
	PatternIDs       []string         `json:"pattern_ids"`
	Applicability    string           `json:"applicability"`
	ModelFamilies    []string         `json:"supported_model_families"`
	Runtimes         []string         `json:"supported_runtimes"`
	ExpectedBehavior string           `json:"expected_behavior"`
	Digest           contracts.Digest `json:"candidate_sha256"`
	Proposer         contracts.Actor  `json:"proposer"`
}

// Universal reports whether c claims to help whatever the model and runtime.
func (c Candidate) Universal() bool { return c.Applicability == "universal" }

// Claims reports whether t runs on a model family and runtime that c claims.
func (c Candidate) Claims(t Test) bool {
	return slices.Contains(c.ModelFamilies, t.ModelFamily) && slices.Contains(c.Runtimes, t.Runtime)
}

// CheckSupport refuses a candidate that claims more than the patterns it cites
// show. compiled holds the run's patterns by id.
func (c Candidate) CheckSupport(compiled map[string]patterns.Pattern) error {
	unsupported := func(field, format string, args ...any) error {
		return fault.Refuse("unsupported-candidate", format, args...).In(field).
			WithHint("`evolve compile` lists the patterns, and what each still lacks")
	}
	var models, runtimes []string
	for _, id := range c.PatternIDs {
		p, ok := compiled[id]
		switch {
		case !ok:
			return unsupported("pattern_ids", "%s was not compiled in this run", id)
		case p.Status != patterns.Eligible:
			return unsupported("pattern_ids", "%s is not eligible: it lacks %s", id, p.Lacks()[0])
		case p.Signature.ExpectedBehavior != c.ExpectedBehavior:
			return unsupported("expected_behavior", "%s is about %s, not %s", id, p.Signature.ExpectedBehavior, c.ExpectedBehavior)
		}
		models, runtimes = append(models, p.Signature.ModelFamily), append(runtimes, p.Signature.Runtime)
	}
	if claim, ok := firstNotIn(c.ModelFamilies, models); ok {
		return unsupported("supported_model_families", "no cited pattern was seen on %s", claim)
	}
	if claim, ok := firstNotIn(c.Runtimes, runtimes); ok {
		return unsupported("supported_runtimes", "no cited pattern was seen on %s", claim)
	}
	if c.Universal() && (len(c.ModelFamilies) < 2 || len(c.Runtimes) < 2) {
		return fault.Refuse("unsupported-universal", "a universal candidate must claim two model families and two runtimes").
			In("applicability").WithHint("cite patterns from more models and runtimes, or claim less")
	}
	return nil
}

// CheckReviewer refuses a reviewer who shares an id or a lineage with the proposer.
func (c Candidate) CheckReviewer(reviewer contracts.Actor) error {
	if reviewer.IndependentOf(c.Proposer) {
		return nil
	}
	return fault.Refuse("self-review", "reviewer %s shares an id or a lineage with the proposer, %s", reviewer, c.Proposer).
		WithHint("have the results produced and recorded by someone else: CI, a colleague or another vendor's judge")
}

func firstNotIn(claims, seen []string) (string, bool) {
	for _, claim := range claims {
		if !slices.Contains(seen, claim) {
			return claim, true
		}
	}
	return "", false
}
