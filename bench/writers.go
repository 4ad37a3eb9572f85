//go:build unix

package main

import (
	"context"

	"evolve/internal/daemon/load"
)

const writers = 64

func (b *bench) writersRow() {
	const store = "writers"
	all := b.interleave(b.rounds, append([]string{evolve}, b.rivals()...), func(side string) (s sample) {
		b.remove(store)
		settle()
		if side == evolve {
			s = b.serve(store)
		} else {
			s = b.peer(side, "writers", store, b.requests)
		}
		b.verify(side, store, b.requests)
		return s
	})
	b.race("64 writers of one receipt; evolve's through its socket, the peers' in process", b.requests, all[evolve], all, 2, tessera)
}

// serve starts a daemon on a new store, and times the writers. They share its processors.
func (b *bench) serve(store string) sample {
	story := b.story(store, theSkill)
	story.open()
	var result load.Timing
	s := b.withDaemon(store, func(ctx context.Context, socket string) {
		var err error
		result, err = load.Load{Socket: socket, Run: story.runID(), Writers: writers, Requests: b.requests, Receipt: b.receipts.Append}.Send(ctx)
		b.check(err)
	})
	s.seconds, s.p50, s.p99 = result.Elapsed.Seconds(), result.P50.Seconds(), result.P99.Seconds()
	return s
}
