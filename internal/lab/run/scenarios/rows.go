package scenarios

import (
	"cmp"

	"evolve/internal/evals"
	"evolve/trials/stats"
)

// Rows returns the finished trials of the named arm, or of all for "", as rows
// of the plain table. They hold no prompt and no reply.
func (r *Run) Rows(arm string) (rows evals.List) {
	outcomes := r.Outcomes()
	reported := "" // stands in where a trial ended before it could name its model
	for _, o := range outcomes {
		reported = cmp.Or(reported, o.Model)
	}
	for _, o := range outcomes {
		if arm == "" || o.Arm == arm {
			rows = append(rows, r.row(o, cmp.Or(o.Model, reported, r.Harness.Model)))
		}
	}
	return rows
}

func (r *Run) row(o Outcome, model string) evals.Row {
	row := evals.Row{
		Case: evals.CaseID(o.Scenario), Label: o.Scenario, CaseDigest: r.byID[o.Scenario].Digest(),
		Arm: o.Arm, Repeat: o.Repeat, Phase: string(o.Phase),
		Scored: o.Status == Valid, Error: o.Error,
		Model: evals.Slug("model", model), Runtime: r.Harness.Runtime, Run: r.ID, Time: o.Time,
		Cost: o.Cost, Seconds: &o.Seconds,
	}
	if o.Compliant {
		row.Score = stats.NewRatio(1, 1)
	}
	if o.Tokens != nil {
		row.Tokens = new(float64(*o.Tokens))
	}
	for _, arm := range r.Arms {
		if arm.Name == o.Arm {
			row.Skill = arm.Digest
		}
	}
	return row
}
