package store_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
)

const queuedRun = "run-queued"

func queueWithRun(t *testing.T) *store.Queue {
	q := store.NewQueue(t.Context(), store.Options{Root: testenv.TempDir(t), Mode: store.Create})
	t.Cleanup(q.Close)
	req, err := state.Init.Read(queuedRun, load.Contract(queuedRun))
	if err == nil {
		err = q.Do(func(s *store.Store) (err error) {
			_, _, err = s.Append(req)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func stageReceipt(s *store.Store) (fresh bool, err error) {
	var r state.Receipt
	if _, err := r.Read(nil, queuedRun, load.AppendReceipt(nil, 1)); err != nil {
		return false, err
	}
	return s.Ingest(queuedRun, &r)
}

func TestQueueDropsWhatAPanickingJobStaged(t *testing.T) {
	q := queueWithRun(t)
	err := q.Do(func(s *store.Store) error {
		fresh, err := stageReceipt(s)
		if fresh {
			panic("out of order")
		}
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Fatalf("got %v", err)
	}
	var fresh bool
	err = q.Do(func(s *store.Store) (err error) {
		fresh, err = stageReceipt(s)
		return err
	})
	if err != nil || !fresh {
		t.Errorf("afterwards: fresh %v, %v", fresh, err)
	}
}

func TestQueueWithdrawsOnlyWorkThatHasNotBegun(t *testing.T) {
	q := queueWithRun(t)
	ctx, cancel := context.WithCancel(t.Context())
	ran := false
	err := q.DoWithin(ctx, func(*store.Store) error {
		cancel()
		for range 100 { // the queue is busy with this very job, so these must wait
			if err := q.DoWithin(ctx, func(*store.Store) error { ran = true; return nil }); !errors.Is(err, context.Canceled) {
				t.Errorf("a waiting job: %v", err)
			}
		}
		return nil
	})
	if err = errors.Join(err, q.Do(func(*store.Store) error { return nil })); err != nil || ran {
		t.Errorf("the job under way: %v; a withdrawn one ran: %v", err, ran)
	}
}

func TestQueueTriesAgainAfterFailingToOpen(t *testing.T) {
	opts, nothing := store.Options{Root: testenv.TempDir(t), Mode: store.Write}, func(*store.Store) error { return nil }
	q := store.NewQueue(t.Context(), opts)
	defer q.Close()
	if err := q.Do(nothing); !fault.Is(err, store.ErrNoStore) {
		t.Fatalf("with no ledger: %v", err)
	}
	opts.Mode = store.Create
	if err := errors.Join(store.With(t.Context(), opts, nothing), q.Do(nothing)); err != nil {
		t.Error(err)
	}
}

// A slowDisk takes longer over each sync than an idle Queue keeps the store open.
type slowDisk struct{ ledger.Dir }

type slowFile struct{ ledger.File }

func (d slowDisk) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := d.Dir.OpenFile(name, flag)
	return slowFile{f}, err
}

func (slowFile) Sync() error {
	time.Sleep(time.Second)
	return nil
}

func TestWaitingForTheDiskIsNotBeingIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := testenv.TempDir(t)
		q := store.NewQueue(t.Context(), store.Options{Root: root, Mode: store.Create, FS: slowDisk{ledger.Dir(root)}})
		defer q.Close()
		opened := map[*store.Store]bool{}
		req, err := state.Init.Read(queuedRun, load.Contract(queuedRun))
		for i := 0; i < 2 && err == nil; i++ {
			err = q.Do(func(s *store.Store) error {
				opened[s] = true
				_, _, initErr := s.Append(req)
				_, receiptErr := stageReceipt(s)
				return errors.Join(initErr, receiptErr)
			})
		}
		if err != nil || len(opened) != 1 {
			t.Errorf("the store was opened %d times: %v", len(opened), err)
		}
	})
}
