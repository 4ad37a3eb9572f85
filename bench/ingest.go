//go:build unix

package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

func (b *bench) input(n int) string {
	name := fmt.Sprintf("receipts-%d-%d.jsonl", n, b.seed)
	return b.keep(name, func() {
		if b.err == nil {
			b.check(b.receipts.Write(b.path(name), 0, n))
		}
	})
}

func (b *bench) storeOf(side string) string {
	return fmt.Sprintf("%s-%d-%d", strings.ToLower(side), b.size, b.seed)
}

// fill times the ingest of the input into a side's empty store, and then checks that store.
func (b *bench) fill(side string) (s sample) {
	input, store := b.input(b.size), b.storeOf(side)
	b.remove(store + ".done")
	b.remove(store)
	settle()
	if side == evolve {
		b.story(store, theSkill).open()
		s = b.run("evolve ingest %s --state-root=%s", input, store)
	} else {
		s = b.peer(side, "ingest", store, input)
	}
	b.verify(side, store, b.size)
	b.writef(store+".done", "")
	b.filled[side] = s
	return s
}

// full returns a side's store with the whole input in it. evolve's is never one that
// an earlier run kept, since another build may have made that.
func (b *bench) full(side string) string {
	if _, ours := b.filled[side]; side == evolve && !ours {
		b.fill(side)
	}
	return b.keep(b.storeOf(side), func() { b.fill(side) })
}

func (b *bench) ingestRow() {
	all := b.interleave(b.rounds, append([]string{evolve}, b.rivals()...), b.fill)
	b.filled[evolve] = all[evolve]
	b.race("`ingest` of "+count(b.size), b.size, all[evolve], all, 2, tessera, sqlite)
}

// tenfoldRow runs once whatever -rounds says, and keeps nothing, because of its size.
func (b *bench) tenfoldRow() {
	b.full(evolve)
	const store = "tenfold"
	n := 10 * b.size
	input := b.input(n)
	b.remove(store)
	b.story(store, theSkill).open()
	settle()
	s := b.run("GODEBUG=gctrace=1 evolve ingest %s --state-root=%s", input, store)
	heap := peakHeap(b.read("stderr"))
	expect(b, "the collector traced a heap", heap > 0, true)
	b.remove(input + ".done")
	b.remove(input)
	replayed := b.verify(evolve, store, n)
	b.remove(store)
	kept := 10 * b.filled[evolve].seconds / s.seconds
	b.print("`ingest` of "+count(n)+", once", pace(n, s)+", heap "+megabytes(heap), "at a tenth of that, "+pace(b.size, b.filled[evolve]),
		ratio(kept), "0.5x; heap under 1 GB", verdict(kept >= 0.5 && heap < 1e9))
	b.print("`validate` of "+count(n)+", once", spent(replayed), "", "", "under 1 GB", verdict(replayed.memory < 1e9))
}

// peakHeap returns the largest heap, in bytes, that any collection in a gctrace saw.
func peakHeap(trace []byte) (peak float64) {
	for _, sizes := range regexp.MustCompile(`\d+->(\d+)->\d+ MB`).FindAllSubmatch(trace, -1) {
		mebibytes, _ := strconv.ParseFloat(string(sizes[1]), 64) // digits always parse
		peak = max(peak, mebibytes*(1<<20))
	}
	return peak
}
