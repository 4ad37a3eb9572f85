package try

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/lab/run/batches"
)

// results are what the command wrote in one batch, for the baseline and the candidate.
type results struct {
	rows   [2]evals.List
	faults [2]error
}

func (b batch) results(ctx context.Context) (r results) {
	for i, arm := range b.Runner.Arms {
		if b.called(arm) {
			r.rows[i], r.faults[i] = b.read(ctx, arm)
		}
		if fault.Is(r.faults[i], "no-results") { // as when the one case that was wanted is absent
			r.faults[i] = nil
		}
	}
	return r
}

// runBatch opens a new batch, and finishes it.
func (c *commandRun) runBatch(ctx context.Context, b batch, plan batches.Batch) error {
	if err := b.open(plan); err != nil {
		return err
	}
	added, trouble, err := c.finish(ctx, b)
	if err := cmp.Or(err, trouble); err != nil || added {
		return err
	}
	return fault.Refuse("incomplete-result", "the ledger took none of the --run command's results").WithHint("they are in %s", b.dir)
}

// resume takes in a batch that an earlier command opened. All but the last are on record.
func (c *commandRun) resume(ctx context.Context, b batch) error {
	if c.batch(b.number+1).opened() || c.standing.Finding.Final() {
		c.takeIn(b, b.results(ctx))
		return nil
	}
	added, trouble, err := c.finish(ctx, b)
	if !added { // the earlier command has reported the trouble
		return err
	}
	return trouble
}

// finish makes the calls that a batch lacks, back to back in random order, and records it.
// added says whether the test gained a pair. trouble is why it should stop, though the batch is on record.
func (c *commandRun) finish(ctx context.Context, b batch) (added bool, trouble, err error) {
	for _, i := range rand.Perm(2) {
		if err := c.call(ctx, b, c.Runner.Arms[i]); err != nil {
			return false, nil, err
		}
	}
	r := b.results(ctx)
	switch {
	case ctx.Err() != nil:
		return false, nil, ctx.Err()
	case c.onlyReplays(r):
		return false, nil, cmp.Or(os.RemoveAll(b.dir), replayed())
	case c.suiteChanged(b, r.rows[0]):
		return false, nil, cmp.Or(os.RemoveAll(c.BatchesDir()), errSuiteChanged())
	}
	made, spares := c.takeIn(b, r)
	standing, err := c.ledger.record(slices.Concat(made[0], spares), made[1])
	if err != nil {
		return false, nil, err
	}
	added = pairsIn(standing) > pairsIn(c.standing)
	c.standing = standing
	return added, cmp.Or(r.faults[0], r.faults[1], outageIn(made)), nil
}

// takeIn returns the runs of a batch, in which a wanted case that an arm did not report is lost.
// spares are the baseline's runs for the cases that only the candidate has.
func (c *commandRun) takeIn(b batch, r results) (made [2]evals.List, spares evals.List) {
	for i, arm := range c.Runner.Arms {
		c.note(i, r.rows[i])
		made[i] = b.stamped(arm, slices.Concat(r.rows[i], c.absent(b, arm, r.rows[i])))
	}
	ofBaseline := casesIn(made[0])
	for _, row := range made[1] {
		if !ofBaseline[row.Case] && c.planner.Use(row.Case) {
			spares = append(spares, c.spares[row.Case]...)
		}
	}
	return made, spares
}

// note takes in what one call for an arm wrote: what it cost, and how many cases it ran.
func (c *commandRun) note(arm int, rows evals.List) {
	for _, row := range rows {
		c.spend.addRun(row.Cost, row.Scored)
	}
	c.history[arm] = append(c.history[arm], rows...)
	c.heedsList = c.heedsList || len(rows) > 0 && len(casesIn(rows)) < len(c.standing.Plan.Tests)
}

func casesIn(rows evals.List) map[string]bool {
	cases := map[string]bool{}
	for _, row := range rows {
		cases[row.Case] = true
	}
	return cases
}

// suiteChanged reports whether the baseline has run a case with other content than it had when it
// was named, or an unknown case in place of a wanted one: promptfoo's ids go by a case's assertions.
func (c *commandRun) suiteChanged(b batch, rows evals.List) bool {
	lacksOne := len(c.absent(b, c.Runner.Arms[0], rows)) > 0
	return slices.ContainsFunc(rows, func(row evals.Row) bool {
		named := c.spares[row.Case]
		if len(named) == 0 {
			return lacksOne
		}
		return named[0].CaseDigest != "" && row.CaseDigest != "" && row.CaseDigest != named[0].CaseDigest
	})
}

func errSuiteChanged() error {
	return fault.Refuse("condition-mismatch", "the --run command's suite has changed since this test began, so its last batch was not recorded").
		WithHint("the same command starts a test of the suite as it is")
}
