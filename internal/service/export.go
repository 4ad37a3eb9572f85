package service

import (
	"bufio"
	"context"
	"io"

	"evolve/internal/files"
	"evolve/internal/state"
	"evolve/internal/store"
)

// Receipts is one run's receipts, for another store to ingest.
type Receipts struct {
	RunID string `json:"run_id"`
	Count int64  `json:"evidence_count"`
	root  string
	span  state.Span
}

// Receipts finds the receipts of a run, or of the one that fits if runID is empty.
// They are read later, without the lock.
func (s Session) Receipts(runID string) (Receipts, error) {
	return query(s, func(st *state.State) (Receipts, error) {
		run, err := st.PickRun(runID)
		return Receipts{RunID: run.Run, Count: run.Receipts, root: s.Store.Root(), span: st.ReceiptSpan(run.Run)}, err
	})
}

// Save writes the receipts to a new file, as JSON Lines.
func (r Receipts) Save(ctx context.Context, path string) error {
	if err := files.CheckReplaceable(path, "empty", nil); err != nil {
		return err
	}
	return files.ReplaceFile(path, 0o600, func(w io.Writer) error { return r.write(ctx, w) })
}

// Print writes the receipts as JSON Lines. What is printed cannot be taken back,
// so it checks them all first.
func (r Receipts) Print(ctx context.Context, w io.Writer) error {
	if err := r.write(ctx, io.Discard); err != nil {
		return err
	}
	return r.write(ctx, w)
}

func (r Receipts) write(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 256<<10)
	err := r.each(ctx, func(receipt *state.Receipt) error {
		_, _ = out.Write(receipt.Canonical) // WriteByte reports a failure
		return out.WriteByte('\n')
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

func (r Receipts) each(ctx context.Context, visit func(*state.Receipt) error) error {
	if r.Count == 0 {
		return nil
	}
	log, err := store.OpenLog(ctx, r.root)
	if err != nil {
		return err
	}
	defer log.Close()
	return store.EachReceipt(ctx, log, r.span, visit)
}
