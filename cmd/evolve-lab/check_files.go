package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/checkreport"
	"evolve/internal/lab/skilldir"
	"evolve/internal/state"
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

// mayHoldScorecard reports whether a file is absent, empty or an earlier scorecard.
func mayHoldScorecard(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return os.IsNotExist(err)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(checkreport.ScorecardTitle))))
	return err == nil && (len(head) == 0 || string(head) == checkreport.ScorecardTitle)
}

// checkDestinations refuses, before any work, output that would replace
// someone's file or land inside a skill. That would change the very tree whose
// digest it states.
func (f *checkFlags) checkDestinations(scope *check.Scope) error {
	destinations := []string{f.receiptDir, f.SnapshotDir, f.root}
	if f.scorecard != "" && f.scorecard != toStdout {
		if !mayHoldScorecard(f.scorecard) {
			return fault.Refuse("output-exists", "exists and is not a scorecard, so it is left as it is").At(f.scorecard, 0)
		}
		destinations = append(destinations, f.scorecard)
	}
	for _, name := range destinations {
		if skill := scope.SkillAround(name); skill != "" {
			return fault.Refuse("output-in-skill", "lies inside the skill %s, which a check must not change", skill).At(name, 0).
				WithHint("choose a place outside the skill's folder")
		}
	}
	return nil
}

// save writes the ledger records, the receipts and the scorecard.
func (f *checkFlags) save(ctx context.Context, env *cli.Env, results []*check.Result) error {
	if f.record {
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
	err := store.With(ctx, store.Options{Root: root, Mode: store.Create, Notify: env.Notef}, func(s *store.Store) error {
		for _, r := range skills {
			if _, _, err := store.SubmitValue(s, state.Lab, "", r.LabReport()); err != nil {
				return err
			}
		}
		return s.Commit()
	})
	for _, r := range skills {
		r.Recorded = err == nil
	}
	return err
}
