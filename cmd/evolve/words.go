package main

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals/words"
)

// wordFlags name the user's files in which to find the words for digests.
type wordFlags struct{ results, suites []string }

func (f *wordFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.results, "results", nil, "`path` of results in which to find the names of cases and checks (repeatable)")
	cmd.Flags().StringArrayVar(&f.suites, "evals", nil, "`file` of a suite in JSON, such as evals.json, in which to find them (repeatable)")
}

func (f *wordFlags) read(ctx context.Context, env *cli.Env) (words.Book, error) {
	book := words.Book{}
	for _, path := range slices.Concat(f.suites, f.results) {
		if slices.Contains(f.suites, path) || filepath.Base(path) == "evals.json" {
			if err := book.AddSuite(path); err != nil {
				return nil, err
			}
			continue
		}
		set, err := new(sourceFlags).read(ctx, env, []string{path})
		if err != nil {
			return nil, err
		}
		book.AddRows(set.All())
	}
	return book, nil
}
