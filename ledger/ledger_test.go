package ledger_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/ledger/ledgertest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

// A folder is a ledger under test. Its syncs are only modelled, which makes them free.
type folder struct {
	testing.TB
	*ledgertest.Disk
}

func emptyFolder(t testing.TB) folder { return folder{t, ledgertest.New(t.TempDir())} }

// newFolder returns a ledger of n entries, the first included.
func newFolder(t testing.TB, n int) folder {
	f := emptyFolder(t)
	check(ledger.Create(f))
	must(f.append(n-1, 10))
	return f
}

func payload(n, size int) []byte {
	return fmt.Appendf(nil, `{"n":%d,"pad":"%s"}`, n, strings.Repeat("x", size))
}

// append opens the ledger, and commits n entries.
func (f folder) append(n, size int) (ledger.Recovery, error) {
	w, err := ledger.OpenWriter(f.Context(), f)
	if err != nil {
		return ledger.Recovery{}, err
	}
	defer w.Close()
	for i := range n {
		must(w.Stage("note", "run-one", 1, payload(i, size), time.Now()))
	}
	return w.Recovery, w.Commit()
}

func (f folder) path(name string) string { return filepath.Join(string(f.Dir), name) }

func (f folder) read(name string) []byte { return must(os.ReadFile(f.path(name))) }

func (f folder) write(name string, data []byte) { check(os.WriteFile(f.path(name), data, 0o600)) }

func (f folder) verify() (ledger.Head, error) {
	r, err := ledger.Open(f.Context(), f)
	if err != nil {
		return ledger.Head{}, err
	}
	defer r.Close()
	return r.Head(), r.Each(f.Context(), func(*ledger.Entry) error { return nil })
}

func (f folder) has(entries int64) {
	f.Helper()
	if head, err := f.verify(); err != nil || head.Seq != entries {
		f.Fatalf("%d entries, %v; want %d", head.Seq, err, entries)
	}
}

// isBroken demands that readers and writers both refuse, and change nothing.
func (f folder) isBroken(what string) {
	f.Helper()
	before, _ := os.ReadFile(f.path(ledger.LogFile))
	_, reading := f.verify()
	_, writing := f.append(1, 0)
	after, _ := os.ReadFile(f.path(ledger.LogFile))
	if !ledger.Damaged(reading) || !ledger.Damaged(writing) || fault.From(reading).Exit != fault.Broken || !bytes.Equal(before, after) {
		f.Fatalf("%s: reading gave %v, writing %v", what, reading, writing)
	}
}

func TestAnUnacknowledgedAppendCutAtEveryByte(t *testing.T) {
	f := newFolder(t, 3)
	head, acknowledged := f.read(ledger.HeadFile), len(f.read(ledger.LogFile))
	must(f.append(2, 10))
	log := f.read(ledger.LogFile)
	for size := acknowledged; size <= len(log); size++ {
		f.write(ledger.HeadFile, head)
		f.write(ledger.LogFile, log[:size])
		f.has(3)
		whole, rest := int64(bytes.Count(log[acknowledged:size], []byte("\n"))), log[bytes.LastIndexByte(log[:size], '\n')+1:size]
		r := must(f.append(1, 0))
		f.has(4 + whole)
		if r.Adopted != whole || r.SetAside != int64(len(rest)) || len(rest) > 0 && !bytes.Equal(f.read(r.File), rest) {
			t.Fatalf("cut at %d: %+v", size, r)
		}
	}
}

func TestAnUnacknowledgedAppendWithAHoleAnywhere(t *testing.T) {
	f := newFolder(t, 1)
	head, acknowledged := f.read(ledger.HeadFile), len(f.read(ledger.LogFile))
	must(f.append(2, 10))
	log := f.read(ledger.LogFile)
	for at := acknowledged; at < len(log); at++ {
		f.write(ledger.HeadFile, head)
		f.write(ledger.LogFile, slices.Concat(log[:at], []byte{0}, log[at+1:]))
		must(f.append(1, 0))
		f.has(int64(1 + bytes.Count(log[:at], []byte("\n"))))
		if bytes.Contains(f.read(ledger.LogFile), []byte{0}) {
			t.Fatalf("the hole at %d was adopted", at)
		}
	}
}

func TestAFailedWriterAcknowledgesNothingMore(t *testing.T) {
	for _, how := range ledgertest.Faults() {
		for n := 1; n <= 4; n++ { // write and sync the log, write and sync the head
			f := newFolder(t, 2)
			w := must(ledger.OpenWriter(t.Context(), f))
			f.FailAt(n, how)
			for range 2 {
				must(w.Stage("note", "", 1, payload(0, 0), time.Now()))
				if w.Commit() == nil || w.Settled() || w.Head().Seq != 2 {
					t.Fatalf("%s at call %d was acknowledged", how, n)
				}
				f.Heal()
			}
			check(w.Close())
			must(f.append(1, 0)) // there is space again
			head := must(f.verify())
			check(f.PowerCut(nil))
			f.has(head.Seq)
		}
	}
}

func TestDroppingTheLastEntriesIsNoticed(t *testing.T) {
	f := newFolder(t, 6)
	lines := slices.Collect(bytes.Lines(f.read(ledger.LogFile)))
	for kept := range lines {
		f.write(ledger.LogFile, slices.Concat(lines[:kept]...))
		f.isBroken(fmt.Sprint(kept, " entries kept"))
	}
}

func TestWhatIsMissingNeverVerifies(t *testing.T) {
	f := emptyFolder(t)
	for range 2 {
		if _, err := f.verify(); err != ledger.ErrNoLedger { //nolint:errorlint // exactly that
			t.Errorf("no entries: %v", err)
		}
		check(ledger.Create(f))
	}
	for _, name := range []string{ledger.LogFile, ledger.HeadFile} {
		f = newFolder(t, 3)
		f.write(name, nil)
		f.isBroken("an empty " + name)
		check(os.Remove(f.path(name)))
		_ = ledger.Create(f) // it must not paper over the loss
		f.isBroken("no " + name)
	}
}

func TestNoOneChangedByteOfTheHeadLosesAnEntry(t *testing.T) {
	f := newFolder(t, 3)
	must(f.append(2, 0))
	head := f.read(ledger.HeadFile)
	for i := range head {
		f.write(ledger.HeadFile, slices.Concat(head[:i], []byte{head[i] ^ 1}, head[i+1:]))
		f.has(5)
		must(f.append(0, 0))
		f.has(5)
		if bytes.Count(f.read(ledger.HeadFile), []byte(" \n")) != 2 {
			t.Fatalf("byte %d was not mended", i)
		}
	}
}

// Only the tail is read on opening, whether it is many lines or part of one.
func TestAWriterRefusesAChangedTail(t *testing.T) {
	for _, c := range []struct{ entries, size int }{{3, 10}, {900, 100}, {2, 50_000}, {2, 200_000}} {
		f := newFolder(t, 1)
		must(f.append(c.entries, c.size))
		log := f.read(ledger.LogFile)
		log[bytes.LastIndexByte(log, 'x')] = 'y'
		f.write(ledger.LogFile, log)
		f.isBroken(fmt.Sprint(c))
	}
}

func TestWritersUnderTheLockNeverFork(t *testing.T) {
	dir := newFolder(t, 1).Dir
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 10 {
				lock := must(ledger.Acquire(t.Context(), dir))
				must(folder{t, ledgertest.New(string(dir))}.append(1, 0))
				check(lock.Release())
				must(folder{t, ledgertest.New(string(dir))}.verify()) // with no lock, beside the others
			}
		})
	}
	writers.Wait()
	folder{t, ledgertest.New(string(dir))}.has(81)
}

func TestGivingUpOnTheLockLeavesItFree(t *testing.T) {
	dir := ledger.Dir(t.TempDir())
	held := must(ledger.Acquire(t.Context(), dir))
	if held.Wanted() {
		t.Error("nobody is waiting")
	}
	ctx, cancel := context.WithCancel(t.Context())
	var waiter sync.WaitGroup
	waiter.Go(func() {
		if _, err := ledger.Acquire(ctx, dir); err == nil {
			t.Error("the lock was given twice")
		}
	})
	for !held.Wanted() {
		time.Sleep(time.Millisecond)
	}
	cancel()
	waiter.Wait()
	check(held.Release())
	check(must(ledger.Acquire(t.Context(), dir)).Release())
}

func TestWhatCannotBeReadBackIsNotStaged(t *testing.T) {
	f := newFolder(t, 1)
	w := must(ledger.OpenWriter(t.Context(), f))
	defer w.Close()
	for _, c := range []struct{ kind, run, payload string }{
		{"", "", "{}"}, {`a"b`, "", "{}"}, {"note", "Run", "{}"}, {ledger.Genesis, "", "{}"},
		{"note", "", ""}, {"note", "", "[]"}, {"note", "", "{\n}"}, {"note", "", string(payload(0, ledger.MaxLine))},
	} {
		if _, err := w.Stage(c.kind, c.run, 1, []byte(c.payload), time.Now()); err == nil {
			t.Errorf("staged %.60q", c)
		}
	}
	e := must(w.Stage("note", "", 1, payload(0, 3<<20), time.Now())) // longer than a scan's chunk
	check(w.Commit())
	f.has(2)
	if !bytes.Equal(must(w.Entry(e.Ref)).Payload, e.Payload) {
		t.Error("the entry reads back differently")
	}
	e.Hash[0]++
	if _, err := w.Entry(e.Ref); !ledger.Damaged(err) {
		t.Errorf("under another hash: %v", err)
	}
}

func ExampleScan() {
	dir := ledger.Dir(must(os.MkdirTemp("", "ledger")))
	defer os.RemoveAll(string(dir))
	check(ledger.Create(dir))
	w := must(ledger.OpenWriter(context.Background(), dir))
	defer w.Close()
	must(w.Stage("note", "", 1, []byte(`{"n":1}`), time.Now()))
	check(w.Commit())

	fmt.Println(ledger.Scan(context.Background(), w.From(ledger.Head{}), ledger.Head{}, w.Head(), nil, func(e *ledger.Entry, _ *int, _ int) error {
		fmt.Println(e.Seq, e.Kind)
		return nil
	}))
	// Output:
	// 1 genesis
	// 2 note
	// <nil>
}
