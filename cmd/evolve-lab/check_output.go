package main

import (
	"bufio"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/checkreport"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/plain"
)

func (f *checkFlags) print(env *cli.Env, paths []string, results []*check.Result) error {
	out := bufio.NewWriter(env.Stdout)
	defer out.Flush() // cli.Run reports a failed write
	switch {
	case f.scorecard == toStdout:
		checkreport.Scorecard(out, results)
	case f.format == "json":
		return files.WriteJSON(out, results)
	case f.format == "sarif":
		return checkreport.SARIF(out, results)
	case f.format == "markdown":
		checkreport.Markdown(out, results)
	case f.format == "github":
		checkreport.GitHub(out, results, f.verbose)
	default:
		checkreport.Text(env, results, f.verbose)
		env.Next(f.next(env, paths, results)...)
	}
	return nil
}

func (f *checkFlags) next(env *cli.Env, paths []string, results []*check.Result) (steps []string) {
	if !f.Apply && slices.ContainsFunc(results, func(r *check.Result) bool { return r.Status == check.Previewed }) {
		words := []string{"evolve-lab check"}
		for _, word := range slices.Concat(paths, f.selection()) {
			words = append(words, plain.Quote(word))
		}
		steps = append(steps, strings.Join(words, " ")+" --apply")
	}
	if id := gravestRule(results); id != "" {
		steps = append(steps, "evolve-lab explain "+id)
	}
	if f.Record {
		steps = append(steps, env.Command("evolve status"))
	}
	return steps
}

// gravestRule returns the rule of the first finding most in need of a person.
func gravestRule(results []*check.Result) string {
	for _, severity := range []rules.Severity{rules.Error, rules.Warning} {
		for _, r := range results {
			if i := slices.IndexFunc(r.Findings, func(f rules.Finding) bool { return f.Severity == severity && !f.Fixable }); i >= 0 {
				return string(r.Findings[i].RuleID)
			}
		}
	}
	return ""
}

// selection repeats the flags that decide which repairs are made, so that the
// suggested command writes no more than was shown.
func (f *checkFlags) selection() (words []string) {
	for _, id := range f.Disable {
		words = append(words, "--disable", string(id))
	}
	for _, pattern := range f.Exclude {
		words = append(words, "--exclude", pattern)
	}
	if f.MaxIterations != check.DefaultMaxIterations {
		words = append(words, "--max-iterations", strconv.Itoa(f.MaxIterations))
	}
	if f.baseline != "" {
		words = append(words, "--baseline", f.baseline)
	}
	if f.changed != "" {
		words = append(words, "--changed", f.changed)
	}
	if f.Rename {
		words = append(words, "--repair", string(rules.AlignName))
	}
	if f.Config != "" {
		words = append(words, "--config", f.Config)
	}
	return words
}
