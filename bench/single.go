//go:build unix

package main

import (
	"fmt"
	"os/exec"
)

// copyOfFull returns a story in a copy of the full store, which stays as it is.
func (b *bench) copyOfFull() *story {
	const store = "copy"
	full := b.full(evolve)
	b.remove(store)
	if b.err == nil {
		b.check(exec.CommandContext(b.ctx, "cp", "-Rp", b.path(full), b.path(store)).Run())
	}
	settle()
	return b.story(store, theSkill)
}

// compileRow times a store's first compile, every round.
func (b *bench) compileRow() {
	s := b.interleave(b.rounds, []string{evolve}, func(string) sample {
		s := b.copyOfFull().evolve("compile --json")
		expect(b, "receipts compiled", b.reply().Receipts, b.size)
		return s
	})[evolve]
	b.print("`compile` of "+count(b.size), spent(s), "", "", "under 3 s", verdict(s.seconds < 3))
}

// singleRows times everyday commands in the full store and in one that holds only a story.
func (b *bench) singleRows() {
	b.remove("small")
	stories := map[string]*story{"large": b.copyOfFull(), "small": b.story("small", theSkill)}
	stories["small"].open()
	pattern := ""
	for _, side := range []string{"small", "large"} {
		stories[side].observe()
		stories[side].evolve("compile --json")
		if pattern == "" {
			pattern = b.eligiblePattern()
		}
	}
	sent := b.size
	var small sample // of the last job
	for _, job := range []struct {
		name    string
		adds    int // entries
		prepare func(*story)
		measure func(*story) sample
	}{
		{"`decide`, recording a new decision", 1, func(s *story) {
			s.register("--pattern " + pattern)
			s.plan("")
			s.recordRound()
		}, undecided},
		{"`decide`, repeated", 0, func(*story) {}, undecided},
		{"`status`", 0, func(*story) {}, func(s *story) sample { return s.evolve("status") }},
		{"`ingest` of one receipt", 1, func(*story) {
			sent++
			b.writef("one.json", "%s\n", b.receipts.Append(nil, sent))
		}, func(s *story) sample { return s.evolve("ingest one.json") }},
	} {
		all := b.interleave(7*b.rounds, []string{"small", "large"}, func(side string) sample {
			s := stories[side]
			job.prepare(s)
			before := s.entries()
			cost := job.measure(s)
			expect(b, "entries added by "+job.name, s.entries()-before, job.adds)
			return cost
		})
		large := all["large"]
		small = all["small"]
		b.print(fmt.Sprintf("%s, in a store of %s", job.name, count(b.size)), spent(large),
			"a small store "+spent(small),
			ratio(large.seconds/small.seconds), "at most 1.5x", verdict(large.seconds <= 1.5*small.seconds))
	}
	b.print("`ingest` of one receipt, in a small store", spent(small), "", "", "9 ms", verdict(small.seconds <= 0.009))
}

// undecided decides on a candidate whose test has no finding yet, which leaves the run open.
func undecided(s *story) sample { return s.decide("NEEDS_EVIDENCE") }

// eligiblePattern returns a failure pattern of the last compile that a candidate may answer.
func (b *bench) eligiblePattern() string {
	var compiled struct {
		Patterns []struct {
			ID        string `json:"pattern_id"`
			Signature struct {
				Outcome string `json:"outcome"`
			} `json:"signature"`
		} `json:"patterns"`
	}
	b.decode("stdout", &compiled)
	for _, p := range compiled.Patterns {
		if p.Signature.Outcome == "failure" {
			return p.ID
		}
	}
	expect(b, "failure patterns", 0, 1)
	return ""
}
