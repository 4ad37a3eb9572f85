package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/patterns"
	"evolve/trials"
)

const patternsShown = 20

func printPatterns(env *cli.Env, reply service.CompileReply, all bool) {
	env.Printf("Compiled %s for %s into %s, %d eligible.\n",
		plain.Count(reply.Receipts, "receipt"), reply.RunID, plain.Count(reply.Count, "pattern"), reply.Eligible)
	shown := reply.Patterns
	if !all {
		shown = slices.DeleteFunc(slices.Clone(shown), service.PatternInfo.Passes)
		shown = shown[:min(len(shown), patternsShown)]
	}
	for _, p := range shown {
		if p.Signature.Case == "" {
			printGeneralPattern(env, p)
		} else {
			printCasePattern(env, p)
		}
		if len(p.Lacks) > 0 {
			env.Printf("  lacks %s\n", strings.Join(p.Lacks, ", "))
		}
		if p.NearMiss != nil {
			env.Printf("  %s\n", p.NearMiss)
		}
	}
	printUnshown(env, reply, reply.Patterns[len(shown):])
	if slices.ContainsFunc(shown, lacksWords) {
		env.Notef("some names are stored only as digests; add --results PATH or --evals FILE to see them")
	}
}

func printUnshown(env *cli.Env, reply service.CompileReply, rest []service.PatternInfo) {
	switch {
	case len(rest) > 0 && len(rest) == len(reply.Patterns):
		env.Printf("Every run passed, so these cases show nothing to fix.\n")
	case len(rest) > 0 && rest[0].Passes():
		env.Printf("\n...and %s of cases that pass; --all lists them.\n", plain.Count(len(rest), "pattern"))
	case len(rest) > 0:
		env.Printf("\n...and %d more; --all lists them.\n", len(rest))
	}
	if reply.Omitted > 0 {
		env.Printf("The contract's max_patterns leaves out the last %d.\n", reply.Omitted)
	}
}

func printGeneralPattern(env *cli.Env, p service.PatternInfo) {
	s := p.Signature
	env.Printf("\n%s  %s  %s: %s, expected %s\n", p.ID, p.Status, s.Outcome, s.Symptom, s.ExpectedBehavior)
	env.Printf("  %s from %s, %s\n", plain.Count(p.Evidence, "receipt"), plain.Count(p.Runs, "run"), producersOf(p.Pattern))
	printConditions(env, s)
}

func printConditions(env *cli.Env, s patterns.Signature) {
	env.Printf("  task %s, role %s, model %s, runtime %s, tools %s, environment %s\n",
		s.TaskFamily, s.Role, s.ModelFamily, s.Runtime, s.ToolSurface, s.Environment)
}

func printCasePattern(env *cli.Env, p service.PatternInfo) {
	s := p.Signature
	title := "case " + plain.Safe(cmp.Or(p.CaseName, s.Case))
	if s.Check != "" {
		title += ": " + plain.Safe(cmp.Or(p.CheckName, s.Check))
	}
	gain := ""
	if s.Outcome == patterns.Failure {
		gain = fmt.Sprintf("  +%.*f points if fixed", decimalsFor(100*p.Gain), 100*p.Gain)
	}
	env.Printf("\n%s  %s%s\n  %s\n", p.ID, p.Status, gain, env.Paint(terminal.Bold, title))
	env.Printf("  %s in %d of %s, for %s%s\n", s.Happening(), p.Evidence, plain.Count(p.CaseRuns, "run"), producersOf(p.Pattern), settingOf(s))
	usual := trials.Row{}.Receipt(s.TaskFamily, "", "", contracts.Actor{}).Signature
	if s.Role != usual.Role || s.ToolSurface != usual.ToolSurface || s.Environment != usual.Environment {
		printConditions(env, s)
	}
}

// decimalsFor keeps the gain of one check in a large suite from reading as none.
func decimalsFor(points float64) int {
	if points < 0.1 {
		return 3
	}
	return 1
}

func producersOf(p patterns.Pattern) string {
	return plain.Count(p.Actors, "actor") + " of " + plain.Count(p.Lineages, "lineage")
}

func settingOf(s patterns.Signature) string {
	known := slices.DeleteFunc([]string{s.ModelFamily, s.Runtime}, func(name string) bool { return name == trials.Unknown })
	if len(known) == 0 {
		return ""
	}
	return ", on " + strings.Join(known, " in ")
}
