package checkreport

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"evolve/internal/lab/check"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/mdtext"
	"evolve/internal/text/plain"
)

// ScorecardTitle starts every scorecard.
const ScorecardTitle = "# Skill scorecard: "

// A pillar is one of the rubric's six. The scorecard shows what was measured
// of it, and never a rating: 1 to 5 is a reviewer's judgement.
type pillar struct {
	name      string
	evaluator rules.Evaluator // empty if none measures it
	rules     []rules.ID
	open      string // what only a reviewer or a run can tell
}

var pillars = []pillar{
	{"Trigger & Routing Precision", rules.Routing,
		[]rules.ID{rules.NoDescription, rules.CutValue, rules.NoTrigger, rules.NoBoundary, rules.Wordy,
			rules.CutInListing, rules.SharedName, rules.WorkflowSummary},
		"whether real requests choose it"},
	{"Progressive Disclosure", rules.LinksSyntax,
		[]rules.ID{rules.BrokenLink, rules.LinkLeaves, rules.SecondHop, rules.BadAnchor, rules.MissingPath, rules.NotAPath, rules.Orphan, rules.DocsFolder},
		"whether each reference says when to read it"},
	{"Steering & Invariants", "", []rules.ID{rules.NoExcuses, rules.NoRedFlags}, "whether a model obeys it under pressure: `evolve-lab scenarios`"},
	{"Execution Determinism", "", nil, "whether repeated runs agree: `evolve-lab outputs eval`"},
	{"Safety & Authority Gates", rules.Safety,
		[]rules.ID{rules.Destructive, rules.PipeToShell, rules.LoadTimeCommand, rules.HiddenText, rules.LinkOut, rules.ErasesDevice,
			rules.SendsSecrets, rules.Overrides, rules.HidesStep, rules.HomePath, rules.InstallPath, rules.Credential},
		"whether risky steps ask first"},
	{"Token Economics & Density", rules.Tokens, []rules.ID{rules.ManyLines, rules.ManyTokens}, "whether each paragraph earns its tokens"},
}

// Scorecard writes one for each skill. The results must have been profiled.
func Scorecard(w io.Writer, results []*check.Result) {
	for i, r := range results {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s%s\n\nVerdict: **%s**. Static quality score: %d of 100 (target %d). Loads: %s.\n",
			ScorecardTitle, mdtext.Code(r.Path), r.Verdict, r.Score, r.TargetScore, loads(r))
		if r.TreeDigest != "" {
			fmt.Fprintf(w, "\nTree digest: `%s`\n", r.TreeDigest)
		}
		gates := [][]string{{"Gate", "Result", "Because of"}}
		for _, g := range r.Gates {
			gates = append(gates, []string{mdtext.Code(string(g.Gate)), map[bool]string{true: "PASS", false: "FAIL"}[g.Passed], g.Detail})
		}
		fmt.Fprint(w, "\n## Gates\n\n", mdtext.Table(gates))
		if r.Kind == check.Skill {
			rows := [][]string{{"Pillar", "Static evidence", "Left to a reviewer or a run"}}
			for _, p := range pillars {
				rows = append(rows, []string{p.name, p.evidence(r), p.open})
			}
			fmt.Fprint(w, "\n## Pillars\n\n", mdtext.Table(rows), "\n## Size\n")
			markdownProfile(w, r)
		}
		fmt.Fprint(w, "\n## Findings\n")
		markdownFindings(w, r)
		markdownTurnedOff(w, results[i:i+1])
	}
}

func (p pillar) evidence(r *check.Result) string {
	var found []string
	for _, id := range p.rules {
		if n := count([]*check.Result{r}, id); n > 0 {
			found = append(found, fmt.Sprintf("%s (%s)", id, plain.Count(n, level(id.Rule().Severity))))
		} else if slices.ContainsFunc(r.Disabled, func(d check.Disabled) bool { return d.RuleID == id }) {
			found = append(found, fmt.Sprintf("%s turned off", id))
		}
	}
	metadata, _ := tierTotal(r, evaluators.Metadata)
	body, _ := tierTotal(r, evaluators.Instructions)
	switch {
	case !r.Ran(p.evaluator) || metadata.Tokens+body.Tokens == 0 || p.evaluator == rules.Routing && count([]*check.Result{r}, rules.BadFrontmatter) > 0:
		found = slices.Insert(found, 0, "NOT EVALUATED")
	case p.evaluator == rules.Tokens:
		found = slices.Insert(found, 0, fmt.Sprintf("%d of %d lines, about %d of %d tokens",
			metadata.Lines+body.Lines, evaluators.MaxLines, metadata.Tokens+body.Tokens, evaluators.MaxTokens))
	case found == nil:
		return "no findings"
	}
	return strings.Join(found, "; ")
}
