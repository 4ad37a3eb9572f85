package store

import (
	"context"

	"evolve/internal/state"
	"evolve/ledger"
	"evolve/patterns"
)

// A runTally is a run's receipts up to some entry.
type runTally struct {
	*patterns.Tally
	last ledger.Ref
}

// An EarlyTally is the receipts of some runs, counted while the store was not held.
// A compile that starts from one holds the lock only for those that came since.
type EarlyTally struct {
	tallies map[string]runTally
	pool    patterns.Pool
}

// TallyEarly reads receipts, which must be committed. It takes no lock.
func TallyEarly(ctx context.Context, root string, spans []state.Span) (*EarlyTally, error) {
	log, err := OpenLog(ctx, root)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	early := &EarlyTally{tallies: map[string]runTally{}}
	var all []*patterns.Tally
	for _, span := range spans {
		tally := new(patterns.Tally)
		if err := EachReceipt(ctx, log, span, addTo(tally)); err != nil {
			return nil, err
		}
		early.tallies[span.Run], all = runTally{tally, span.Last}, append(all, tally)
	}
	_, err = early.pool.Compile(all...) // it keeps each pattern that no later receipt changes
	return early, err
}

// StartFrom gives the next compile of a run a start.
func (s *Store) StartFrom(run state.Run, early *EarlyTally) error {
	return s.Read(func(st *state.State) error {
		s.tallies = early.tallies
		st.UsePool(run, &early.pool)
		return nil
	})
}

// Tally implements state.Log.
func (d disk) Tally(span state.Span) (*patterns.Tally, error) {
	run, last := span.Run, span.Last
	if d.writer != nil && last.Seq > d.Head().Seq { // some are only staged, and the scan reads the disk
		if err := d.commitStaged(); err != nil {
			return nil, err
		}
	}
	t, known := d.tallies[run]
	if known && t.last == last {
		return t.Tally, nil
	}
	delete(d.tallies, run) // a scan that fails leaves it half grown
	var err error
	if known && t.last.Seq < last.Seq && d.log.Holds(t.last) {
		err = scanReceipts(d.ctx, d.log, run, t.last.Head, last.Head, addTo(t.Tally))
	} else {
		t.Tally = new(patterns.Tally)
		err = EachReceipt(d.ctx, d.log, span, addTo(t.Tally))
	}
	if err != nil {
		return nil, err
	}
	if d.tallies == nil {
		d.tallies = map[string]runTally{}
	}
	d.tallies[run] = runTally{t.Tally, last}
	return t.Tally, nil
}

func addTo(tally *patterns.Tally) func(*state.Receipt) error {
	return func(r *state.Receipt) error {
		tally.Add(r.Sighting)
		return nil
	}
}

// disk is the state.Log of an open store.
type disk struct{ *Store }

func (d disk) Entry(ref ledger.Ref) (*ledger.Entry, error) { return d.log.Entry(ref) }

// EachReceipt reads a run's receipts from the log.
func EachReceipt(ctx context.Context, log *ledger.Reader, span state.Span, visit func(*state.Receipt) error) error {
	e, err := log.Entry(span.First)
	if err != nil {
		return err
	}
	return scanReceipts(ctx, log, span.Run, e.Before(), span.Last.Head, visit)
}

func scanReceipts(ctx context.Context, log *ledger.Reader, run string, from, to ledger.Head, visit func(*state.Receipt) error) error {
	return state.Scan(ctx, log.From(from), from, to, run, func(_ *ledger.Entry, r *state.Receipt) error {
		if r == nil {
			return nil
		}
		return visit(r)
	})
}
