package try

import (
	"cmp"
	"context"
	"slices"

	"evolve/contracts"
	"evolve/internal/lab/run"
	"evolve/internal/service"
	"evolve/trials"
)

// An Outlook is what Run would do.
type Outlook struct {
	service.Preview
	Cases  int     // 0 until a Command has named them
	Budget int     // the most runs that the test is allowed, besides reruns
	Over   bool    // it needs no more runs
	Price  float64 // of a run in dollars, as it was last time; 0 if that is not known
	// OtherPrice is what a run of any skill and suite last cost with this harness, model and judge.
	OtherPrice float64
}

// RunsLeft returns the most runs that are still to be made, besides reruns.
func (o Outlook) RunsLeft() int { return max(o.Budget-o.Runs, 2*len(o.Owed)) }

const rejectedBefore = "this very edit was REJECTED in another test, which this one does not undo"

// Preview says what Run would do. It only reads the ledger, and there need be none yet.
func (t *Test) Preview(ctx context.Context, lend service.Lender) (o Outlook, err error) {
	cases := t.suiteCases()
	if t.Command != "" {
		if err := t.openCommandJournal(); err != nil {
			return o, err
		}
		if t.batch(naming).called(t.Runner.Arms[0]) {
			cases, _, _ = t.namedCases(ctx) // Run says what is wrong with them
		}
	}
	o.Cases, o.Price, o.OtherPrice = len(cases), priceIn(t.priceMemo()), priceIn(t.otherPriceMemo())
	request, err := t.request(cases)
	if err != nil {
		return o, err
	}
	if o.Preview, err = service.PreviewStart(lend, request, t.budget()); err != nil {
		return o, err
	}
	o.Budget = cmp.Or(bounded(t.budget(), o.Forecast.Budget, o.Runs).MaxRuns, o.Forecast.Budget)
	o.Over = len(o.Owed) == 0
	if o.WasRejected && !slices.Contains(t.Warnings, rejectedBefore) {
		t.Warnings = append(t.Warnings, rejectedBefore)
	}
	return o, nil
}

func (t *Test) budget() trials.Budget { return trials.Budget{MaxRuns: t.MaxRuns, Resume: t.Resume} }

// Progress is where a test stands, by what the ledger has on record.
type Progress struct {
	trials.Assessment
	Running int      // runs under way
	Cost    *float64 // dollars so far, if the runs say
}

// A Summary is where a test stood when Run returned.
type Summary struct {
	Progress
	Made        int  // the runs that this command added
	Capped      bool // it stopped at MaxCost
	IgnoresList bool // a Command ran its whole suite when it was asked for part
	Decision    service.DecideReply
}

// Run opens the test or continues it, until it has a finding or is out of budget.
// watch is told of its progress. After an error the same call goes on from there.
func (t *Test) Run(ctx context.Context, lend service.Lender, watch func(Progress)) (r Summary, err error) {
	l := &ledger{lend: lend, later: t.Deferring, by: t.Terms.Runner, budget: t.budget()}
	var c course
	if t.Command != "" {
		c, err = t.runCommand(ctx, l, watch)
	} else {
		c, err = t.runAgent(ctx, l, watch)
	}
	t.rememberPrice(c.spend)
	if err != nil {
		return r, err
	}
	r = Summary{
		Progress: c.progress(0), Made: c.standing.Runs - c.runsBefore,
		Capped: len(c.standing.Owed) > 0 && t.MaxCost > 0, IgnoresList: c.ignoresList,
	}
	r.Decision, err = l.decide()
	return r, err
}

// inSlot makes a run, or a call of the Command, once one of the Slots is free.
func (t *Test) inSlot(ctx context.Context, work func() error) error {
	if t.Slots == nil {
		return work()
	}
	if err := t.Slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer t.Slots.Release(1)
	return work()
}

// A course is how far a test has come, and what that has cost.
type course struct {
	standing    trials.Assessment
	runsBefore  int // this command
	spend       spend
	ignoresList bool
}

func (c course) progress(running int) Progress {
	return Progress{Assessment: c.standing, Running: running, Cost: c.spend.known()}
}

func (t *Test) runAgent(ctx context.Context, l *ledger, watch func(Progress)) (course, error) {
	request, err := t.request(t.suiteCases())
	if err != nil {
		return course{}, err
	}
	l.budget.Width = t.Jobs // pairs, and so twice as many runs as there are jobs
	p := &pool{Test: t, ledger: l, watch: watch}
	if p.standing, err = l.start(request); err != nil {
		return course{}, err
	}
	p.runsBefore = p.standing.Runs
	if t.journal != nil { // of an earlier call
		t.journal.Close()
	}
	// The plan's own entry names the journal: no flag leads away from runs that were made for it.
	if t.journal, err = run.OpenJournal(contracts.DigestOf([]any{l.plan.Digest, l.plan.Plan.Entry.Hash})); err != nil {
		return course{}, err
	}
	err = p.run(ctx)
	return p.course, err
}
