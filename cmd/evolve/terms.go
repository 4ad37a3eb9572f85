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
	goal    cli.GoalFlags
	seed    string
	commits trials.Commits
}

var termFlagNames = []string{"goal", "margin", "must-keep", "baseline-commit", "candidate-commit"}

func (f *termFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.goal.Register(flags)
	flags.StringVar(&f.commits.Baseline, "baseline-commit", "", "`id` of the commit that the baseline came from")
	flags.StringVar(&f.commits.Candidate, "candidate-commit", "", "`id` of the commit that the candidate came from")
	flags.StringVar(&f.seed, "seed", "", "`word` that fixes the order of the cases, for tests (default: random)")
}

// parse returns the terms. names are those of the cases that are on offer.
func (f *termFlags) parse(names labels) (terms seqplan.Terms, err error) {
	if terms, err = f.goal.Terms(); err != nil {
		return terms, err
	}
	terms.Commits = trials.Commits{Baseline: strings.ToLower(f.commits.Baseline), Candidate: strings.ToLower(f.commits.Candidate)}
	terms.MustKeep, err = names.find(terms.MustKeep)
	return terms, err
}
