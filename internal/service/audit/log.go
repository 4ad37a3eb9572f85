package audit

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"evolve/contracts/fault"
	"evolve/internal/store"
	"evolve/ledger"
)

// EachEntry checks the chain and visits the entries of one run, or all if run is empty.
func EachEntry(ctx context.Context, log *ledger.Reader, run string, visit func(*ledger.Entry) error) error {
	found := false
	err := log.Each(ctx, func(e *ledger.Entry) error {
		if run != "" && e.Run != run {
			return nil
		}
		found = true
		return visit(e)
	})
	if err == nil && !found {
		return fault.Refuse("run-not-found", "this store has no such run").WithHint("`evolve status` lists the runs")
	}
	return err
}

// WriteLog streams the entries as one JSON value: each as stored, with its hash.
// After an error that value is left unfinished, so that it cannot pass for whole.
func WriteLog(ctx context.Context, w io.Writer, log *ledger.Reader, run string) error {
	out := bufio.NewWriterSize(w, 64<<10)
	before := `{"status":"OK","entries":[`
	err := EachEntry(ctx, log, run, func(e *ledger.Entry) error {
		_, err := fmt.Fprintf(out, "%s{\"hash\":\"%s\",%s", before, e.Hash, e.Line[1:])
		before = ",\n"
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "],\"head\":\"%s\",\"release_authority\":false}\n", log.Head().Hash)
	return out.Flush()
}

// CountEntries checks the latest entries against the head, and returns how many
// there are in all: none if root has no ledger yet. It takes no lock.
func CountEntries(ctx context.Context, root string) (int64, error) {
	log, err := store.OpenLog(ctx, root)
	if fault.Is(err, store.ErrNoStore) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer log.Close()
	return log.Head().Seq, log.CheckTail(ctx)
}
