package evidence

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/trials"
)

// testOf finds a case among the plan's by its id, unless its content is another
// test's. A catalog's test-x may be called x.
func (c *collector) testOf(m evals.Matched) (trials.Test, bool) {
	var content contracts.Digest
	for _, row := range slices.Concat(m.Baseline.Rows, m.Candidate.Rows) {
		content = cmp.Or(content, row.CaseDigest)
	}
	named, ok := c.Tests[m.ID]
	if !ok {
		named, ok = c.Tests["test-"+m.ID]
	}
	if alike, found := c.byContent[content]; found && named.Case != content {
		return alike, true
	}
	return named, ok
}

func (c *collector) addCase(m evals.Matched) error {
	t, planned := c.testOf(m)
	rows := slices.Concat(m.Baseline.Rows, m.Candidate.Rows)
	switch {
	case !planned:
		c.LeftOut.Unplanned += reported(rows...) + m.Baseline.Replays + m.Candidate.Replays
		return nil
	case m.Changed:
		return fault.Refuse("condition-mismatch", "case %s: the arms ran different content, or have no check in common", t.ID).
			At(rows[0].File, rows[0].Line).WithHint("only the skill may differ: run both arms on the same case")
	}
	c.LeftOut.Replays += m.Baseline.Replays + m.Candidate.Replays
	c.LeftOut.Checks += len(m.LeftOut)
	due := c.dueOf(t, &m)
	groups := m.Alike()
	fitting := slices.DeleteFunc(slices.Clone(groups), func(g evals.Group) bool {
		return slices.ContainsFunc(g.Baseline, func(row evals.Row) bool { return !t.Fits(stored(row)) })
	})
	if len(fitting) > 0 { // otherwise the rules say what is wrong with them
		groups = fitting
	}
	c.LeftOut.OtherModel += reported(rows...)
	for _, g := range groups {
		c.LeftOut.OtherModel -= reported(g.Baseline...) + reported(g.Candidate...)
		c.addGroup(t, g, due)
	}
	return nil
}

// mostPairs keeps one batch well within what an entry of the ledger can hold. A
// larger offer gives its first rounds, and the rest when it is made again.
const mostPairs = 20_000

// addGroup pairs runs in repeat order. Where one arm has more, the other is absent
// from as many as were due.
func (c *collector) addGroup(t trials.Test, g evals.Group, due dues) {
	for i := range max(len(g.Baseline), len(g.Candidate)) {
		pair := trials.MeasuredPair{TestID: t.ID}
		var origin runPair
		if i < len(g.Baseline) {
			origin.Baseline, pair.Baseline = g.Baseline[i], stored(g.Baseline[i])
		}
		if i < len(g.Candidate) {
			origin.Candidate, pair.Candidate = g.Candidate[i], stored(g.Candidate[i])
		}
		switch {
		case i >= c.mostRounds:
			c.LeftOut.Later += reported(slices.Concat(g.Baseline[min(i, len(g.Baseline)):], g.Candidate[min(i, len(g.Candidate)):])...)
			return
		case unfilled(origin.Baseline) && unfilled(origin.Candidate):
			c.LeftOut.Unfilled += 2
			continue
		case pair.Baseline.ID != "" && pair.Candidate.ID != "":
		case pair.Baseline.ID == "" && i >= due.baseline, pair.Candidate.ID == "" && i >= due.candidate:
			c.LeftOut.Unpaired++
			continue
		case pair.Baseline.ID == "":
			pair.Baseline = absentBeside(pair.Candidate)
		default:
			pair.Candidate = absentBeside(pair.Baseline)
		}
		if unfilledTodo(origin.Baseline) {
			pair.Baseline.Error = trials.Absent
		}
		if unfilledTodo(origin.Candidate) {
			pair.Candidate.Error = trials.Absent
		}
		c.Pairs, c.origins = append(c.Pairs, pair), append(c.origins, origin)
	}
}

func reported(rows ...evals.Row) (n int) {
	for _, row := range rows {
		if row.Error != trials.Absent {
			n++
		}
	}
	return n
}
