package outputs

import (
	"time"

	"evolve/contracts/fault"
)

// A Validation is one document held to the contract.
type Validation struct {
	Valid      bool      `json:"valid"`
	Skill      string    `json:"skill_name"`
	Version    string    `json:"skill_version"`
	Violations []Finding `json:"violations"`
}

// Validate holds text to the Contract and to own, which may be nil.
func Validate(text []byte, own *Schema) Validation {
	doc, findings := Read(text, own, nil, time.Time{})
	return Validation{
		Valid: len(findings) == 0, Skill: doc.Text("skill_name"), Version: doc.Text("skill_version"),
		Violations: findings[:min(len(findings), maxListed)],
	}
}

// Exit returns 2 for a critical violation, and 1 for any other.
func (v Validation) Exit() fault.Exit {
	switch {
	case Blocks(v.Violations):
		return fault.Refused
	case !v.Valid:
		return fault.Negative
	}
	return fault.Done
}
