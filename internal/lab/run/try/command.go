package try

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/batches"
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

	planner   *batches.Planner
	spares    map[string]evals.List // the naming call's rows, by case
	history   [2]evals.List         // all that the command has written for each arm
	heedsList bool                  // the command has been seen to run fewer than all the cases
	written   map[string]bool       // by the call before, of the files that may be its suite
}

func (t *Test) runCommand(ctx context.Context, l *ledger, watch func(Progress)) (course, error) {
	c := &commandRun{Test: t, ledger: l, watch: watch}
	err := c.run(ctx)
	c.ignoresList = !c.heedsList && len(c.spares) > c.BatchSize() && len(c.history[1]) > 0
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

// namedCases returns the cases in the command's first results, and those results.
func (t *Test) namedCases(ctx context.Context) (cases []service.StartCase, rows evals.List, err error) {
	rows, err = t.batch(naming).read(ctx, t.Runner.Arms[0])
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(rows, func(row evals.Row) bool { return row.Scored }) {
		return nil, nil, fault.New(fault.System, "harness-"+string(rows[0].Error), "the --run command gave the baseline no score on any case (%s)", rows[0].Error).
			WithHint("run it yourself to see why, with EVOLVE_SKILL_DIR and EVOLVE_OUT set")
	}
	clear(t.labels)
	for _, row := range rows {
		if _, met := t.labels[row.Case]; !met {
			t.labels[row.Case] = cmp.Or(row.Label, row.Case)
			cases = append(cases, service.StartCase{ID: row.Case, Content: row.CaseDigest})
		}
	}
	return cases, rows, nil
}

// BatchSize returns the most cases that one call of a Command is asked for.
func (t *Test) BatchSize() int { return max(batches.Size, t.Jobs) }

func (c *commandRun) run(ctx context.Context) error {
	if err := c.start(ctx); err != nil {
		return err
	}
	number := 1
	for ; c.batch(number).opened(); number++ {
		if err := c.resume(ctx, c.batch(number)); err != nil {
			return err
		}
	}
	for ; ; number++ {
		plan := c.next(number)
		if len(plan.Candidate) == 0 {
			return nil
		}
		if err := c.spend.check(c.MaxCost); err != nil {
			return err
		}
		if err := c.runBatch(ctx, c.batch(number), plan); err != nil {
			return err
		}
	}
}

// start has the baseline name the cases, and opens the test of them.
func (c *commandRun) start(ctx context.Context) error {
	if err := c.openCommandJournal(); err != nil {
		return err
	}
	first, baseline := c.batch(naming), c.Runner.Arms[0]
	if err := first.ask(baseline, nil); err != nil {
		return err
	}
	if err := c.call(ctx, first, baseline); err != nil {
		return err
	}
	cases, rows, err := c.namedCases(ctx)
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
	if !c.ledger.plan.Retry && c.batch(1).opened() {
		// These batches were made for a test that has since been replaced, or removed with its store.
		if err := os.RemoveAll(c.BatchesDir()); err != nil {
			return err
		}
		return c.start(ctx)
	}
	c.runsBefore = c.standing.Runs
	c.keepSpares(rows)
	return nil
}

// keepSpares takes in the naming call's rows.
func (c *commandRun) keepSpares(rows evals.List) {
	var order []string
	for _, test := range c.standing.Plan.Tests {
		order = append(order, test.ID)
	}
	c.planner, c.spares = batches.NewPlanner(order, c.BatchSize()), map[string]evals.List{}
	for _, row := range c.batch(naming).stamped(c.Runner.Arms[0], rows) {
		c.spares[row.Case] = append(c.spares[row.Case], row)
	}
	c.note(0, rows)
}

// call calls the command for an arm that is asked for cases, unless that has been done.
func (c *commandRun) call(ctx context.Context, b batch, arm run.Arm) error {
	if !b.asks(arm) || b.called(arm) {
		return nil
	}
	c.watch(c.progress(1))
	call := func() error { return b.call(ctx, arm) }
	if b.number > 1 {
		return c.inSlot(ctx, call)
	}
	return c.inSlot(ctx, func() error { return c.watchWrites(call) })
}

// next plans the batch of this number. It is empty if nothing is owed, or the budget allows no more.
func (c *commandRun) next(number int) batches.Batch {
	plan := c.planner.Next(c.standing.Owed)
	runs := len(plan.Baseline) + len(plan.Candidate)
	// A command that ignores the list answers with the whole suite, so even reruns need a limit.
	switch suite := len(c.standing.Plan.Tests); {
	case c.heedsList:
	case number == 1 && len(plan.Baseline) == 0:
		runs = suite
	default:
		plan.Baseline, runs = plan.Candidate, 2*suite
	}
	overBudget := c.ledger.budget.MaxRuns == 0 && c.standing.Runs >= 2*c.ledger.plan.Runs
	overLimit := c.MaxRuns > 0 && c.standing.Runs+c.planner.Spares()+runs > c.MaxRuns
	if overBudget || overLimit || !c.spend.allows(c.MaxCost, 0, runs) {
		return batches.Batch{}
	}
	return plan
}
