package check

import (
	"cmp"
	"maps"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/lab/check/rules"
	"evolve/internal/state"
	"evolve/schemas"
)

// LabReport returns r as the ledger takes it: rule ids and counts, and no text.
//
// It includes what the skill turned off from inside, since a candidate must
// not be able to waive its own veto. A blocking finding carries the digest of
// its line, so that moving one changes nothing and exchanging one is new.
func (r *Result) LabReport() state.LabReport {
	counts := map[state.LabFinding]int{}
	for _, f := range slices.Concat(rules.Ungroup(r.Findings), r.unlisted) {
		key := state.LabFinding{RuleID: string(f.RuleID), Blocking: f.Evaluator == rules.Safety && f.Severity == rules.Error}
		if key.Blocking {
			key.Subject = contracts.Sum([]byte(f.Evidence))
		}
		counts[key]++
	}
	findings := slices.SortedFunc(maps.Keys(counts), func(a, b state.LabFinding) int {
		return cmp.Or(cmp.Compare(a.RuleID, b.RuleID), cmp.Compare(a.Subject, b.Subject))
	})
	for i := range findings {
		findings[i].Count = counts[findings[i]]
	}
	return state.LabReport{
		SchemaVersion: schemas.Version, Tool: "check", Skill: cmp.Or(evals.Slug("skill", r.Name), "skill"),
		Digest: r.TreeDigest, Verdict: string(r.Verdict), Findings: findings,
	}
}
