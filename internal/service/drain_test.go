package service_test

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"

	"evolve/contracts/fault"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
	"evolve/patterns"
	"evolve/schemas"
)

// inPairs gives receipts two to a batch, and then whatever end returns.
func inPairs(all []patterns.Receipt, end func() error) ingest.Source {
	return func(b *ingest.Batch) error {
		if len(all) == 0 {
			return end()
		}
		for ; len(all) > 0 && b.Len() < 2; all = all[1:] {
			b.Add(schemas.Canonical(all[0]), "", 0)
		}
		return nil
	}
}

// drain feeds a new run. The nth batch's commit ends with whatever slowly(n) returns.
func drain(t *testing.T, source ingest.Source, slowly func(n int) error) (ingest.Summary, error) {
	w := newWorld(t)
	w.must(w.init(first.Run))
	q := store.NewQueue(t.Context(), store.Options{Root: w.root, Mode: store.Write})
	defer q.Close()
	staged := 0
	job := ingest.Job{Run: first.Run, Refuse: func(f *fault.Error) { t.Error(f) }}
	job.Do = func(work func(*store.Store) error) error {
		var n int
		err := q.Do(func(s *store.Store) error {
			staged++
			n = staged
			return work(s)
		})
		return errors.Join(err, slowly(n))
	}
	err := job.Drain(t.Context(), source)
	return job.Summary, err
}

func TestABatchIsStagedWhileTheOneBeforeIsSynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		secondIsIn := make(chan struct{})
		summary, err := drain(t, inPairs(receipts(0, 40), func() error { return io.EOF }), func(n int) error {
			switch n {
			case 1:
				<-secondIsIn
			case 2:
				close(secondIsIn)
			}
			return nil
		})
		if want := (ingest.Summary{Ingested: int64(len(receipts(0, 40)))}); err != nil || summary != want {
			t.Errorf("got %+v, %v; want %+v", summary, err, want)
		}
	})
}

func TestAFailedCommitEndsAStreamThatIsWaitingForInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silence := func() error {
			<-t.Context().Done()
			return io.EOF
		}
		full := errors.New("the disk is full")
		summary, err := drain(t, inPairs(receipts(0, 40)[:4], silence), func(n int) error {
			if n == 2 {
				return full
			}
			return nil
		})
		if !errors.Is(err, full) || summary.Ingested != 2 {
			t.Errorf("got %+v, %v; want only the first batch counted", summary, err)
		}
	})
}
