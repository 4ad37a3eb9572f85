package service_test

import (
	"fmt"
	"testing"

	"evolve/contracts/skill"
	"evolve/internal/service"
	"evolve/ledger"
	"evolve/patterns"
)

// suiteRun returns one run of each case, numbered from first, in which all of some checks fail.
func suiteRun(first, cases, checks int) (all []patterns.Receipt) {
	for i := range cases {
		r := receipt(first + i)
		r.Signature.Case, r.Producer = fmt.Sprint("case-", i), receipt(first/cases).Producer
		for check := range checks {
			r.FailedChecks = append(r.FailedChecks, fmt.Sprintf("check-%024x", check))
		}
		all = append(all, r)
	}
	return all
}

func (w world) openFrom(earlier, version string, maxPatterns int) (run string) {
	w.must(w.try(func(s service.Session) error {
		c := service.NewContract(skill.Identity{Name: "demo", Digest: digest(version)}, maker)
		c.FromRun, c.MaxPatterns = earlier, maxPatterns
		reply, err := s.Open(c)
		run = reply.RunID
		return err
	}))
	return run
}

// growth returns how many bytes some work adds to the ledger.
func (w world) growth(work func()) int {
	before := len(w.read(ledger.LogFile))
	work()
	return len(w.read(ledger.LogFile)) - before
}

func TestOverFiftyRoundsTheLedgerGrowsInStepWithItsNewEvidence(t *testing.T) {
	const cases = 10
	w := newWorld(t)
	run := w.openFrom("", "v0", 100)
	var added []int
	for round := range 50 {
		added = append(added, w.growth(func() {
			run = w.openFrom(run, fmt.Sprint("v", round/10), 100)
			w.must(second(w.ingest(run, suiteRun(round*cases, cases, 2)...)))
			reply, err := w.compile(run)
			w.must(err)
			if reply.Receipts != int64(cases*(round+1)) || reply.Patterns[0].Evidence != round+1 {
				t.Fatalf("round %d draws on %d receipts", round, reply.Receipts)
			}
		}))
	}
	if first, last := added[0], added[49]; last > first+first/20 {
		t.Errorf("the first round added %d bytes, and the last %d", first, last)
	}
	w.must(w.validate())
}

func TestAThousandCasesOfTenChecks(t *testing.T) {
	w := newWorld(t)
	run := w.openFrom("", "v0", 5000)
	w.must(second(w.ingest(run, append(suiteRun(0, 1000, 10), suiteRun(1000, 1000, 10)...)...)))
	all, err := w.compile(run)
	w.must(err)
	if all.Eligible != 10_000 || len(all.Patterns) != 5000 || all.Omitted != 5000 {
		t.Fatalf("%d eligible, %d listed and %d omitted", all.Eligible, len(all.Patterns), all.Omitted)
	}
	w.must(second(w.ingest(run, suiteRun(2000, 1, 10)...)))
	if added := w.growth(func() { w.must(second(w.compile(run))) }); added > 8000 {
		t.Errorf("after one receipt, a compile adds %d bytes", added)
	}
	w.must(w.register(service.Target{Run: run, Candidate: "candidate-default"}, "one"))
	w.must(w.register(service.Target{Run: run, Candidate: "candidate-far-down"}, "two", all.Patterns[4999].ID))
	w.must(w.validate())
}

func TestACheckNeedsItsCase(t *testing.T) {
	w := newWorld(t)
	r := receipt(1)
	r.FailedChecks = []string{"short"}
	w.refuses("schema-keys", second(w.ingest(w.openFrom("", "v0", 1), r)))
}
