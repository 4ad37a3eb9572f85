package try

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/internal/service"
)

// A commandRun has the user's own harness make the runs, a batch at a time. The
// cases are those in its first results, which are the baseline's; so the test is
// opened, and its attempt charged, before the candidate is ever run.
type commandRun struct {
	*Test
	course
	ledger *ledger
	watch  func(Progress)

	heedsList bool // the command has been seen to run fewer than all the cases
}

func (t *Test) runCommand(ctx context.Context, l *ledger, watch func(Progress)) (course, error) {
	c := &commandRun{Test: t, ledger: l, watch: watch}
	err := c.run(ctx)
	return c.course, err
}

// openCommandJournal opens the journal of this command on these two versions.
func (t *Test) openCommandJournal() (err error) {
	if t.journal == nil {
		key := []any{t.Store, t.setting(), t.Runner.Arms[0].Digest(), t.Runner.Arms[1].Digest(), t.Terms, t.Proposer}
		t.journal, err = run.OpenJournal(contracts.DigestOf(key))
	}
	return err
}

// knownCases returns the cases that the command's first results named, if it has been run.
func (t *Test) knownCases(ctx context.Context) (cases []service.StartCase, err error) {
	rows, err := t.batch(1).rows(ctx, t.Runner.Arms[0])
	if err == nil && !slices.ContainsFunc(rows, func(row evals.Row) bool { return row.Scored }) {
		return nil, fault.New(fault.System, "harness-"+string(rows[0].Error), "the --run command gave the baseline no score on any case (%s)", rows[0].Error).
			WithHint("run it yourself to see why, with EVOLVE_SKILL_DIR and EVOLVE_OUT set")
	}
	clear(t.labels)
	for _, row := range rows {
		if _, met := t.labels[row.Case]; !met {
			t.labels[row.Case] = cmp.Or(row.Label, row.Case)
			cases = append(cases, service.StartCase{ID: row.Case, Content: row.CaseDigest})
		}
	}
	return cases, err
}

func (c *commandRun) run(ctx context.Context) error {
	if err := c.start(ctx); err != nil {
		return err
	}
	if len(c.standing.Owed) == 0 && !c.batch(1).called(c.Runner.Arms[1]) { // the test was finished elsewhere
		return nil
	}
	number := 1
	for ; c.batch(number + 1).exists(); number++ { // a batch is on record before the next is opened
		for _, arm := range c.Runner.Arms {
			rows, _ := c.batch(number).rows(ctx, arm) // a call without results cost nothing that we know of
			c.note(rows)
		}
	}
	for resumed := true; ; number, resumed = number+1, false {
		before := pairsIn(c.standing)
		if err := c.finish(ctx, c.batch(number), resumed); err != nil {
			return err
		}
		if !resumed && pairsIn(c.standing) == before {
			return fault.Refuse("incomplete-result", "the ledger took none of the --run command's results").WithHint("they are in %s", c.batch(number).dir)
		}
		wanted := c.wanted()
		if len(wanted) == 0 {
			return nil
		}
		if err := c.spend.check(c.MaxCost); err != nil {
			return err
		}
		if err := c.batch(number + 1).open(wanted); err != nil {
			return err
		}
	}
}

// start has the baseline name the cases, and opens the test of them.
func (c *commandRun) start(ctx context.Context) error {
	if err := c.openCommandJournal(); err != nil {
		return err
	}
	first := c.batch(1)
	if err := first.open(nil); err != nil {
		return err
	}
	c.watch(c.progress(1))
	if err := c.inSlot(ctx, func() error { return first.call(ctx, c.Runner.Arms[0]) }); err != nil {
		return err
	}
	cases, err := c.knownCases(ctx)
	if err != nil {
		return errors.Join(err, os.RemoveAll(first.dir)) // no test is open, so nothing is shed
	}
	request, err := c.request(cases)
	if err != nil {
		return err
	}
	if c.standing, err = c.ledger.start(request); err != nil {
		return err
	}
	c.runsBefore = c.standing.Runs
	if c.ledger.plan.Retry || !first.called(c.Runner.Arms[1]) {
		return nil
	}
	// These batches were made for a test that has since been replaced, or removed with its store.
	if err := os.RemoveAll(filepath.Dir(first.dir)); err != nil {
		return err
	}
	return c.start(ctx)
}

// finish makes what a batch lacks, and records it. A wanted case that an arm did not
// report is a lost run, on record before the error is returned.
func (c *commandRun) finish(ctx context.Context, b batch, resumed bool) error {
	var rows [2]evals.List
	var faults [2]error
	for _, i := range rand.Perm(2) {
		arm := c.Runner.Arms[i]
		c.watch(c.progress(1))
		if err := c.inSlot(ctx, func() error { return b.call(ctx, arm) }); err != nil {
			return err
		}
		rows[i], faults[i] = b.rows(ctx, arm)
		c.note(rows[i])
		if fault.Is(faults[i], "no-results") { // as when the one case that was wanted is absent
			faults[i] = nil
		}
		rows[i] = c.withAbsent(b, arm, rows[i])
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if b.onlyReplays(ctx) {
		return cmp.Or(os.RemoveAll(b.dir), replayed())
	}
	before := pairsIn(c.standing)
	standing, err := c.ledger.record(rows[0], rows[1])
	if err != nil {
		return err
	}
	c.standing = standing
	if resumed && pairsIn(standing) == before { // an earlier command has reported its faults
		return nil
	}
	return cmp.Or(faults[0], faults[1], outageIn(rows))
}

// note takes in what one call cost, and how many cases it ran.
func (c *commandRun) note(rows evals.List) {
	cases := map[string]bool{}
	for _, row := range rows {
		c.spend.addRun(row.Cost, row.Scored)
		cases[row.Case] = true
	}
	c.heedsList = c.heedsList || len(cases) > 0 && len(cases) < len(c.standing.Plan.Tests)
}

// wanted returns the labels of the cases that are owed a pair, if the budget allows another batch.
func (c *commandRun) wanted() (labels []string) {
	asked := map[string]bool{}
	for _, owed := range c.standing.Owed {
		if !asked[owed.TestID] {
			labels, asked[owed.TestID] = append(labels, c.Label(owed.TestID)), true
		}
	}
	// A command that ignores the list answers with the whole suite, so even reruns need a limit.
	runs := 2 * len(c.standing.Plan.Tests)
	if c.heedsList {
		runs = 2 * len(labels)
	}
	overBudget := c.ledger.budget.MaxRuns == 0 && c.standing.Runs >= 2*c.ledger.plan.Runs
	overLimit := c.MaxRuns > 0 && c.standing.Runs+runs > c.MaxRuns
	if overBudget || overLimit || !c.spend.allows(c.MaxCost, 0, runs) {
		return nil
	}
	return labels
}
