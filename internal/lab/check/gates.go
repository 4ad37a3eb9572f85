package check

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// What a finding takes off the score of 100.
const (
	errorCost      = 10
	warningCost    = 3
	brokenLinkCost = 15
	failedNodeCost = 20
	// maxStyleCost is for all style warnings together. They alone never miss the default target.
	maxStyleCost = 100 - DefaultTargetScore
)

// judge completes joined evidence: it drops what is turned off, then scores
// the rest and applies the gates.
func (a *auditor) judge(r *Result, content func(file string) *skilldir.Content) *Result {
	r.Dir = a.Dir
	r.Path, r.Kind, r.TargetScore = strings.ToValidUTF8(filepath.ToSlash(a.Dir), "\uFFFD"), a.Kind, a.targetScore
	r.Name = strings.ToValidUTF8(r.Name, "\uFFFD")
	slices.SortStableFunc(r.Findings, rules.Compare)
	r.setAside(func(f rules.Finding) bool { return liesIn(a.inner, f.File) })
	a.silence(r, content)
	r.Findings = withLengthOnce(r.Findings)
	if a.Baseline != nil {
		a.Baseline.setAside(r, a.abs)
	}

	r.Score = max(100-totalCost(r.Findings), 0)
	failing := map[rules.Gate][]string{}
	for _, f := range r.Findings {
		if gate, id := f.RuleID.Rule().Gate, string(f.RuleID); !slices.Contains(failing[gate], id) {
			failing[gate] = append(failing[gate], id)
		}
	}
	if r.Score < r.TargetScore {
		failing[rules.QualityGate] = []string{fmt.Sprintf("%d is below %d", r.Score, r.TargetScore)}
	}
	for _, gate := range []rules.Gate{rules.IntegrityGate, rules.SpecGate, rules.SafetyGate, rules.LinkGate, rules.QualityGate} {
		r.Gates = append(r.Gates, GateResult{gate, failing[gate] == nil, strings.Join(failing[gate], ", ")})
	}
	return r
}

// liesIn reports whether a file lies in one of the folders.
func liesIn(dirs map[string]bool, file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if dirs[dir] {
			return true
		}
	}
	return false
}

func isRule(id rules.ID) func(rules.Finding) bool {
	return func(f rules.Finding) bool { return f.RuleID == id }
}

// totalCost is what findings take off the score. A rule is charged once, however often it is broken.
func totalCost(findings []rules.Finding) int {
	faults, style := 0, 0
	for _, f := range rules.Group(findings) {
		if f.RuleID.Rule().Style {
			style += cost(f)
		} else {
			faults += cost(f)
		}
	}
	return faults + min(style, maxStyleCost)
}

func cost(f rules.Finding) int {
	switch {
	case f.RuleID == rules.EvaluatorFailed:
		return failedNodeCost
	case f.RuleID == rules.BrokenLink:
		return brokenLinkCost
	case f.Severity == rules.Error:
		return errorCost
	case f.Severity == rules.Warning:
		return warningCost
	}
	return 0
}

func (r *Result) passesAll() bool {
	return !slices.ContainsFunc(r.Gates, func(g GateResult) bool { return !g.Passed })
}

// conclude gives r its verdict. A person is called when the audit itself is
// incomplete, or when the loop has done all it may and a gate still fails.
func (a *auditor) conclude(r *Result, p *repairSet, applied bool) *Result {
	r.Findings = rules.Group(r.Findings)
	r.Repairs, r.Iterations, r.Diff = p.repairs, p.iterations, p.diff
	exhausted := a.Apply || len(p.iterations) >= a.MaxIterations
	switch {
	case r.passesAll():
		r.Verdict, r.Status = Accept, Completed
	case !r.Passes(rules.IntegrityGate) || exhausted && !p.result.passesAll():
		r.Verdict, r.Status = Escalate, Escalated
	default:
		r.Verdict, r.Status = Revise, Reported
	}
	if applied {
		r.Status = Mutated
	} else if len(p.repairs) > 0 {
		r.Status = Previewed
	}
	return r
}

// withLengthOnce keeps one of the two measures of a long SKILL.md: its tokens,
// unless only its lines are a warning.
func withLengthOnce(findings []rules.Finding) []rules.Finding {
	lines, tokens := slices.IndexFunc(findings, isRule(rules.ManyLines)), slices.IndexFunc(findings, isRule(rules.ManyTokens))
	switch {
	case lines < 0 || tokens < 0:
		return findings
	case findings[lines].Severity == rules.Warning && findings[tokens].Severity == rules.Info:
		return slices.Delete(findings, tokens, tokens+1)
	}
	return slices.Delete(findings, lines, lines+1)
}
