//go:build unix

package ledgerbranch

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/signing"
)

// cpu returns the processor time used so far, that of git on both sides included.
func cpu() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // the arguments are valid
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// BenchmarkRequest records one pair, in a signed ledger that has some tests of 40 pairs each.
func BenchmarkRequest(b *testing.B) {
	for _, tests := range []int{10, 100} {
		m := newTeam(b)
		key := testenv.Must(signing.NewSigningKey(filepath.Join(m.dir, "key")))
		ours, theirs := m.job(key), m.job(key)
		m.must(ours.Lender(b.Context())(func(s service.Session) error {
			for i := range tests {
				ours.plan = testenv.Must(s.Start(testOf(fmt.Sprint(i))))
				for range 40 {
					m.must(ours.tie()(s))
				}
			}
			return nil
		}))
		measure := func(name string, before func(), lend service.Lender) {
			b.Run(fmt.Sprintf("tests=%d/%s", tests, name), func(b *testing.B) {
				var used time.Duration
				for b.Loop() {
					before()
					start := cpu()
					m.must(lend(ours.tie()))
					used += cpu() - start
				}
				b.ReportMetric(float64(used.Milliseconds())/float64(b.N), "cpu-ms/op")
				b.ReportMetric(float64(len(ours.base.log))/1e6, "ledger-MB")
			})
		}
		measure("deferred", func() {}, ours.Deferring(b.Context()))
		measure("pushed", func() {}, ours.Lender(b.Context()))
		measure("pushed-after-another", func() { m.must(theirs.Lender(b.Context())(ours.tie())) }, ours.Lender(b.Context()))
	}
}
