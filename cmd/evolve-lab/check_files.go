package main

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/checkreport"
	"evolve/internal/lab/skilldir"
	"evolve/internal/service"
	"evolve/internal/store"
)

// toStdout is the value of a bare --scorecard.
const toStdout = "-"

// takeScorecard lets `--scorecard FILE.md` mean `--scorecard=FILE.md`, which a
// flag with an optional value would otherwise read as a path to check.
func (f *checkFlags) takeScorecard(args []string) (paths []string) {
	i := slices.IndexFunc(args, func(arg string) bool {
		return strings.EqualFold(filepath.Ext(arg), ".md") && !strings.EqualFold(filepath.Base(arg), skilldir.SkillFile) && mayHoldScorecard(arg)
	})
	if f.scorecard != toStdout || i < 0 {
		return args
	}
	f.scorecard = args[i]
	return slices.Delete(args, i, i+1)
}

var isScorecard = files.Marked(checkreport.ScorecardTitle, len(checkreport.ScorecardTitle))

// mayHoldScorecard reports whether a file is absent, empty or an earlier scorecard.
func mayHoldScorecard(name string) bool {
	return files.CheckNothingLost(name, "a scorecard", isScorecard) == nil
}

// checkDestinations refuses, before any work, output that would replace
// someone's file or land inside a skill. That would change the very tree whose
// digest it states.
func (f *checkFlags) checkDestinations(scope *check.Scope) error {
	destinations := []string{f.receiptDir, f.SnapshotDir, f.root}
	toFile := f.scorecard != "" && f.scorecard != toStdout
	if toFile {
		destinations = append(destinations, f.scorecard)
	}
	for _, name := range destinations {
		if name == "" {
			continue
		}
		if err := skill.CheckOutside(name, scope.SkillDirs()...); err != nil {
			return err
		}
	}
	if f.Record {
		if err := store.CheckWritable(f.root); err != nil {
			return err
		}
	}
	if toFile {
		return files.CheckReplaceable(f.scorecard, "a scorecard", isScorecard)
	}
	return nil
}

// save writes the ledger records, the receipts and the scorecard.
func (f *checkFlags) save(ctx context.Context, env *cli.Env, results []*check.Result) error {
	if f.Record {
		if err := recordChecks(ctx, env, f.root, results); err != nil {
			return err
		}
	}
	for _, r := range results {
		if f.receiptDir != "" && r.TreeDigest != "" {
			if err := check.WriteReceipt(f.receiptDir, r, f.Options); err != nil {
				return err
			}
		}
		if f.Apply && r.Status == check.Previewed {
			env.Notef("%s is a link, and was not written through; name it or its target as a PATH to repair it", r.Path)
		}
	}
	if f.scorecard == "" || f.scorecard == toStdout {
		return nil
	}
	var card bytes.Buffer
	checkreport.Scorecard(&card, results)
	return files.ReplaceFile(f.scorecard, 0o644, files.Bytes(card.Bytes()))
}

func recordChecks(ctx context.Context, env *cli.Env, root string, results []*check.Result) error {
	skills := slices.DeleteFunc(slices.Clone(results), func(r *check.Result) bool { return r.TreeDigest == "" })
	err := lender(ctx, env, root)(func(s service.Session) error {
		for _, r := range skills {
			folder, err := skill.ReadContent(r.Dir)
			if err != nil {
				return err
			}
			if r.CheckoutOf, err = s.RecordLabOf(folder, r.LabReport()); err != nil {
				return err
			}
		}
		return nil
	})
	for _, r := range skills {
		r.Recorded = err == nil
	}
	return err
}
