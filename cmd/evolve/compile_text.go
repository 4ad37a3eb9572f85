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

// mostListed is how many patterns, or things to fix, are listed without --all.
const mostListed = 20

func printCompiled(env *cli.Env, reply service.CompileReply, all bool) {
	env.Printf("Compiled %s for %s into %s, %d eligible.\n",
		plain.Count(reply.Receipts, "receipt"), reply.RunID, plain.Count(reply.Count, "pattern"), reply.Eligible)
	if all {
		printPatterns(env, reply.Patterns)
	} else {
		general := slices.DeleteFunc(slices.Clone(reply.Patterns), func(p service.PatternInfo) bool { return p.Signature.Case != "" })
		printPatterns(env, general[:min(len(general), mostListed)])
		if len(general) > mostListed {
			env.Printf("\n...and %d more; --all lists them.\n", len(general)-mostListed)
		}
		printAdvice(env, reply)
	}
	if reply.Omitted > 0 {
		env.Printf("The contract's max_patterns leaves out the last %d.\n", reply.Omitted)
	}
}

func printPatterns(env *cli.Env, all []service.PatternInfo) {
	for _, p := range all {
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
}

func printGeneralPattern(env *cli.Env, p service.PatternInfo) {
	s := p.Signature
	env.Printf("\n%s  %s  %s: %s, expected %s\n", p.ID, p.Status, s.Outcome, s.Symptom, s.ExpectedBehavior)
	env.Printf("  %s from %s, %s\n", plain.Count(p.Evidence, "receipt"), plain.Count(p.Runs, "run"), producersOf(p.Pattern))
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
		gain = "  " + gainInPoints(p.Gain) + " if fixed"
	}
	env.Printf("\n%s  %s%s\n  %s\n", p.ID, p.Status, gain, env.Paint(terminal.Bold, title))
	env.Printf("  %s in %d of %s, for %s%s\n", s.Happening(), p.Evidence, plain.Count(p.CaseRuns, "run"), producersOf(p.Pattern), settingOf(s))
}

func gainInPoints(gain float64) string {
	if gain < 0.001 { // one check in a large suite must not read as no gain
		return fmt.Sprintf("+%.3f points", 100*gain)
	}
	return fmt.Sprintf("+%.1f points", 100*gain)
}

func producersOf(p patterns.Pattern) string {
	return plain.Count(p.Actors, "actor") + " of " + plain.Count(p.Lineages, "lineage")
}

// settingOf says what a case ran on, leaving out what is unknown or the same for every eval.
func settingOf(s patterns.Signature) (text string) {
	known := slices.DeleteFunc([]string{s.ModelFamily, s.Runtime}, func(name string) bool { return name == trials.Unknown })
	if len(known) > 0 {
		text = ", on " + strings.Join(known, " in ")
	}
	usual := trials.Row{}.Receipt(s.TaskFamily, "", "", contracts.Actor{}).Signature
	if s.Role != usual.Role || s.ToolSurface != usual.ToolSurface || s.Environment != usual.Environment {
		text += fmt.Sprintf(", role %s, tools %s, environment %s", s.Role, s.ToolSurface, s.Environment)
	}
	return text
}
