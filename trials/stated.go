package trials

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials/stats"
)

// A Result is one phase as a reviewer states it.
type Result struct {
	SchemaVersion int             `json:"schema_version"`
	ID            string          `json:"result_id"`
	CandidateID   string          `json:"candidate_id"`
	Phase         Phase           `json:"phase"`
	Reviewer      contracts.Actor `json:"reviewer"`
	Repeat        int             `json:"repeat,omitzero"`
	Observations  []Observation   `json:"observations"`
}

// An Outcome is a reviewer's word for one run.
type Outcome string

// The outcomes.
const (
	Pass    Outcome = "PASS"
	Fail    Outcome = "FAIL"
	Blocked Outcome = "BLOCKED"
)

func (o Outcome) score() Score {
	switch o {
	case Pass:
		return Score{Value: new(stats.NewRatio(1, 1))}
	case Fail:
		return Score{Value: new(stats.Ratio)}
	}
	return Score{}
}

// An Observation is one pair with the reviewer's judgement of it.
type Observation struct {
	TestID             string           `json:"test_id"`
	Repeat             int              `json:"repeat,omitzero"` // overrides the result's
	BaselineCondition  contracts.Digest `json:"baseline_condition_sha256"`
	CandidateCondition contracts.Digest `json:"candidate_condition_sha256"`
	Baseline           Outcome          `json:"baseline_outcome"`
	Candidate          Outcome          `json:"candidate_outcome"`
	Attributable       bool             `json:"attributable"`
	Preserved          bool             `json:"behavior_preserved"`
}

// A statement names one stated pair of a case. Once it has a score it cannot be
// stated again.
type statement struct {
	phase  Phase
	repeat int
}

func (r Result) statement(o Observation) statement {
	return statement{r.Phase, cmp.Or(o.Repeat, r.Repeat, 1)}
}

// AddResult records a stated result. It must cover every test of its phase that
// is still owed. An observation that is not owed can veto, but never votes.
func (p *Progress) AddResult(r Result) error {
	if err := cmp.Or(p.CheckOrder(r.Phase), p.checkComplete(r)); err != nil {
		return err
	}
	if err := p.checkConditions(r); err != nil {
		return err
	}
	counted := false
	for _, o := range r.Observations {
		c := p.byID[o.TestID]
		pair, present := Match(o.Baseline.score(), o.Candidate.score())
		if o.Attributable && pair.Gain().Sign() < 0 {
			p.veto(AttributableRegression, c)
		}
		if c.Kind == Preservation && (!o.Preserved || present && o.Candidate != Pass) {
			p.veto(PreservationRegression, c)
		}
		if c.stated[r.statement(o)] || c.next(r.Phase) == nil {
			continue
		}
		if !o.Attributable && pair.Gain().Sign() > 0 {
			pair.Candidate = pair.Baseline
		}
		c.stated[r.statement(o)], counted = present, true
		c.take(r.Phase, pair, present)
		p.checkRegression(c, r.Phase)
	}
	if !counted {
		return fault.Refuse("duplicate-phase", "this repeat of the %s phase is already recorded", r.Phase).In("phase").
			WithHint(`if the plan has more repeats, number each result with "repeat"; ` + "`evolve plan --todo` lists what is owed")
	}
	p.asserted = true
	return nil
}

func (p *Progress) checkComplete(r Result) error {
	var all []statement
	given := map[string][]statement{}
	for i, o := range r.Observations {
		s := r.statement(o)
		if c := p.byID[o.TestID]; c == nil || !c.Kind.RunsIn(r.Phase) {
			return fault.Refuse("incomplete-result", "%s is not a test of the %s phase", o.TestID, r.Phase).
				In(indexed("observations", i, "test_id")).WithHint("`evolve plan --todo` lists the tests of each phase")
		}
		if slices.Contains(given[o.TestID], s) {
			return fault.Refuse("duplicate-test", "%s appears twice", o.TestID).In(indexed("observations", i, "test_id"))
		}
		if given[o.TestID] = append(given[o.TestID], s); !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	for _, c := range p.cases {
		unstated := slices.ContainsFunc(all, func(s statement) bool { return !c.stated[s] })
		if unstated && given[c.ID] == nil && c.next(r.Phase) != nil {
			return fault.Refuse("incomplete-result", "has no observation of %s", c.ID).In("observations").
				WithHint("a result covers every test of its phase; mark one that could not run as BLOCKED")
		}
	}
	return nil
}

func (p *Progress) checkConditions(r Result) error {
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
