package fixed

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Statement is one phase as a reviewer states it.
type Statement struct {
	SchemaVersion int             `json:"schema_version"`
	ID            string          `json:"result_id"`
	CandidateID   string          `json:"candidate_id"`
	Phase         trials.Phase    `json:"phase"`
	Reviewer      contracts.Actor `json:"reviewer"`
	Repeat        int             `json:"repeat,omitzero"`
	Observations  []Observation   `json:"observations"`
}

// A Mark is a reviewer's word for one run.
type Mark string

// The marks.
const (
	Pass    Mark = "PASS"
	Fail    Mark = "FAIL"
	Blocked Mark = "BLOCKED"
)

func (m Mark) score() trials.Score {
	switch m {
	case Pass:
		return trials.Score{Value: new(stats.NewRatio(1, 1))}
	case Fail:
		return trials.Score{Value: new(stats.Ratio)}
	}
	return trials.Score{}
}

// An Observation is one pair with the reviewer's judgement of it.
type Observation struct {
	TestID             string           `json:"test_id"`
	Repeat             int              `json:"repeat,omitzero"` // overrides the result's
	BaselineCondition  contracts.Digest `json:"baseline_condition_sha256"`
	CandidateCondition contracts.Digest `json:"candidate_condition_sha256"`
	Baseline           Mark             `json:"baseline_outcome"`
	Candidate          Mark             `json:"candidate_outcome"`
	Attributable       bool             `json:"attributable"`
	Preserved          bool             `json:"behavior_preserved"`
}

// A pairNumber names one stated pair of a case. Once it has a score it cannot be
// stated again.
type pairNumber struct {
	phase  trials.Phase
	repeat int
}

func (r Statement) numberOf(o Observation) pairNumber {
	return pairNumber{r.Phase, cmp.Or(o.Repeat, r.Repeat, 1)}
}

// CheckStatement refuses a statement that leaves out a test which its phase is
// still owed, or that adds nothing. It changes nothing.
func (p *Progress) CheckStatement(r Statement) error {
	if err := cmp.Or(p.checkOrder(r.Phase), p.checkComplete(r)); err != nil {
		return err
	}
	if err := p.checkConditions(r); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.Observations, func(o Observation) bool { return p.byID[o.TestID].owes(r.numberOf(o)) }) {
		return fault.Refuse("duplicate-phase", "this repeat of the %s phase is already recorded", r.Phase).In("phase").
			WithHint(`if the plan has more repeats, number each result with "repeat"`)
	}
	return nil
}

func (c *caseLog) owes(n pairNumber) bool { return !c.stated[n] && c.next(n.phase) != nil }

// AddStatement folds in a statement that CheckStatement has passed. An
// observation that is not owed can veto, but never votes.
func (p *Progress) AddStatement(r Statement) {
	p.asserted = true
	for _, o := range r.Observations {
		c := p.byID[o.TestID]
		t := newTry(o.Baseline.score(), o.Candidate.score())
		if o.Attributable && t.counts.Gain().Sign() < 0 {
			p.veto(trials.AttributableRegression, c)
		}
		if c.Kind == Preservation && (!o.Preserved || t.present && o.Candidate != Pass) {
			p.veto(trials.PreservationRegression, c)
		}
		if !c.owes(r.numberOf(o)) {
			continue
		}
		if !o.Attributable && t.counts.Gain().Sign() > 0 {
			t.counts.Candidate = t.counts.Baseline
		}
		c.stated[r.numberOf(o)] = t.present
		p.runs += 2
		p.take(c, r.Phase, t)
	}
}

func (p *Progress) checkComplete(r Statement) error {
	var all []pairNumber
	given := map[string][]pairNumber{}
	for i, o := range r.Observations {
		n := r.numberOf(o)
		if c := p.byID[o.TestID]; c == nil || !RunsIn(c.Test, r.Phase) {
			return fault.Refuse("incomplete-result", "%s is not a test of the %s phase", o.TestID, r.Phase).In(indexed("observations", i, "test_id"))
		}
		if slices.Contains(given[o.TestID], n) {
			return fault.Refuse("duplicate-test", "%s appears twice", o.TestID).In(indexed("observations", i, "test_id"))
		}
		given[o.TestID] = append(given[o.TestID], n)
		if !slices.Contains(all, n) {
			all = append(all, n)
		}
	}
	for _, c := range p.cases {
		if given[c.ID] == nil && slices.ContainsFunc(all, c.owes) {
			return fault.Refuse("incomplete-result", "has no observation of %s", c.ID).In("observations").
				WithHint("a result covers every test of its phase; mark one that could not run as BLOCKED")
		}
	}
	return nil
}

func (p *Progress) checkConditions(r Statement) error {
	for i, o := range r.Observations {
		planned, field := p.byID[o.TestID].Condition, "baseline_condition_sha256"
		if o.BaselineCondition == planned {
			field = "candidate_condition_sha256"
		}
		if o.BaselineCondition != planned || o.CandidateCondition != planned {
			return fault.Refuse("condition-mismatch", "%s did not run under its planned condition, %s", o.TestID, planned.Short()).
				In(indexed("observations", i, field)).WithHint("run both arms again under the planned condition")
		}
	}
	return nil
}
