package store

import (
	"context"

	"evolve/internal/state"
	"evolve/ledger"
	"evolve/patterns"
)

// An EarlyTally is a run's receipts up to some entry, grouped while the store was not
// held. A compile that starts from one holds the lock only for those that came since.
type EarlyTally struct {
	run   string
	last  ledger.Ref
	tally *patterns.Tally
}

// TallyEarly reads a run's receipts from first to last, which must be committed. It
// takes no lock.
func TallyEarly(ctx context.Context, root, run string, first, last ledger.Ref) (*EarlyTally, error) {
	log, err := OpenLog(ctx, root)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	tally := new(patterns.Tally)
	if err := EachReceipt(ctx, log, run, first, last, addTo(tally)); err != nil {
		return nil, err
	}
	_, err = tally.Compile() // it keeps each pattern that no later receipt changes
	return &EarlyTally{run, last, tally}, err
}

// StartFrom gives the next compile of early's run a start. early may be nil.
func (s *Store) StartFrom(early *EarlyTally) { s.early = early }

// Tally implements state.Log.
func (d disk) Tally(run string, first, last ledger.Ref) (*patterns.Tally, error) {
	if d.writer != nil && last.Seq > d.Head().Seq { // some are only staged, and the scan reads the disk
		if err := d.commitStaged(); err != nil {
			return nil, err
		}
	}
	early := d.early
	d.early = nil
	if early != nil && early.run == run && early.last.Seq <= last.Seq && d.log.Holds(early.last) {
		return early.tally, scanReceipts(d.ctx, d.log, run, early.last.Head, last.Head, addTo(early.tally))
	}
	tally := new(patterns.Tally)
	return tally, EachReceipt(d.ctx, d.log, run, first, last, addTo(tally))
}

func addTo(tally *patterns.Tally) func(*state.Receipt) error {
	return func(r *state.Receipt) error {
		tally.Add(r.Sighting)
		return nil
	}
}
