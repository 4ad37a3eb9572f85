package service

import (
	"context"

	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
)

// Compile is [Session.Compile], but reads the run's receipts while others write.
func Compile(ctx context.Context, lend Lender, root, runID string) (CompileReply, error) {
	var run state.Run
	var first, last ledger.Ref
	err := lend(func(s Session) error {
		return s.Store.Read(func(st *state.State) (err error) {
			run, err = st.PickRun(runID)
			first, last, _ = st.ReceiptSpan(run.Run)
			return err
		})
	})
	var early *store.EarlyTally
	if err == nil && run.Receipts > 0 && !run.Compiled {
		early, err = store.TallyEarly(ctx, root, run.Run, first, last)
	}
	if err != nil {
		return CompileReply{}, err
	}
	return Ask(lend, func(s Session) (CompileReply, error) {
		s.Store.StartFrom(early)
		defer s.Store.StartFrom(nil)
		return s.Compile(run.Run)
	})
}
