// Package contracts holds what every other rule starts from: the frozen
// contract of a run, actors and their independence, and digests.
package contracts

import (
	"errors"

	"evolve/contracts/fault"
	"evolve/trials/stats"
)

// ShadowOnly is the only mode there is.
const ShadowOnly = "shadow-only"

// A Contract freezes the terms of a run before any evidence arrives.
type Contract struct {
	SchemaVersion    int          `json:"schema_version"`
	RunID            string       `json:"run_id"`
	Project          string       `json:"project_slug"`
	Skill            string       `json:"target_skill"`
	Mode             string       `json:"mode"`
	CreatedBy        Actor        `json:"created_by"`
	Planning         Digest       `json:"planning_contract_sha256"`
	Governance       Digest       `json:"governance_contract_sha256"`
	Graph            Digest       `json:"graph_sha256"`
	MaxEvidence      int64        `json:"max_evidence"`
	MaxPatterns      int          `json:"max_patterns"`
	MaxCandidates    int          `json:"max_candidates"`
	MaxTestsPerPhase int          `json:"max_tests_per_phase"`
	MaxFalseAccept   *stats.Ratio `json:"max_false_accept,omitzero"`
	Baseline         Digest       `json:"baseline_sha256,omitzero"`
	FromRun          string       `json:"from_run_id,omitzero"`
	// DeclaredName is the name in SKILL.md, where the run knows the skill by another.
	DeclaredName string `json:"declared_name,omitzero"`
}

// NoSkill is the baseline of a run that tests a skill against having none. It is
// the digest of an empty folder.
const NoSkill Digest = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

// DefaultAlpha is the chance of accepting a useless change that a first attempt
// runs, unless the contract says otherwise: four wins out of four.
func DefaultAlpha() stats.Ratio { return stats.NewRatio(1, 16) }

// Alpha returns the run's limit on false acceptance.
func (c Contract) Alpha() stats.Ratio {
	if c.MaxFalseAccept == nil {
		return DefaultAlpha()
	}
	return *c.MaxFalseAccept
}

// CheckAlpha refuses a limit on false acceptance that is not in (0, 1/4].
func CheckAlpha(alpha stats.Ratio) error {
	if alpha.Sign() <= 0 || alpha.Cmp(stats.NewRatio(1, 4)) > 0 {
		return fault.Refuse("schema-value", "must be above 0 and at most 1/4").In("max_false_accept")
	}
	return nil
}

// NoAuthority is the type of every release_authority field. It has one value,
// which is written as false; true can be neither held nor read.
type NoAuthority struct{}

// MarshalJSON writes false.
func (NoAuthority) MarshalJSON() ([]byte, error) { return []byte("false"), nil }

// UnmarshalJSON refuses anything but false.
func (*NoAuthority) UnmarshalJSON(data []byte) error {
	if string(data) != "false" {
		return errors.New("release_authority is always false")
	}
	return nil
}
