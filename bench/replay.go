//go:build unix

package main

// checkers returns the commands that check the full store, in place and as a bundle, by name.
func (b *bench) checkers() map[string]string {
	store := b.full(evolve)
	if !b.exported {
		b.remove("full.bundle")
		b.run("evolve export --out full.bundle --state-root=%s", store)
		b.exported = true
		settle()
	}
	return map[string]string{"validate": "validate --state-root=" + store, "audit": "audit full.bundle"}
}

var checkerNames = []string{"validate", "audit"}

func (b *bench) replayRows() {
	const target = 300_000
	commands := b.checkers()
	all := b.interleave(b.rounds, checkerNames, func(name string) sample {
		s := b.run("evolve %s --json", commands[name])
		expect(b, "receipts that "+name+" replayed", b.reply().Kinds["receipt"], b.size)
		return s
	})
	for _, name := range checkerNames {
		lead := float64(b.size) / all[name].seconds / target
		b.print("`"+name+"`, full replay", pace(b.size, all[name]), "", ratio(lead), count(target)+"/s", verdict(lead >= 1))
	}
}

func (b *bench) chainRows() {
	commands := b.checkers()
	all := b.interleave(b.rounds, append(b.rivals(), checkerNames...), func(side string) sample {
		if commands[side] == "" {
			return b.verify(side, b.full(side), b.size)
		}
		s := b.run("evolve %s --chain-only --json", commands[side])
		expect(b, "entries that "+side+" chained", b.reply().Entries, b.size+2) // the ledger's first entry, and the run's
		return s
	})
	b.race("`validate --chain-only`", b.size, all["validate"], all, 2, tessera)
	b.race("`audit --chain-only`", b.size, all["audit"], all, 1.2, tessera) // it hashes each line twice
}
