package trials

import (
	"cmp"
	"slices"
	"strconv"

	"evolve/contracts"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials/stats"
)

// Passes reports whether the run passed: by its tool's verdict, else by a full score.
func (r Row) Passes() bool {
	if r.Passed != nil {
		return *r.Passed
	}
	return r.Value != nil && r.Value.Equal(stats.NewRatio(1, 1))
}

// Receipt returns a run of a case as a receipt, whether it was ingested or is a
// test's baseline run. The row is its artifact, so it cannot pose as two producers'.
func (r Row) Receipt(skill, caseID, sourceRun string, producer contracts.Actor) patterns.Receipt {
	receipt := patterns.Receipt{
		SchemaVersion: schemas.Version, EvidenceID: "evidence-" + r.ID, SourceRunID: sourceRun, SourceKind: patterns.FromEvalResult,
		Producer: producer, Artifact: contracts.Digest(r.ID),
		Signature: patterns.Signature{
			TaskFamily: skill, Role: "agent", ToolSurface: "any", Environment: "eval", ExpectedBehavior: "passes-evals",
			ModelFamily: cmp.Or(r.ModelFamily, Unknown), Runtime: cmp.Or(r.RuntimeFamily, Unknown),
			Case: caseID, Content: r.Case, Symptom: cmp.Or(r.Symptom, "none"), Outcome: patterns.Success,
		},
	}
	if r.Passes() {
		return receipt
	}
	receipt.Signature.Symptom, receipt.Signature.Outcome = cmp.Or(r.Symptom, string(r.Error), patterns.BelowThreshold), patterns.Failure
	for check, passed := range r.Checks {
		if !passed {
			receipt.FailedChecks = append(receipt.FailedChecks, check)
		}
	}
	slices.Sort(receipt.FailedChecks)
	if r.Value != nil && r.Value.Sign() > 0 {
		receipt.Score = strconv.FormatFloat(min(r.Value.Float(), 0.999999), 'f', 6, 64)
	}
	return receipt
}

// Tally adds one arm's runs to a tally, as receipts of whoever made them. seq is
// the number of m's entry.
func (m Measurement) Tally(arm Arm, tally *patterns.Tally, skill string, seq int64) {
	sourceRun := "run-" + strconv.FormatInt(seq, 10)
	for _, pair := range m.Pairs {
		row := pair.Baseline
		if arm == CandidateArm {
			row = pair.Candidate
		}
		if !row.Lost() {
			tally.Add(row.Receipt(skill, pair.TestID, sourceRun, m.Reviewer).Sighting(seq))
		}
	}
}

// PatternsOf returns what one arm's runs in these batches show by themselves.
func PatternsOf(arm Arm, skill string, measured []Measurement) patterns.Ranking {
	var tally patterns.Tally
	for _, m := range measured {
		m.Tally(arm, &tally, skill, 0)
	}
	all, _ := new(patterns.Pool).Compile(&tally) // the signatures were made here
	return all
}
