package store

import (
	"os"
	"path/filepath"
	"testing"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
)

// Receipts are sent twice, with the cache saved in between as it is during long work.
func TestLongWorkSavesTheCacheOrDoesWithout(t *testing.T) {
	const run, receipts = "run-long", 100
	for _, writable := range []bool{true, false} {
		root := testenv.TempDir(t)
		if !writable {
			if err := os.MkdirAll(filepath.Join(root, IndexFile, "in-the-way"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		added := 0
		work := func(s *Store) error {
			req, err := state.Init.Read(run, load.Contract(run))
			if err == nil {
				_, _, err = Submit(s, state.Init, req)
			}
			for n := 0; n < 2*receipts && err == nil; n++ {
				var r state.Receipt
				if _, err := r.Read(nil, run, load.AppendReceipt(nil, n%receipts)); err != nil {
					return err
				}
				fresh, err := s.Ingest(run, &r)
				if fresh {
					added++
				}
				s.cache.unsaved += mostUnsaved / 30
				if err != nil || s.Commit() != nil {
					t.Fatal(err, s.invalid)
				}
			}
			if saved := s.index.Saved() == s.Head(); saved != writable {
				t.Errorf("writable %t: the cache is at %v of %v", writable, s.index.Saved(), s.Head())
			}
			return err
		}
		for range 2 {
			if err := With(t.Context(), Options{Root: root, Mode: Create}, work); err != nil {
				t.Fatal(err)
			}
		}
		if added != receipts {
			t.Errorf("writable %t: %d receipts were added, want %d", writable, added, receipts)
		}
	}
}
