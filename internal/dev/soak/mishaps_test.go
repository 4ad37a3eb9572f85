package soak

import (
	"os/exec"
	"runtime"
	"slices"
	"testing"
)

// A mishap is something that people do to a state root that is in use. Its script
// runs in the root, where ../copy is an older copy. That is also git's HEAD.
type mishap struct {
	name, script string
	harmless     bool // the writers must carry on as if nothing had happened
}

var mishaps = []mishap{
	{"locks removed", "for i in 1 2 3 4 5; do rm -f lock*; sleep 0.02; done", true},
	{"queue removed", "rm lock.queue", true},
	{"locks replaced", "for f in lock lock.queue; do : > new; mv new $f; done", true},
	{"cache removed", "rm -f index.*", true},
	{"cache replaced", "cp ../copy/index.db new; mv new index.db", true},
	{"git clean", "git clean -qfdx", true},

	{"cache cut", ": > index.db", false},
	{"cache overwritten", "cp ../copy/index.db .", false},
	{"log removed", "rm ledger.jsonl", false},
	{"log renamed and put back", "mv ledger.jsonl aside; sleep 0.02; mv aside ledger.jsonl", false},
	{"log replaced by itself", "cp -p ledger.jsonl new; mv new ledger.jsonl", false},
	{"log cut", ": > ledger.jsonl", false},
	{"log overwritten", "cp ../copy/ledger.jsonl .", false},
	{"head removed", "rm head", false},
	{"head cut", ": > head", false},
	{"head replaced", "cp ../copy/head new; mv new head", false},
	{"head overwritten", "cp ../copy/head .", false},
	{"both removed", "rm head ledger.jsonl", false},
	{"restored from a copy", "cp -p ../copy/* .", false},
	{"git checkout", "git checkout -q -- head ledger.jsonl", false},
	{"root removed", "cd ..; until rm -rf root; do :; done", false},
	{"root renamed", "cd ..; mv root aside", false},
	{"root replaced", "cd ..; mv root aside; mv copy root", false},
}

// A writer is a long-lived evolve that is taking receipts.
type writer interface {
	// progress returns once more receipts have had their answer, or the writer has stopped.
	progress()
	// stop ends the work, and returns the failure that the writer reported, if any.
	stop() (code string)
}

func TestMishapsLoseNothingOrStopTheWriter(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs git and a Unix shell")
	}
	program := build(t)
	for kind, start := range map[string]func(*world) writer{"daemon": startServing, "ingest": startStream} {
		for _, m := range mishaps {
			t.Run(kind+"/"+m.name, func(t *testing.T) {
				t.Parallel()
				newWorld(t, program, new(tally)).suffer(m, start)
			})
		}
	}
}

func (w *world) suffer(m mishap, start func(*world) writer) {
	w.ingest(w.book.take(50)) // enough for the cache to hold receipts
	w.shell(`cp -Rp . ../copy; git init -q ..; git add -f head ledger.jsonl`)
	writer := start(w)
	writer.progress()
	w.shell(m.script)
	if m.harmless { // with the lock files gone, this is a second writer
		w.ingest(w.book.take(200))
	}
	writer.progress()
	code := writer.stop()
	switch {
	case code == "":
		w.check(m.name)
	case m.harmless:
		w.Errorf("the writer stopped with %s", code)
	case !slices.Contains([]string{"ledger-replaced", "store-disturbed", "socket-removed", "event-chain", "state-invalid"}, code):
		w.Errorf("%s does not tell what happened", code)
	}
}

func (w *world) shell(script string) {
	sh := exec.Command("sh", "-ec", script)
	sh.Dir = w.root
	if out, err := sh.CombinedOutput(); err != nil {
		w.Errorf("%s: %v\n%s", script, err, out)
	}
}
