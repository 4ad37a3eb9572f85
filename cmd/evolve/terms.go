package main

import (
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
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
