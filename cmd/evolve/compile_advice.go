package main

import (
	"cmp"
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// casesListed is how many cases are listed under one check.
const casesListed = 5

// printAdvice says what to fix, where the evidence names its cases.
func printAdvice(env *cli.Env, reply service.CompileReply) {
	v := reply.Version
	if v.Substitute {
		env.Printf("\nThe ledger has no runs of this exact folder, so this is about another version.\n")
	}
	if v.Runs == 0 {
		return
	}
	if len(reply.ToFix) == 0 {
		env.Printf("\nNothing to fix in %s: it passed in all of %s. Harder cases would show more.\n", versionName(v), plain.Count(v.Runs, "run"))
	} else {
		env.Printf("\nTo fix in %s, from %s:\n", versionName(v), plain.Count(v.Runs, "run"))
	}
	printProblems(env, reply.ToFix)
	printMended(env, reply.Mended)
	if i := slices.IndexFunc(reply.Patterns, func(p service.PatternInfo) bool { return p.NearMiss != nil }); i >= 0 && reply.Eligible == 0 {
		env.Printf("\n%s is not eligible: %s.\n", reply.Patterns[i].ID, reply.Patterns[i].NearMiss)
	}
}

func versionName(v service.Version) string {
	switch {
	case v.CandidateID != "" && v.Finding != "":
		return fmt.Sprintf("the edit %s (%s)", v.Digest.Short(), v.Finding)
	case v.CandidateID != "":
		return "the edit " + v.Digest.Short()
	case v.Digest == "" || v.Digest == contracts.NoSkill:
		return "the baseline"
	}
	return "the baseline " + v.Digest.Short()
}

func printProblems(env *cli.Env, all []service.Problem) {
	settings := map[string]bool{}
	for _, problem := range all {
		for _, f := range problem.Failures {
			settings[settingOf(f.Signature)] = true
		}
	}
	for _, problem := range all[:min(len(all), mostListed)] {
		env.Printf("\n%s  %s\n", gainInPoints(problem.Gain), env.Paint(terminal.Bold, subjectName(problem.Case, problem.Check, problem.Names)))
		printFailures(env, problem, len(settings) > 1)
	}
	if len(all) > mostListed {
		env.Printf("\n...and %d more; --json lists them.\n", len(all)-mostListed)
	}
}

func printFailures(env *cli.Env, problem service.Problem, withSetting bool) {
	var rows [][]string
	for _, f := range problem.Failures[:min(len(problem.Failures), casesListed)] {
		s := f.Signature
		how := fmt.Sprintf("%s in %d of %s", s.Happening(), f.Failed, plain.Count(f.Runs, "run"))
		if withSetting {
			how += settingOf(s)
		}
		row := []string{how}
		if problem.Check != "" {
			row = []string{subjectName(s.Case, "", f.Names), how}
		}
		if f.PatternID != "" {
			row = append(row, f.PatternID+"  ELIGIBLE")
		}
		rows = append(rows, row)
	}
	plain.Table(env.Stdout, "  ", rows)
	if more := len(problem.Failures) - casesListed; more > 0 {
		env.Printf("  ...and %d more\n", more)
	}
}

func printMended(env *cli.Env, mended []service.Mend) {
	if len(mended) > 0 {
		env.Printf("\nMended by the edit:\n")
	}
	for _, m := range mended[:min(len(mended), mostListed)] {
		env.Printf("  %s: failed in %d of %s before it, and in %d with it\n",
			subjectName(m.Case, m.Check, m.Names), m.Baseline, plain.Count(m.Pairs, "run"), m.Candidate)
	}
	if len(mended) > mostListed {
		env.Printf("  ...and %d more\n", len(mended)-mostListed)
	}
}

// subjectName names a check or, if there is none, a case.
func subjectName(caseID, check string, names service.Names) string {
	if check != "" {
		return plain.Safe(cmp.Or(names.CheckName, check))
	}
	return "case " + plain.Safe(cmp.Or(names.CaseName, caseID))
}
