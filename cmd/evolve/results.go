package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
	"evolve/trials/stats"
)

func resultsCommand(env *cli.Env) *cobra.Command {
	var source armFlags
	var mark evals.PassMark
	cmd := &cobra.Command{
		Use:   "results PATH...",
		Short: "Show what evolve reads from an eval tool's results",
		Long: `Show what evolve reads from an eval tool's results, arm by arm, and what they
lack for a verdict. It needs no ledger and stores nothing.

The format is recognised from the content: skill-creator, claude plugin eval,
promptfoo, Inspect AI, Harbor, Terminal-Bench, DeepEval, waza, Vally, JUnit XML, or a
plain table with the columns case and score. Several paths are repeats of one another.
For transcripts of Claude Code and Codex, it shows what they hold.`,
		Example: `  evolve results my-skill-workspace/iteration-2
  evolve results output.json --json
  evolve results runs.csv --where repeat=12..14 --pass-at 0.8`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			choice, err := source.choice(source.arm, nil)
			if err != nil {
				return err
			}
			set, err := source.read(cmd.Context(), env, paths)
			if fault.Is(err, "transcript") && !slices.Contains(paths, "-") {
				return showTranscripts(cmd.Context(), env, paths)
			} else if err != nil {
				return err
			}
			summary, err := set.Summary(choice, mark)
			if err != nil {
				return err
			}
			source.note(env, set)
			out := resultsOutput{summary, lacks(summary), set.Warnings}
			if env.JSON {
				return env.PrintJSON(out)
			}
			out.print(env)
			env.Next(out.next(cmd, paths))
			return nil
		},
	}
	source.register(cmd)
	cmd.Flag("arm").Usage = "`name` of the one arm to show"
	passAtFlag(cmd, &mark)
	return cmd
}

type resultsOutput struct {
	evals.Summary
	Lacks    []string `json:"lacks"`
	Warnings []string `json:"warnings"`
}

// lacks says what keeps these results from giving a verdict.
func lacks(s evals.Summary) (lacking []string) {
	if s.Passed+s.Failed == 0 {
		return []string{"no row has a score, so there is nothing to compare or to plan from"}
	}
	if s.Cases < stats.FewestCases(contracts.DefaultAlpha()) && s.Rows <= s.Cases*len(s.Arms) {
		lacking = append(lacking, fmt.Sprintf("one run each of %s is too little to compare; run them three times or more", plain.Count(s.Cases, "case")))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Arms)) {
		if s.Arms[name].AllErrors() {
			lacking = append(lacking, fmt.Sprintf("every run of the arm %s has an error, so it cannot be compared", plain.Safe(name)))
		}
	}
	if len(s.Arms) == 1 {
		lacking = append(lacking, "this is one arm; a comparison needs the other too")
	}
	if s.Cached > 0 {
		lacking = append(lacking, fmt.Sprintf("%d of the rows came from a cache, and are not fresh runs; run the eval with its cache off", s.Cached))
	}
	return lacking
}

func (o resultsOutput) print(env *cli.Env) {
	env.Printf("%s: %s of %s: %d passed, %d failed, %d unscored\n\n", env.Paint(terminal.Bold, o.Format),
		plain.Count(o.Rows, "row"), plain.Count(o.Cases, "case"), o.Passed, o.Failed, o.Unscored)
	rows := [][]string{{"arm", "cases", "rows", "passed", "failed", "unscored", "mean", ""}}
	for _, name := range slices.Sorted(maps.Keys(o.Arms)) {
		arm, mean := o.Arms[name], "-"
		if arm.Mean != nil {
			mean = fmt.Sprintf("%.2f", *arm.Mean)
		}
		rows = append(rows, []string{name, strconv.Itoa(arm.Cases), strconv.Itoa(arm.Rows), strconv.Itoa(arm.Passed),
			strconv.Itoa(arm.Failed), strconv.Itoa(arm.Unscored), mean, armRemarks(name, arm)})
	}
	printTrimmed(env, rows)
	env.Printf("\n")
	printTrimmed(env, [][]string{{"model", orUnknown(o.Models, "--model")}, {"runtime", orUnknown(o.Runtimes, "--runtime")}})
	if len(o.Lacks) > 0 {
		env.Printf("\n%s\n", strings.Join(o.Lacks, "\n"))
	}
}

// printTrimmed prints a table whose last column may be empty.
func printTrimmed(env *cli.Env, rows [][]string) {
	var table strings.Builder
	plain.Table(&table, "  ", rows)
	for line := range strings.Lines(table.String()) {
		env.Printf("%s\n", strings.TrimRight(line, " \n"))
	}
}

func armRemarks(name string, arm *evals.ArmCounts) string {
	var remarks []string
	if arm.Role != "" && string(arm.Role) != name {
		remarks = append(remarks, string(arm.Role))
	} else if arm.Role == "" && arm.About != "" {
		remarks = append(remarks, arm.About)
	}
	if arm.Checks > 0 {
		remarks = append(remarks, fmt.Sprintf("%d of %d checks passed", arm.ChecksPassed, arm.Checks))
	}
	for _, class := range slices.Sorted(maps.Keys(arm.Errors)) {
		remarks = append(remarks, fmt.Sprintf("%d %s", arm.Errors[class], class))
	}
	if arm.Cached > 0 {
		remarks = append(remarks, fmt.Sprintf("%d cached", arm.Cached))
	}
	return strings.Join(remarks, "; ")
}

func orUnknown(names []string, flag string) string {
	return cmp.Or(strings.Join(names, ", "), "not named ("+flag+" supplies it)")
}

// next spells the comparison of these results, read as they were here.
func (o resultsOutput) next(cmd *cobra.Command, paths []string) string {
	words := []string{"evolve compare"}
	for _, path := range paths {
		switch {
		case len(paths) == 1:
			words = append(words, plain.Quote(path))
		case len(o.Arms) == 1:
			words = append(words, "--baseline", plain.Quote(path))
		default:
			words = append(words, "--baseline", plain.Quote(path), "--candidate", plain.Quote(path))
		}
	}
	roles := map[trials.Arm]int{}
	for _, arm := range o.Arms {
		roles[arm.Role]++
	}
	switch {
	case len(o.Arms) == 1 && len(paths) == 1:
		words = append(words, "CANDIDATE")
	case len(o.Arms) == 1:
		words = append(words, "--candidate PATH")
	case roles[trials.BaselineArm] != 1 || roles[trials.CandidateArm] != 1:
		words = append(words, "--baseline-arm NAME --candidate-arm NAME")
	}
	for _, name := range []string{"where", "column"} {
		values, _ := cmd.Flags().GetStringArray(name) // register defines it
		for _, value := range values {
			words = append(words, "--"+name, plain.Quote(value))
		}
	}
	for _, name := range []string{"from", "scorer", "scale", "pass-at"} {
		if given := cmd.Flag(name); given.Changed {
			words = append(words, "--"+name, plain.Quote(given.Value.String()))
		}
	}
	return strings.Join(words, " ")
}
