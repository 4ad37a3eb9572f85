package check

import (
	"fmt"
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
)

// judge completes joined evidence: it drops what is turned off, then scores
// the rest and applies the gates.
func (a *auditor) judge(r *Result, content func(file string) *skilldir.Content) *Result {
	r.Path, r.Kind, r.TargetScore = strings.ToValidUTF8(filepath.ToSlash(a.Dir), "\uFFFD"), a.Kind, a.targetScore
	r.Name = strings.ToValidUTF8(r.Name, "\uFFFD")
	slices.SortStableFunc(r.Findings, rules.Compare)
	a.silence(r, content)

	r.Score = 100
	failing := map[rules.Gate][]string{}
	for _, f := range r.Findings {
		r.Score = max(r.Score-cost(f), 0)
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
func (a *auditor) conclude(r *Result, p *plan, applied bool) *Result {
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
