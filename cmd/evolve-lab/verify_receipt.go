package main

import (
	"time"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/lab/check"
	"evolve/internal/text/plain"
)

func verifyReceiptCommand(env *cli.Env) *cobra.Command {
	var skill string
	cmd := &cobra.Command{
		Use:   "verify-receipt FILE...",
		Short: "Check that a receipt from check is intact, and is of this skill",
		Long: `Check that receipts written by check --receipt-dir still match their digests and,
with --skill, that they are of exactly that folder's present content.

The digest exposes damage and careless edits. It is no signature: whoever can edit a
receipt can recompute it. Use check --record for a history that can be audited.

Exit status 1 if a receipt was altered or is of other content.`,
		Example: `  evolve-lab verify-receipt receipts/*.json
  evolve-lab verify-receipt receipts/check-pdf-tools-*.json --skill skills/pdf-tools`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error { return verifyReceipts(env, files, skill) },
	}
	cmd.Flags().StringVar(&skill, "skill", "", "`folder` whose content the receipts must be of")
	return cmd
}

type receiptCheck struct {
	File   string           `json:"file"`
	Status string           `json:"status"` // INTACT, ALTERED or OTHER_CONTENT
	Digest contracts.Digest `json:"receipt_digest,omitzero"`
	detail string
}

func verifyReceipts(env *cli.Env, files []string, dir string) (err error) {
	var tree contracts.Digest
	if dir != "" {
		if tree, err = skill.TreeDigest(dir); err != nil {
			return err
		}
	}
	var checks []receiptCheck
	var verdict error
	for _, file := range files {
		r, intact, err := check.ReadReceipt(file)
		if err != nil {
			return err
		}
		c := receiptCheck{File: file, Status: "ALTERED", detail: "its content no longer matches its digest"}
		if intact && tree != "" && tree != r.Result.TreeDigest {
			c.Status, c.Digest = "OTHER_CONTENT", r.Digest
			c.detail = "it is of tree " + r.Result.TreeDigest.Short() + ", and " + dir + " is now " + tree.Short()
		} else if intact {
			c.Status, c.Digest = "INTACT", r.Digest
			c.detail = r.Result.Name + " was " + string(r.Result.Verdict) + " at " + r.Timestamp.Format(time.RFC3339)
		}
		checks = append(checks, c)
		if c.Status != "INTACT" {
			verdict = cli.Silent(fault.Negative)
		}
	}
	if env.JSON {
		if err := env.PrintJSON(checks); err != nil {
			return err
		}
		return verdict
	}
	for _, c := range checks {
		env.Printf("%s  %s: %s\n", c.Status, plain.Safe(c.File), plain.Safe(c.detail))
	}
	return verdict
}
