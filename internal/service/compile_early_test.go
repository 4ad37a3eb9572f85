package service_test

import (
	"testing"

	"evolve/internal/service"
	"evolve/internal/store"
)

func TestCompileCountsReceiptsThatArriveWhileItReads(t *testing.T) {
	w := newWorld(t)
	w.must(w.init(first.Run))
	w.must(second(w.ingest(first.Run, receipts(1, 5)...)))
	lend, calls := service.Lend(t.Context(), store.Options{Root: w.root, Mode: store.Write}, func(s string) string { return s }), 0
	busy := func(use func(service.Session) error) error {
		calls++
		if calls == 2 { // the lock is free, or this would wait for ever
			w.must(second(w.ingest(first.Run, receipts(6, 9)...)))
		}
		return lend(use)
	}
	reply, err := service.Compile(t.Context(), busy, "")
	w.must(err)
	if reply.Receipts != 9 || reply.Patterns[0].Evidence != 9 {
		t.Errorf("%d receipts, and %d in the pattern", reply.Receipts, reply.Patterns[0].Evidence)
	}
	w.must(w.validate())
}
