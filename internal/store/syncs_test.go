package store_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
)

// A countingDisk counts its syncs.
type countingDisk struct {
	ledger.Dir
	syncs *atomic.Int64
}

type countingFile struct {
	ledger.File
	syncs *atomic.Int64
}

func (d countingDisk) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := d.Dir.OpenFile(name, flag)
	return countingFile{f, d.syncs}, err
}

func (f countingFile) Sync() error {
	f.syncs.Add(1)
	return f.File.Sync()
}

func TestACommandSyncsNoMoreThanItMust(t *testing.T) {
	root, syncs := testenv.TempDir(t), new(atomic.Int64)
	opts := store.Options{Root: root, Mode: store.Create, FS: countingDisk{ledger.Dir(root), syncs}}
	nothing := func(*store.Store) error { return nil }
	openRun := func() error {
		req, err := state.Init.Read(queuedRun, load.Contract(queuedRun))
		return errors.Join(err, store.With(t.Context(), opts, func(s *store.Store) error {
			_, _, err := s.Append(req)
			return err
		}))
	}
	ingest := func() error {
		q := store.NewQueue(t.Context(), opts)
		defer q.Close()
		return errors.Join(q.Peek(nothing), q.Do(func(s *store.Store) error {
			_, err := stageReceipt(s)
			return err
		}))
	}
	if err := store.With(t.Context(), opts, nothing); err != nil {
		t.Fatal(err)
	}
	// What is new takes a sync of the log and one of the head. A retry takes the
	// head's, since whoever wrote that may have died before syncing it.
	for _, step := range []struct {
		name string
		run  func() error
		want int64
	}{{"a request", openRun, 2}, {"its retry", openRun, 1}, {"a receipt", ingest, 2}, {"its retry", ingest, 1}} {
		syncs.Store(0)
		if err := step.run(); err != nil || syncs.Load() != step.want {
			t.Errorf("%s took %d syncs, want %d: %v", step.name, syncs.Load(), step.want, err)
		}
	}
}
