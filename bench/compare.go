//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
)

var comparisons = []row[func(*bench)]{
	{name: "ingest", job: (*bench).ingestRow},
	{name: "tenfold", job: (*bench).tenfoldRow, optional: true},
	{name: "writers", job: (*bench).writersRow},
	{name: "replay", job: (*bench).replayRows},
	{name: "chain", job: (*bench).chainRows},
	{name: "compile", job: (*bench).compileRow},
	{name: "single", job: (*bench).singleRows},
}

// The sides. In lower case, these also name their stores.
const (
	evolve  = "evolve"
	tessera = "Tessera"
	sqlite  = "SQLite"
)

func (b *bench) compare() {
	b.filled = map[string]sample{}
	rows := chosen(b, comparisons)
	b.heading("Sides take turns, and all are durable. The peers validate nothing. The targets are set for 1,000,000 receipts.",
		"job", "evolve", "against", "ratio", "target", "result")
	for _, r := range rows {
		r.job(b)
	}
}

// rivals returns the peers, if they are wanted.
func (b *bench) rivals() []string {
	if b.peers {
		return []string{tessera, sqlite}
	}
	return nil
}

// interleave measures each side once a round, a different one first each time, and returns the medians.
func (b *bench) interleave(rounds int, sides []string, measure func(side string) sample) map[string]sample {
	samples := map[string][]sample{}
	for round := range rounds {
		for i := range sides {
			side := sides[(round+i)%len(sides)]
			samples[side] = append(samples[side], measure(side))
		}
	}
	medians := map[string]sample{}
	for side, all := range samples {
		medians[side] = median(all)
	}
	return medians
}

// race prints a row whose target is so many times the rate of the fastest of the peers to beat.
func (b *bench) race(job string, n int, ours sample, all map[string]sample, times float64, toBeat ...string) {
	target := fmt.Sprintf("%gx %s", times, toBeat[0])
	if len(toBeat) > 1 {
		target = fmt.Sprintf("%gx the faster", times)
	}
	if !b.peers {
		b.print(job, pace(n, ours), "", "", target, "not judged")
		return
	}
	var against []string
	var best []float64
	for _, peer := range b.rivals() {
		against = append(against, peer+" "+pace(n, all[peer]))
		if slices.Contains(toBeat, peer) {
			best = append(best, all[peer].seconds)
		}
	}
	lead := slices.Min(best) / ours.seconds
	b.print(job, pace(n, ours), strings.Join(against, "; "), ratio(lead), target, verdict(lead >= times))
}

func pace(n int, s sample) string {
	if s.p99 > 0 {
		return fmt.Sprintf("%s, p50 %s, p99 %s, %s", rate(n, s), duration(s.p50), duration(s.p99), megabytes(s.memory))
	}
	return rate(n, s) + ", " + megabytes(s.memory)
}

// peer runs a peer's job, and takes the time from its own clock.
func (b *bench) peer(side, job, store string, input any) sample {
	s := b.run("peers -seed %d %s %s %s %v", b.seed, strings.ToLower(side), job, store, input)
	r := b.reply()
	s.seconds, s.p50, s.p99 = r.Seconds, r.P50, r.P99
	return s
}

// verify checks a whole store, which must hold n receipts.
func (b *bench) verify(side, store string, n int) (s sample) {
	if side == evolve {
		s = b.run("evolve validate --json --state-root=%s", store)
		expect(b, "receipts that evolve replayed", b.reply().Kinds["receipt"], n)
	} else {
		s = b.peer(side, "verify", store, "")
		expect(b, "entries that "+side+" verified", b.reply().Entries, n)
	}
	return s
}

// keep makes a file or folder, unless an earlier run with the same -dir finished making it.
func (b *bench) keep(name string, build func()) string {
	if _, err := os.Stat(b.path(name + ".done")); err != nil {
		build()
		b.writef(name+".done", "")
	}
	return name
}

// settle writes out what the set-up left in the page cache, so that no side's fsync pays for it.
func settle() { syscall.Sync() } //nolint:errcheck // only some systems' Sync has a result
