package service_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/state"
	"evolve/internal/store"
)

// BenchmarkOnePairBatches shows that what a test costs grows no faster than its batches,
// even with a decision after each.
func BenchmarkOnePairBatches(b *testing.B) {
	for _, batches := range []int{1000, 10_000} {
		root := filepath.Join(testenv.TempDir(b), "store")
		lend := service.Lend(b.Context(), store.Options{Root: root, Mode: store.Create}, nil)
		x := test{by: maker}
		testenv.Check(b, lend(func(s service.Session) (err error) {
			x.PlanReply, err = s.Start(edit("edit", maker))
			for n := 0; n < batches && err == nil; n++ {
				_, _, err = store.SubmitValue(s.Store, state.Measure, x.RunID, onePair(x, n))
				if err == nil {
					_, _, err = store.SubmitValue(s.Store, state.Decide, x.RunID, state.DecisionRequest{CandidateID: x.CandidateID})
				}
			}
			return err
		}))
		b.Run(fmt.Sprint("validate/", batches), func(b *testing.B) {
			for b.Loop() {
				testenv.Check(b, second(audit.Validate(b.Context(), audit.Validation{Root: root})))
			}
		})
		b.Run(fmt.Sprint("record/", batches), func(b *testing.B) {
			for b.Loop() {
				testenv.Check(b, lend(func(s service.Session) error { return second(s.RecordRows(x.target(), x.offer(same, "a"))) }))
			}
		})
	}
}
