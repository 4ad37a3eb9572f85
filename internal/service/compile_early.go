package service

import (
	"context"

	"evolve/internal/state"
	"evolve/internal/store"
)

// Compile is [Session.Compile], but reads the receipts while others write.
func Compile(ctx context.Context, lend Lender, root, runID string) (CompileReply, error) {
	var run state.Run
	var unread []state.Span
	err := lend(func(s Session) error {
		return s.Store.Read(func(st *state.State) (err error) {
			if run, err = st.PickRun(runID); err != nil {
				return err
			}
			if _, whole := st.KeptPatterns(run); !whole {
				unread = st.Evidence(run).Spans
			}
			return nil
		})
	})
	var early *store.EarlyTally
	if err == nil {
		early, err = store.TallyEarly(ctx, root, unread)
	}
	if err != nil {
		return CompileReply{}, err
	}
	return Ask(lend, func(s Session) (CompileReply, error) {
		if err := s.Store.StartFrom(run, early); err != nil {
			return CompileReply{}, err
		}
		return s.Compile(run.Run)
	})
}
