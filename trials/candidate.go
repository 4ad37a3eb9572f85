// Package trials is the vocabulary of a paired experiment: a candidate, the tests
// that it runs, the rows that come back and the decision that they lead to. It
// is pure: no disk, no clock, no randomness.
//
// A rule is a [Progress], which takes rows and gives an [Assessment]. There are
// two: package fixed holds the two-phase plan, and package seqplan the
// sequential test. Nothing outside them knows how either one counts.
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
	PatternIDs       []string         `json:"pattern_ids"` // if there are none, it claims nothing
	Applicability    string           `json:"applicability"`
	ModelFamilies    []string         `json:"supported_model_families"`
	Runtimes         []string         `json:"supported_runtimes"`
	ExpectedBehavior string           `json:"expected_behavior,omitzero"`
	Digest           contracts.Digest `json:"candidate_sha256"`
	Proposer         contracts.Actor  `json:"proposer"`
	Upgrade          Upgrade          `json:"model_upgrade,omitzero"`
}

// An Upgrade is a change of model. A candidate that has one may be the baseline's very skill.
type Upgrade struct {
	From string `json:"baseline_model"`
	To   string `json:"candidate_model"`
}

// DefaultID returns an id for a candidate that has none of its own.
func (c Candidate) DefaultID() string {
	if c.Upgrade != (Upgrade{}) {
		return "candidate-" + contracts.DigestOf([]any{c.Digest, c.Upgrade}).Short()
	}
	return "candidate-" + c.Digest.Short()
}

// CheckChanges refuses a candidate that changes neither the skill nor the model.
func (c Candidate) CheckChanges(baseline contracts.Digest) error {
	if c.Digest != baseline || c.Upgrade.From != c.Upgrade.To {
		return nil
	}
	return fault.Refuse("unchanged-candidate", "the candidate is the baseline itself: both have the digest %s", c.Digest.Short()).
		WithHint("the candidate is the edited copy of the skill")
}

// Cites reports whether c names patterns that it means to answer.
func (c Candidate) Cites() bool { return len(c.PatternIDs) > 0 }

// Universal reports whether c claims to help whatever the model and runtime.
func (c Candidate) Universal() bool { return c.Applicability == "universal" }

// Claims reports whether t runs on a model family and runtime that c claims.
// A candidate that cites no pattern may be tested on any.
func (c Candidate) Claims(t Test) bool {
	return !c.Cites() || slices.Contains(c.ModelFamilies, t.ModelFamily) && slices.Contains(c.Runtimes, t.Runtime)
}

// CheckSupport refuses a candidate that claims more than the patterns it cites
// show. compiled holds the run's patterns by id.
func (c Candidate) CheckSupport(compiled map[string]patterns.Pattern) error {
	unsupported := func(field, format string, args ...any) error {
		return fault.Refuse("unsupported-candidate", format, args...).In(field)
	}
	var models, runtimes []string
	for _, id := range c.PatternIDs {
		p, ok := compiled[id]
		switch {
		case !ok:
			return unsupported("pattern_ids", "%s is no pattern of this run", id)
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
	if c.Cites() == (c.ExpectedBehavior == "") {
		return unsupported("expected_behavior", "is given exactly when patterns are cited")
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
