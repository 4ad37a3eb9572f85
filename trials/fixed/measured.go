package fixed

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/trials"
)

// Usable says which pairs their cases are owed in the batch's phase. A pair that
// makes a case suspected makes the pairs after it usable too.
func (p *Progress) Usable(m trials.Measurement) ([]bool, error) {
	if !slices.Contains(phases[:], m.Phase) {
		return nil, fault.Refuse("schema-keys", "a fixed plan takes its results one phase at a time").In("phase")
	}
	if err := p.checkOrder(m.Phase); err != nil {
		return nil, err
	}
	usable, scratch := make([]bool, len(m.Pairs)), map[string]*caseLog{}
	for i, pair := range m.Pairs {
		c := scratch[pair.TestID]
		if original := p.byID[pair.TestID]; c == nil && original != nil {
			c = original.clone()
			c.measured, scratch[c.ID] = true, c
		}
		usable[i] = c != nil && c.next(m.Phase) != nil
		if usable[i] {
			c.take(m.Phase, tryOf(pair))
		}
	}
	return usable, nil
}

// RunsIn reports whether the test runs in the phase.
func (*Progress) RunsIn(t trials.Test, phase trials.Phase) bool { return RunsIn(t, phase) }

// Add folds in a batch whose pairs are all usable.
func (p *Progress) Add(m trials.Measurement) {
	void := p.Plan.Capped && p.excuses.void(m.Pairs)
	for _, pair := range m.Pairs {
		c := p.byID[pair.TestID]
		p.runs += pair.Runs()
		p.excuses.lost.Add(pair)
		if void {
			c.tries++
			continue
		}
		c.measured = true
		p.asserted = p.asserted || !p.checked(m, pair)
		p.usage.Add(pair.Baseline.Spend, pair.Candidate.Spend)
		p.excuses.add(m.Phase, pair)
		p.take(c, m.Phase, tryOf(pair))
	}
}

func tryOf(pair trials.MeasuredPair) try { return newTry(pair.Baseline.Score, pair.Candidate.Score) }

func (p *Progress) checked(m trials.Measurement, pair trials.MeasuredPair) bool {
	if p.Plan.Capped {
		return m.Provenance == trials.Checked
	}
	digests := p.rows.Baseline != "" && pair.Baseline.Skill != "" && pair.Candidate.Skill != ""
	return digests && p.rows.Dated(pair.Baseline) && p.rows.Dated(pair.Candidate)
}
