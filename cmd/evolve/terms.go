package main

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/seqplan"
)

// termFlags are the terms of a sequential test, for start and plan.
type termFlags struct {
	goal, margin, seed string
	mustKeep           []string
	commits            trials.Commits
}

var termFlagNames = []string{"goal", "margin", "must-keep", "baseline-commit", "candidate-commit"}

func (f *termFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.goal, "goal", "better", "`goal` of the change: better, or no-worse for one that should only do no harm")
	flags.StringVar(&f.margin, "margin", "", "fall of the mean score to rule out, in `points` (5) or as a share (0.05) (default 10)")
	flags.StringArrayVar(&f.mustKeep, "must-keep", nil, "`name` of a case in which any fall counts (repeatable)")
	flags.StringVar(&f.commits.Baseline, "baseline-commit", "", "`id` of the commit that the baseline came from")
	flags.StringVar(&f.commits.Candidate, "candidate-commit", "", "`id` of the commit that the candidate came from")
	flags.StringVar(&f.seed, "seed", "", "`word` that fixes the order of the cases, for tests (default: random)")
}

// parse returns the terms. names are those of the cases that are on offer.
func (f *termFlags) parse(names labels) (terms seqplan.Terms, err error) {
	if terms.Goal, err = trials.ParseGoal(f.goal); err != nil {
		return terms, cli.Usage("--goal: %w", err)
	}
	if f.margin != "" {
		margin, err := seqplan.ParseMargin(f.margin)
		if err != nil {
			return terms, cli.Usage("--margin: %w", err)
		}
		terms.Margin = &margin
	}
	terms.Commits = trials.Commits{Baseline: strings.ToLower(f.commits.Baseline), Candidate: strings.ToLower(f.commits.Candidate)}
	terms.MustKeep, err = names.find(f.mustKeep)
	return terms, err
}

// labels maps stored case ids to the names in the user's own file.
type labels map[string]string

func labelsOf(rows iter.Seq[evals.Row]) labels {
	l := labels{}
	for row := range rows {
		l[row.Case] = row.Label
	}
	return l
}

func (l labels) of(id string) string { return cmp.Or(l[id], id) }

// list spells cases by their names, with 2 before 10.
func (l labels) list(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = plain.Safe(l.of(id))
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return few(names)
}

// find returns the ids of the named cases. One name may also be several, with commas between.
func (l labels) find(names []string) (ids []string, err error) {
	byName := map[string]string{}
	for id, label := range l {
		byName[id], byName[label] = id, id
	}
	idOf := func(name string) string { return cmp.Or(byName[name], byName[evals.CaseID(name)]) }
	for _, given := range names {
		parts := []string{given}
		if idOf(given) == "" {
			parts = strings.Split(given, ",")
		}
		for _, name := range parts {
			id := idOf(strings.TrimSpace(name))
			if id == "" {
				return nil, fault.Refuse("unknown-case", "--must-keep names a case that the test does not have").
					WithHint("its cases are %s", l.list(slices.Collect(maps.Keys(l))))
			}
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// namesIn returns the flags that point a later --todo at results, if the ledger
// does not hold their cases' own names: nobody can run a digest.
func (l labels) namesIn(paths []string) (flags []string) {
	digested := false
	for id, label := range l {
		digested = digested || id != label
	}
	if !digested || slices.Contains(paths, "-") {
		return nil
	}
	for _, path := range paths {
		flags = append(flags, "--results", path)
	}
	return flags
}
