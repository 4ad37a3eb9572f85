// Package evidence turns rows of eval results into what the ledger takes:
// receipts, a baseline to plan from, and measured pairs.
package evidence

import (
	"cmp"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/patterns"
	"evolve/schemas"
)

// Receipt returns a row as a receipt.
func Receipt(row evals.Row, skill string, producer contracts.Actor, mark evals.PassMark) patterns.Receipt {
	id, run := row.ID(), observed(row, mark)
	run.ID = string(id[:32])
	receipt := run.Receipt(skill, row.Case, "run-"+schemas.Hash([]any{row.Run, row.Repeat})[:24], producer)
	receipt.Artifact = id
	return receipt
}

// CheckSource refuses runs that say that they are not of a contract's baseline:
// by the name of their skill, by its digest, or by the name of their arm.
func CheckSource(arm evals.Arm, contract contracts.Contract) error {
	if err := arm.CheckBaseline(contract.Baseline); err != nil {
		return fault.From(err).WithHint("choose the arm that ran the baseline's version, as with --arm with_skill")
	}
	return cmp.Or(arm.CheckSkill(contract), checkVersion(arm, contract.Baseline))
}

// checkVersion refuses rows that state another digest than the baseline's, which may be unknown.
func checkVersion(rows evals.Rows, baseline contracts.Digest) error {
	for row := range rows.All() {
		if row.Skill != "" && baseline != "" && row.Skill != baseline {
			return fault.Refuse("skill-mismatch", "this row ran skill %s, but the baseline is %s", row.Skill.Short(), baseline.Short()).
				At(row.File, row.Line).WithHint("give runs of the unchanged skill")
		}
	}
	return nil
}

// Overrides are signature fields that the user has set, by name.
type Overrides map[string]string

// ParseOverrides reads FIELD=VALUE settings. The schema judges the values later.
func ParseOverrides(settings []string) (Overrides, error) {
	var names []string
	known, overrides := map[string]bool{}, Overrides{}
	for _, field := range new(patterns.Signature).Fields() {
		names, known[field.Name] = append(names, field.Name), true
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(strings.ToLower(setting), "=")
		name = strings.ReplaceAll(strings.TrimSpace(name), "-", "_")
		if value = strings.TrimSpace(value); !known[name] || len(value) < 2 || !schemas.Plain(value) {
			return nil, fault.Refuse("usage", "--set takes FIELD=VALUE, where the value is 2 to 64 letters, digits and . _ -, and no credential").
				WithHint("the fields are %s", strings.Join(names, ", "))
		}
		if _, repeated := overrides[name]; repeated {
			return nil, fault.Refuse("usage", "--set gives %s more than once, and a field takes one value", name)
		}
		overrides[name] = evals.Slug(name, value)
	}
	return overrides, nil
}

// Apply sets the overridden fields of s.
func (o Overrides) Apply(s *patterns.Signature) {
	for _, field := range s.Fields() {
		if value, ok := o[field.Name]; ok {
			*field.Value = value
		}
	}
}
