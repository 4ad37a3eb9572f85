// Package evidence turns rows of eval results into what the ledger takes:
// receipts, a baseline to plan from, and measured pairs.
package evidence

import (
	"cmp"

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
