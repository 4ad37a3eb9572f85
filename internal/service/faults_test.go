package service_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
	"evolve/ledger"
	"evolve/ledger/ledgertest"
	"evolve/trials"
)

// A step is one command. Once it has returned nil, all that it saw or wrote is acknowledged.
type step struct {
	name string
	run  func(world) error
}

func fullRun() []step {
	return []step{
		{"init", func(w world) error { return w.init(first.Run) }},
		{"one receipt", func(w world) error { return second(w.ingest(first.Run, receipt(1))) }},
		{"a stream, after a torn one", streamReceipts},
		{"compile", func(w world) error { return second(w.compile(first.Run)) }},
		{"register", func(w world) error { return w.register(first, "edit") }},
		{"plan", func(w world) error { return second(w.plan(first, 1)) }},
		{"checkpoint", checkpoint},
		{"initial", func(w world) error { return w.record(first, trials.InitialPhase, reviewer, phaseCases) }},
		{"confirmation", func(w world) error { return w.record(first, trials.ConfirmationPhase, reviewer, phaseCases) }},
		{"decide", func(w world) error { return w.try(func(s service.Session) error { return second(s.Decide(first)) }) }},
	}
}

// streamReceipts goes through the queue, like a batch or the daemon.
func streamReceipts(w world) (refusal error) {
	q := store.NewQueue(w.Context(), store.Options{Root: w.root, Mode: store.Write, FS: w.files})
	defer q.Close()
	job := ingest.Job{Run: first.Run, Do: q.Do, Refuse: func(f *fault.Error) { refusal = f }}
	err := job.Drain(w.Context(), inPairs(receipts(2, 6), func() error { return io.EOF }))
	return errors.Join(err, refusal)
}

// checkpoint publishes a checkpoint and its key, out of the power cut's reach.
func checkpoint(w world) error {
	signed, err := w.signer().Checkpoint(w.Context(), "")
	if err == nil {
		w.write("published.key", []byte(signed.Key))
		w.write("published.checkpoint", []byte(signed.Note))
	}
	return err
}

// clone copies a store onto a disk that can fail, leaving its cache valid.
func (w world) clone() (world, *ledgertest.Disk) {
	twin := newWorld(w.T)
	w.must(store.Prepare(twin.root))
	names, _ := os.ReadDir(w.root) // there is no folder before the first step
	for _, name := range names {
		info, err := name.Info()
		w.must(err)
		twin.write(name.Name(), w.read(name.Name()))
		w.must(os.Chtimes(filepath.Join(twin.root, name.Name()), info.ModTime(), info.ModTime()))
	}
	disk := ledgertest.New(twin.root)
	twin.files = disk
	return twin, disk
}

// history returns the lines that a reader sees, once they have passed a full replay.
func (w world) history() []byte {
	w.Helper()
	v := audit.Validation{Root: w.root}
	if key, err := os.ReadFile(filepath.Join(w.root, "published.key")); err == nil {
		v.Pins, err = audit.ReadPins([]string{string(key)}, []string{filepath.Join(w.root, "published.checkpoint")})
		w.must(err)
		if audit.OwnKey(w.root) == nil || audit.OwnKey(w.root).String() != string(key) {
			w.Fatal("the key that signed is lost")
		}
	}
	reply, err := audit.Validate(w.Context(), v)
	if fault.Is(err, store.ErrNoStore) {
		return nil
	}
	w.must(err)
	log := w.read(ledger.LogFile)
	return log[:int64(len(log))-reply.Unacknowledged]
}

func (w world) keeps(acknowledged []byte) {
	w.Helper()
	if !bytes.HasPrefix(w.history(), acknowledged) {
		w.Fatal("an acknowledged entry is lost")
	}
}

// Every call that changes the disk, in every command of a run, fails in every way.
// The power then goes at once, or only after the command was run again.
func TestNoFaultLosesAnAcknowledgedEntry(t *testing.T) {
	w := newWorld(t)
	for i, s := range fullRun() {
		if i == 2 { // so that recovery itself is put through the faults
			w.leaveTornWrite()
		}
		before, _ := w.clone()
		w.must(s.run(w))
		entries := bytes.Count(w.history(), []byte("\n"))
		for _, how := range ledgertest.Faults() {
			t.Run(fmt.Sprint(s.name, "/", how), func(t *testing.T) {
				t.Parallel()
				n := 1
				for (world{T: t, root: before.root}).failAt(n, how, s, entries) {
					n++
				}
				t.Logf("%d calls", n-1)
				if n <= 2 {
					t.Error("the step does not write and sync through the file layer")
				}
			})
		}
	}
	if d := w.decide(first); d.Verdict != trials.ShadowAccepted {
		t.Errorf("the run ends in %s", d.Verdict)
	}
}

// leaveTornWrite leaves one whole entry and part of another past the head.
func (w world) leaveTornWrite() {
	head := w.read(ledger.HeadFile)
	w.must(second(w.ingest(first.Run, receipts(2, 3)...)))
	w.write(ledger.HeadFile, head)
	log := w.read(ledger.LogFile)
	w.write(ledger.LogFile, log[:len(log)-100])
}

// failAt reports whether the step makes as many as n calls.
func (w world) failAt(n int, how ledgertest.Fault, s step, entries int) (struck bool) {
	before := w.history()
	for round := range 4 {
		var tear *rand.Rand
		if round >= 2 {
			tear = rand.New(rand.NewPCG(uint64(n), uint64(len(how)+entries+round)))
		}
		if !w.Run(fmt.Sprintf("call %d, round %d", n, round), func(t *testing.T) {
			twin, disk := world{T: t, root: w.root}.clone()
			disk.FailAt(n, how)
			err := s.run(twin)
			if struck = disk.Heal(); struck && (err == nil || fault.From(err).Exit != fault.System) || !struck && err != nil {
				t.Fatalf("the fault struck: %v; the command returned: %v", struck, err)
			}
			acknowledged := before
			if !struck {
				acknowledged = twin.history()
			}
			twin.keeps(before)
			if round%2 == 0 {
				twin.must(disk.PowerCut(tear))
				twin.keeps(acknowledged)
			}
			twin.must(s.run(twin))
			twin.keeps(acknowledged)
			if acknowledged = twin.history(); bytes.Count(acknowledged, []byte("\n")) != entries {
				t.Fatalf("want %d entries, each once:\n%s", entries, acknowledged)
			}
			twin.must(disk.PowerCut(tear))
			twin.keeps(acknowledged)
		}) {
			return false
		}
	}
	return struck
}

// Faults pile up here: each strikes the recovery from the one before.
func TestARunSurvivesOneFaultAfterAnother(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			w, disk := newWorld(t).clone()
			var acknowledged []byte
			for steps := fullRun(); len(steps) > 0; w.keeps(acknowledged) {
				disk.FailAt(1+random.IntN(12), ledgertest.Faults()[random.IntN(3)])
				err := steps[0].run(w)
				if !disk.Heal() {
					w.must(err)
					acknowledged, steps = w.history(), steps[1:]
				}
				if random.IntN(3) == 0 {
					w.must(disk.PowerCut(random))
				}
			}
			if d := w.decide(first); d.Verdict != trials.ShadowAccepted || d.Entries != 14 {
				t.Errorf("%s after %d entries", d.Verdict, d.Entries)
			}
		})
	}
}

func TestARestoreIsAllOrNothing(t *testing.T) {
	source := decided(t)
	want, file := source.history(), source.export()
	restore := func(w world) error {
		return second(audit.Restore(w.Context(), bytes.NewReader(file), audit.Request{}, store.Options{Root: w.root, FS: w.files}))
	}
	for _, how := range ledgertest.Faults() {
		for n, struck := 1, true; struck; n++ {
			for _, tear := range []*rand.Rand{nil, rand.New(rand.NewPCG(uint64(n), 1)), rand.New(rand.NewPCG(uint64(n), 2))} {
				w, disk := newWorld(t).clone()
				disk.FailAt(n, how)
				err := restore(w)
				if struck = disk.Heal(); struck == (err == nil) {
					t.Fatalf("%s at call %d: %v", how, n, err)
				}
				w.must(disk.PowerCut(tear))
				if struck && w.history() == nil {
					w.must(restore(w))
				}
				if !slices.Equal(w.history(), want) {
					t.Fatalf("%s at call %d: part of the ledger is visible", how, n)
				}
				w.must(w.init("run-next"))
				w.keeps(want)
			}
		}
	}
}
