package evidence

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials"
)

// An Offer is rows that a reviewer puts forward for one phase.
type Offer struct {
	Phase               trials.Phase
	Reviewer            contracts.Actor
	Baseline, Candidate evals.Rows
}

// ResultID names the offer, so that making it again is seen to be a retry.
func (o Offer) ResultID(planID string) string {
	h := sha256.New()
	fmt.Fprintln(h, planID, o.Phase, o.Reviewer, o.Baseline.Len())
	for _, arm := range []evals.Rows{o.Baseline, o.Candidate} {
		for row := range arm.All() {
			fmt.Fprintln(h, rowID(row))
		}
	}
	return fmt.Sprintf("result-%x", h.Sum(nil)[:8])
}

// LeftOut counts the rows of an offer that were not recorded, by reason.
type LeftOut struct {
	Unplanned  int `json:"unplanned"`        // their case is not in the plan
	OtherPhase int `json:"other_phase"`      // they belong to the other phase
	OtherModel int `json:"other_condition"`  // they ran on another model or runtime
	Recorded   int `json:"already_recorded"` // an earlier result of this candidate has them
	Surplus    int `json:"surplus"`          // their case has all the pairs that it is owed
	Unpaired   int `json:"unpaired"`         // the other arm has no run to match
}

// A Collector picks from an offer the pairs that a plan is owed.
type Collector struct {
	Progress *trials.Progress
	Guard    trials.Guard

	Pairs   []trials.MeasuredPair
	LeftOut LeftOut

	own       map[string]trials.Phase   // the rows that this candidate has recorded, and when
	recorded  map[string][]recordedPair // under the current plan, by test
	owed      map[string]int            // pairs of the offer's phase, by test
	baselines [][]evals.Row             // those taken, a list for each test
}

type recordedPair struct {
	phase trials.Phase
	pair  trials.MeasuredPair
}

// NewCollector starts from a plan's progress, which it adds to.
func NewCollector(progress *trials.Progress, guard trials.Guard) *Collector {
	return &Collector{
		Progress: progress, Guard: guard,
		own: map[string]trials.Phase{}, recorded: map[string][]recordedPair{}, owed: map[string]int{},
	}
}

// Recall notes what the candidate recorded earlier, under the plan with this id.
func (c *Collector) Recall(m trials.Measurement, planID string) {
	for _, pair := range m.Pairs {
		c.own[pair.Baseline.Row], c.own[pair.Candidate.Row] = m.Phase, m.Phase
		if planID == c.Progress.Plan.ID {
			c.recorded[pair.TestID] = append(c.recorded[pair.TestID], recordedPair{m.Phase, pair})
		}
	}
}

// Collect pairs each planned case's runs in repeat order, for as long as the case
// wants more. It refuses the offer if a row that it would take is unfit.
func (c *Collector) Collect(o Offer) error {
	if err := c.Progress.CheckOrder(o.Phase); err != nil {
		return err
	}
	for _, owed := range c.Progress.Owed() {
		if owed.Phase == o.Phase {
			c.owed[owed.TestID]++
		}
	}
	baseline, candidate := c.byTest(o.Baseline, o.Phase), c.byTest(o.Candidate, o.Phase)
	for _, t := range c.Progress.Plan.Tests {
		if err := c.collectTest(t, o.Phase, baseline[t.ID], candidate[t.ID]); err != nil {
			return err
		}
	}
	const hint = "`evolve plan --todo` lists the runs still owed"
	switch left := c.LeftOut; {
	case len(c.Pairs) > 0:
		return checkCopied(c.Guard, c.baselines)
	case left.Recorded > 0:
		return fault.Refuse("rows-reused", "every row that the %s phase could use has been counted before", o.Phase).WithHint(hint)
	case left.Surplus > 0:
		return fault.Refuse("duplicate-phase", "these cases are owed no more runs in the %s phase", o.Phase).WithHint(hint)
	}
	return fault.Refuse("incomplete-result", "no case of the %s phase has a run on both arms here", o.Phase).WithHint(hint)
}

// byTest sorts rows to the phase's tests. A catalog's test-x may be called x.
func (c *Collector) byTest(rows evals.Rows, phase trials.Phase) map[string][]evals.Row {
	tests := map[string]trials.Test{}
	for _, t := range c.Progress.Plan.Tests {
		tests[strings.TrimPrefix(t.ID, "test-")] = t
	}
	for _, t := range c.Progress.Plan.Tests {
		tests[t.ID] = t
	}
	sorted := map[string][]evals.Row{}
	for row := range rows.All() {
		switch t, planned := tests[row.Case]; {
		case !planned:
			c.LeftOut.Unplanned++
		case !t.Kind.RunsIn(phase) || row.Phase != "" && row.Phase != string(phase):
			c.LeftOut.OtherPhase++
		default:
			sorted[t.ID] = append(sorted[t.ID], row)
		}
	}
	return sorted
}

func (c *Collector) collectTest(t trials.Test, phase trials.Phase, baseline, candidate []evals.Row) error {
	known := c.LeftOut.Recorded
	baseline, candidate = c.usable(t, phase, baseline), c.usable(t, phase, candidate)
	if c.LeftOut.Recorded == known { // no row was known by its identity
		baseline, candidate = c.skipRecounts(t, phase, baseline, candidate)
	}
	pairs := min(len(baseline), len(candidate))
	taken := 0
	for ; taken < pairs && c.Progress.Wants(t.ID, phase); taken++ {
		b, k := baseline[taken], candidate[taken]
		pair := trials.MeasuredPair{TestID: t.ID, Baseline: runOf(b), Candidate: runOf(k)}
		if err := c.Guard.CheckRun(t.ID, trials.BaselineArm, pair.Baseline); err != nil {
			return err.At(b.File, b.Line)
		}
		if err := c.Progress.AddPair(c.Guard, phase, pair); err != nil {
			return err.At(k.File, k.Line)
		}
		c.Pairs = append(c.Pairs, pair)
	}
	c.baselines = append(c.baselines, baseline[:taken])
	if rest := len(baseline) + len(candidate) - 2*taken; c.Progress.Wants(t.ID, phase) {
		c.LeftOut.Unpaired += rest
	} else {
		c.LeftOut.Surplus += rest
	}
	return nil
}

// usable drops the rows that a growing or many-model file holds besides the ones
// meant. If only such rows are there, it keeps them for the rules to refuse.
func (c *Collector) usable(t trials.Test, phase trials.Phase, rows []evals.Row) []evals.Row {
	drop := func(count *int, evenAll bool, unwanted func(evals.Row) bool) {
		if kept := slices.DeleteFunc(slices.Clone(rows), unwanted); evenAll || len(kept) > 0 {
			*count += len(rows) - len(kept)
			rows = kept
		}
	}
	drop(&c.LeftOut.OtherModel, false, func(row evals.Row) bool { return !t.Fits(runOf(row)) })
	drop(&c.LeftOut.Recorded, true, func(row evals.Row) bool { return c.own[rowID(row)] == phase })
	drop(&c.LeftOut.Recorded, false, func(row evals.Row) bool { return c.own[rowID(row)] != "" })
	return rows
}
