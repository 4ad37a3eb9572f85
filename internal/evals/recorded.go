package evals

import (
	"fmt"
	"slices"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// A row with a run id keeps its ID in any file. One without is known by its whole
// source, so a table that grows gives its old rows new IDs. Within one test such
// a row is known by its slot: its arm, case and repeat.

// Slot returns what identifies a row within its arm of one test. For a row with a
// run id, which needs no more than its ID, it stands for the run.
func (r Row) Slot() string {
	if !r.Anonymous {
		return string(contracts.Sum([]byte("evolve/slot/v1\n" + r.Run))[:16])
	}
	return r.Place()
}

// Place returns the slot that the row would have in a source with no run id.
func (r Row) Place() string {
	text := fmt.Appendf(nil, "evolve/slot/v1\n%s\n%d.%d\n%q\n%q\n%s", r.Case, r.Repeat, r.twin, r.Model, r.Runtime, r.Phase)
	return string(contracts.Sum(text)[:16])
}

// A Trace is what the ledger keeps of a run that a test has counted.
type Trace struct {
	Case, Slot string
	Result     trials.Score
	Spend      trials.Spend
	Time       time.Time
}

// couldBe reports whether nothing but a score could tell the row from the run that left the trace.
func (t Trace) couldBe(r Row) bool {
	return spendMarks(t.Spend, t.Time) == spendMarks(r.Spend(), r.Time) && (r.Anonymous || t.Slot == r.Slot())
}

// Became reports whether the row says all that the trace does. It may say more,
// as when a column is added to its table.
func (t Trace) Became(r Row) bool {
	kept := func(was, is *float64) bool { return was == nil || is != nil && *was == *is }
	sameSpend := kept(t.Spend.Tokens, r.Tokens) && kept(t.Spend.Cost, r.Cost) && kept(t.Spend.Seconds, r.Seconds)
	return sameSpend && (t.Time.IsZero() || t.Time.Equal(r.Time)) && sameResult(t.Result, r.Result())
}

// Recorded is the runs that a test has counted so far, on each arm.
type Recorded struct{ Baseline, Candidate []Trace }

// MatchNew is Match for a later batch of a test. It leaves out, and counts, the
// rows that are runs which the test has recorded. It refuses rows that may or may
// not be, and a batch that may replay them. The caller has left out those that it knows by ID.
func MatchNew(baseline, candidate Rows, recorded Recorded) (m *Matching, again int, err error) {
	from, err := sift(baseline, recorded.Baseline, trials.BaselineArm)
	if err != nil {
		return nil, 0, err
	}
	to, err := sift(candidate, recorded.Candidate, trials.CandidateArm)
	if err != nil {
		return nil, 0, err
	}
	m = Match(from.fresh, to.fresh)
	m.baseline.flat, m.candidate.flat = m.baseline.flat && from.flat, m.candidate.flat && to.flat
	return m, baseline.Len() + candidate.Len() - from.fresh.Len() - to.fresh.Len(), nil
}

type sifted struct {
	fresh Rows
	flat  bool // every case has scored the same, in this batch and the earlier ones
}

func sift(rows Rows, traces []Trace, role trials.Arm) (sifted, error) {
	past := newPast(traces)
	s := sifted{flat: past.flatWith(rows)}
	if err := past.checkUnnumbered(rows, role); err != nil {
		return s, err
	}
	fresh := subset{of: rows}
	for i := range rows.Len() {
		row := rows.At(i)
		trace, taken := past.inSlot(row)
		switch {
		case taken && row.Numbered && sameResult(trace.Result, row.Result()):
		case taken && row.Numbered && trace.Result.Value != nil:
			return s, fault.Refuse("duplicate-row", "repeat %d of the %s on case %s is already recorded, with another score", row.Repeat, role, row.Label).
				At(row.File, row.Line).WithHint("%s; or number the repeats as `evolve plan --todo` does", HowToShowRuns)
		case s.flat && !row.Lost() && slices.ContainsFunc(past.byCase[row.Case], func(t Trace) bool { return t.couldBe(row) }):
			return s, fault.Refuse("rows-reused", "the %s scores the same on every case as it did before, and nothing shows that these are new runs", role).
				At(row.File, 0).WithHint("nothing was recorded; %s, and record them again", HowToShowRuns)
		default:
			fresh.indexes = append(fresh.indexes, i)
		}
	}
	s.fresh = fresh
	return s, nil
}

// A past is one arm's traces, ready to be looked up.
type past struct{ byCase, bySlot map[string][]Trace }

func newPast(traces []Trace) past {
	p := past{map[string][]Trace{}, map[string][]Trace{}}
	for _, t := range traces {
		p.bySlot[t.Slot] = append(p.bySlot[t.Slot], t)
		if t.Result.Value != nil || !t.Result.Error.Infrastructure() {
			p.byCase[t.Case] = append(p.byCase[t.Case], t)
		}
	}
	return p
}

// inSlot returns the latest recorded run that has the row's slot, unless the row is plainly another.
func (p past) inSlot(row Row) (Trace, bool) {
	if row.Anonymous {
		for _, t := range slices.Backward(p.bySlot[row.Slot()]) {
			if t.couldBe(row) {
				return t, true
			}
		}
	}
	return Trace{}, false
}

func (p past) flatWith(rows Rows) bool {
	for _, traces := range p.byCase {
		if slices.ContainsFunc(traces, func(t Trace) bool { return !sameResult(t.Result, traces[0].Result) }) {
			return false
		}
	}
	for row := range rows.All() {
		if traces := p.byCase[row.Case]; len(traces) > 0 && !row.Lost() && !sameResult(traces[0].Result, row.Result()) {
			return false
		}
	}
	return Alone(rows).candidate.flat
}

// checkUnnumbered refuses a source that states neither run nor repeat, if it may be
// an earlier one with rows added.
func (p past) checkUnnumbered(rows Rows, role trials.Arm) error {
	var old, added bool
	for row := range rows.All() {
		if !row.Anonymous || row.Numbered {
			continue
		}
		trace, taken := p.inSlot(row)
		if taken && trace.Result.Value != nil && !sameResult(trace.Result, row.Result()) {
			return nil
		}
		old, added = old || taken, added || !taken
	}
	if !old || !added {
		return nil
	}
	return fault.Refuse("duplicate-row", "the %s's rows state neither a run nor a repeat, so its new runs cannot be told from those already recorded", role).
		At(rows.At(0).File, 0).WithHint("number each case's rows from 1 in a repeat column; if all of them are new, give them a run column instead")
}
