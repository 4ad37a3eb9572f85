// Package checkreport presents the results of the skill audit: as text,
// Markdown, a scorecard, SARIF and GitHub annotations.
//
// Names, paths and messages come from the skills under audit. Each format
// escapes them, so that they stay text.
package checkreport

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// Text prints each result that has something to say, then a summary. Notes
// are shown for a single result, or if verbose.
func Text(env *cli.Env, results []*check.Result, verbose bool) {
	verbose = verbose || len(results) == 1
	for _, r := range results {
		shown := slices.DeleteFunc(slices.Clone(r.Findings), func(f rules.Finding) bool { return f.Severity == rules.Info && !verbose })
		if verbose || r.Recorded || len(shown)+len(r.Repairs)+len(r.Profile)+len(r.Receipt) > 0 {
			textResult(env, r, shown, verbose)
		}
	}
	env.Printf("%s\n", summary(results))
	for _, line := range turnedOff(results) {
		env.Printf("turned off: %s\n", plain.Safe(line))
	}
}

func textResult(env *cli.Env, r *check.Result, findings []rules.Finding, verbose bool) {
	colour := map[check.Verdict]terminal.Colour{check.Accept: terminal.Green, check.Revise: terminal.Yellow, check.Escalate: terminal.Red}[r.Verdict]
	env.Printf("%s  %s  score %d  %s\n", env.Paint(terminal.Bold, plain.Safe(r.Path)), env.Paint(colour, string(r.Verdict)), r.Score, loads(r))
	for _, f := range findings {
		textFinding(env, r, f, verbose)
	}
	if failed := failedGates(r); failed != "" {
		env.Printf("  gates failed: %s\n", failed)
	}
	if r.Profile != nil {
		plain.Table(env.Stdout, "  ", profileRows(r))
	}
	if len(r.Repairs) > 0 {
		env.Printf("  %s\n\n%s", plain.Safe(repairs(r)), shownDiff(r))
	}
	if r.Recorded {
		env.Printf("  recorded under tree digest %s\n", r.TreeDigest.Short())
	}
	if r.CheckoutOf != "" {
		env.Printf("  and under %s, which differs only in its line ends\n", r.CheckoutOf.Short())
	}
	if r.Receipt != "" {
		env.Printf("  receipt: %s\n", plain.Safe(r.Receipt))
	}
	env.Printf("\n")
}

// maxPlaces is how many places of one finding are shown, unless verbose.
const maxPlaces = 5

func textFinding(env *cli.Env, r *check.Result, f rules.Finding, verbose bool) {
	colour := map[rules.Severity]terminal.Colour{rules.Error: terminal.Red, rules.Warning: terminal.Yellow, rules.Info: terminal.Dim}[f.Severity]
	places := rules.Ungroup([]rules.Finding{f})
	if !verbose {
		places = places[:min(len(places), maxPlaces)]
	}
	for i, p := range places {
		where, message := plain.Safe(location(r, p)), plain.Safe(p.Message)
		if i == 0 {
			env.Printf("  %s:%d: %s %s%s: %s\n", where, p.Line, env.Paint(colour, level(f.Severity)), f.RuleID, times(f), message)
		} else {
			env.Printf("    %s:%d: %s\n", where, p.Line, message)
		}
		if i+1 == len(places) || places[i+1].Remedy != p.Remedy {
			env.Printf("      %s\n", env.Paint(terminal.Dim, plain.Safe(p.Remedy)))
		}
	}
	if len(places) < f.Count {
		env.Printf("    and %d more, which -v lists\n", f.Count-len(places))
	}
}

func times(f rules.Finding) string {
	if f.Count < 2 {
		return ""
	}
	return fmt.Sprintf(" (%d times)", f.Count)
}

// level is a severity as compilers and SARIF spell it.
func level(s rules.Severity) string {
	if s == rules.Info {
		return "note"
	}
	return strings.ToLower(string(s))
}

func location(r *check.Result, f rules.Finding) string { return path.Join(r.Path, f.File) }

func loads(r *check.Result) string {
	if r.Kind == check.Plugin && r.Loads == loader.All(loader.OK) {
		return "(manifests)"
	}
	if r.Kind == check.Skill && !r.Ran(rules.Schema) {
		return "loading not evaluated"
	}
	return fmt.Sprintf("spec %s, Claude Code %s, Codex %s", r.Loads.Spec, r.Loads.Claude, r.Loads.Codex)
}

func failedGates(r *check.Result) string {
	var failed []string
	for _, g := range r.Gates {
		if !g.Passed {
			failed = append(failed, fmt.Sprintf("%s (%s)", g.Gate, g.Detail))
		}
	}
	return strings.Join(failed, ", ")
}

func repairs(r *check.Result) string {
	first, last := r.Iterations[0], r.Iterations[len(r.Iterations)-1]
	n := plain.Count(len(r.Repairs), "repair")
	if r.Status == check.Mutated {
		return fmt.Sprintf("%s written, score %d to %d; the originals are in %s", n, first.Score, last.Score, r.Snapshot)
	}
	return fmt.Sprintf("%s verified on a scratch copy and not written, score %d to %d", n, first.Score, last.Score)
}

// profileRows lists the files of each tier, then the tiers' totals.
func profileRows(r *check.Result) [][]string {
	rows := [][]string{{"tier", "file", "lines", "words", "tokens (estimate)"}}
	for tier := evaluators.Metadata; tier <= evaluators.Assets; tier++ {
		row := func(p evaluators.FileProfile) {
			rows = append(rows, []string{fmt.Sprintf("%d %s", tier, tier), p.Path, strconv.Itoa(p.Lines), strconv.Itoa(p.Words), strconv.Itoa(p.Tokens)})
		}
		for _, p := range r.Profile {
			if p.Tier == tier {
				row(p)
			}
		}
		if total, files := tierTotal(r, tier); files != 1 {
			total.Path = "(" + plain.Count(files, "file") + ")"
			row(total)
		}
	}
	return rows
}

func tierTotal(r *check.Result, tier evaluators.Tier) (total evaluators.FileProfile, files int) {
	for _, p := range r.Profile {
		if p.Tier == tier {
			files++
			total.Lines, total.Words, total.Tokens = total.Lines+p.Lines, total.Words+p.Words, total.Tokens+p.Tokens
		}
	}
	return total, files
}
