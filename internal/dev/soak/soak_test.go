package soak

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
)

var (
	rounds = flag.Int("rounds", 6, "how many times to kill the daemon")
	seed   = flag.Uint64("seed", 1, "seed of the random choices; 0 picks one")
	built  = flag.String("program", "", "an evolve to test, in place of one built from this tree")
)

const (
	run            = "run-soak"
	socketWriters  = 64
	commandWriters = 2
	// Every round checks the whole ledger, so a new one now and then keeps it short.
	roundsPerStore = 10
)

func TestKilledWritersLoseNothing(t *testing.T) {
	if *seed == 0 {
		*seed = rand.Uint64()
	}
	t.Logf("-seed %d", *seed)
	program, random, seen := build(t), rand.New(rand.NewPCG(*seed, 0)), new(tally)
	for done := 0; done < *rounds && !t.Failed(); done += roundsPerStore {
		w := newWorld(t, program, seen)
		w.random = random
		for round := done; round < min(done+roundsPerStore, *rounds) && !t.Failed(); round++ {
			w.round()
			w.check(fmt.Sprint("round ", round))
		}
		w.finish()
		if !t.Failed() {
			_ = os.RemoveAll(w.root) // a long run would otherwise keep them all
		}
	}
	t.Logf("%d rounds: %s", *rounds, seen)
	if seen.bySocket.Load() == 0 || seen.resent.Load() == 0 {
		t.Error("the test proved nothing: some receipts must be acknowledged, and some cut off")
	}
}

// A world is one store, and what its writers were told.
type world struct {
	*testing.T
	program, root string
	random        *rand.Rand
	book          *book
	seen          *tally
}

func newWorld(t *testing.T, program string, seen *tally) *world {
	w := &world{T: t, program: program, root: filepath.Join(testenv.TempDir(t), "root"), seen: seen, book: newBook()}
	w.mustRun(load.Contract(run), "init", "--contract", "-")
	return w
}

func (w *world) ingest(sent batch) {
	w.settle(sent, w.mustRun(sent.text(), "ingest", "-"), &w.seen.byCommand)
}

func (w *world) fork() *rand.Rand { return rand.New(rand.NewPCG(w.random.Uint64(), 0)) }

// round starts the daemon and all the writers, and kills them at one random moment.
// Commands are also killed singly along the way, under the living daemon.
func (w *world) round() {
	ctx, kill := context.WithCancel(w.Context())
	defer kill()
	var all sync.WaitGroup
	defer all.Wait()
	daemon := w.startDaemon(ctx)
	all.Go(daemon.awaitKill)
	for range commandWriters {
		random := w.fork()
		all.Go(func() { w.writeByCommand(ctx, random) })
	}
	for range socketWriters {
		random := w.fork()
		all.Go(func() { w.writeBySocket(ctx, daemon, random) })
	}
	life := time.Duration(w.random.Int64N(int64(300 * time.Millisecond)))
	if w.random.IntN(4) == 0 { // end as the daemon starts, or recovers from the last round
		life /= 4
	} else {
		w.awaitProgress()
	}
	time.Sleep(life)
	kill()
}

// awaitProgress returns once both kinds of writer have had an acknowledgement, so
// that a round has something to lose however slow the machine is.
func (w *world) awaitProgress() {
	bySocket, byCommand, deadline := w.seen.bySocket.Load(), w.seen.byCommand.Load(), time.Now().Add(time.Minute)
	for !w.Failed() && (w.seen.bySocket.Load() == bySocket || w.seen.byCommand.Load() == byCommand) {
		time.Sleep(time.Millisecond)
		if time.Now().After(deadline) {
			w.Error("the daemon or the commands have acknowledged nothing for a minute")
		}
	}
}

// check runs on the store as the kill left it: validate recovers nothing.
func (w *world) check(after string) {
	out := w.mustRun(nil, "validate")
	if bytes.Contains(out, []byte(`"unacknowledged_bytes"`)) {
		w.seen.midCommit.Add(1)
	}
	log, err := os.ReadFile(filepath.Join(w.root, "ledger.jsonl"))
	if err == nil {
		err = w.book.compare(log, entriesOf(w.T, out))
	}
	if err != nil {
		w.Errorf("after %s: %v", after, err)
	}
}

// finish sends whatever is in doubt once more. Then all that was ever sent must be
// there, once.
func (w *world) finish() {
	if w.Failed() {
		return
	}
	w.ingest(w.book.take(len(w.book.doubtful) + 1))
	w.check("the last receipts were sent again")
}
