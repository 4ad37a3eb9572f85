package service_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials"
)

// decided returns a small ledger with a whole run in it, ending in a rejection.
func decided(t *testing.T) world {
	w := registered(t)
	w.attempt(first, 1, 0)
	w.must(w.validate())
	return w
}

func (w world) broken(err error, format string, args ...any) {
	w.Helper()
	if err == nil || fault.From(err).Exit != fault.Broken {
		w.Fatalf(format+": got %v, want a history that does not verify", append(args, err)...)
	}
}

func TestEveryChangedByteFails(t *testing.T) {
	t.Parallel()
	w := decided(t)
	log, err := os.OpenFile(filepath.Join(w.root, ledger.LogFile), os.O_WRONLY, 0)
	w.must(err)
	defer log.Close()
	for i, good := range w.read(ledger.LogFile) {
		w.must(second(log.WriteAt([]byte{good ^ 1<<(i%8)}, int64(i))))
		w.broken(w.validate(), "byte %d changed", i)
		w.must(second(log.WriteAt([]byte{good}, int64(i))))
	}
}

func TestEveryRemovalSwapAndCutFails(t *testing.T) {
	t.Parallel()
	w := decided(t)
	good := w.read(ledger.LogFile)
	lines := slices.Collect(bytes.Lines(good))
	for i := range lines {
		w.write(ledger.LogFile, slices.Concat(slices.Delete(slices.Clone(lines), i, i+1)...))
		w.broken(w.validate(), "line %d removed", i+1)
		for j := range i {
			swapped := slices.Clone(lines)
			swapped[i], swapped[j] = swapped[j], swapped[i]
			w.write(ledger.LogFile, slices.Concat(swapped...))
			w.broken(w.validate(), "lines %d and %d swapped", j+1, i+1)
		}
	}
	w.write(ledger.LogFile, good)
	for size := len(good) - 1; size >= 0; size-- {
		w.must(os.Truncate(filepath.Join(w.root, ledger.LogFile), int64(size)))
		w.broken(w.validate(), "cut to %d bytes", size)
	}
}

// forge copies a ledger with its payloads edited, every hash and the head made to fit.
func (w world) forge(edit func(e *ledger.Entry) []string) world {
	forged := newWorld(w.T)
	w.must(store.Prepare(forged.root))
	w.must(ledger.Create(ledger.Dir(forged.root)))
	out, err := ledger.OpenWriter(w.Context(), ledger.Dir(forged.root))
	w.must(err)
	defer out.Close()
	in, err := store.OpenLog(w.Context(), w.root)
	w.must(err)
	defer in.Close()
	w.must(in.Each(w.Context(), func(e *ledger.Entry) error {
		for _, payload := range edit(e) {
			if e.Seq > 1 {
				w.must(second(out.Stage(e.Kind, e.Run, e.Rules, []byte(payload), e.Time())))
			}
		}
		return nil
	}))
	w.must(out.Commit())
	w.must(second(audit.Validate(w.Context(), audit.Validation{Root: forged.root, ChainOnly: true})))
	return forged
}

func TestForgeriesFailThoughEveryHashFits(t *testing.T) {
	w := decided(t)
	w.must(w.forge(func(e *ledger.Entry) []string { return []string{string(e.Payload)} }).validate())
	for _, c := range []struct{ kind, old, new string }{
		{"decision", `"REJECTED"`, `"SHADOW_ACCEPTED"`},
		{"decision", `"release_authority":false`, `"release_authority":true`},
		{"contract", `"release_authority":false`, `"release_authority":true`},
		{"contract", `"shadow-only"`, `"release"`},
		{"decision", `"attempt":1,`, `"attempt":1, `},
		{"plan", `"max_false_accept":"1/16"`, `"max_false_accept":"1/4"`},
		{"compile", `"independent_run_count":2`, `"independent_run_count":3`},
		{"receipt", `"provider_lineage":"ci"`, `"provider_lineage":"laptop"`},
		{"receipt", `"role":"maker"`, `"prompt":"hello","role":"maker"`},
		{"result", `"provider_lineage":"ci"`, `"provider_lineage":"laptop"`},
		{"result", `"baseline_outcome":"PASS"`, `"baseline_outcome":"FAIL"`},
	} {
		forged := w.forge(func(e *ledger.Entry) []string {
			if e.Kind != c.kind {
				return []string{string(e.Payload)}
			}
			return []string{strings.Replace(string(e.Payload), c.old, c.new, 1)}
		})
		w.broken(forged.validate(), "%s with %s", c.kind, c.new)
		if c.kind == "decision" {
			w.broken(forged.try(func(service.Session) error { return nil }), "opening the store")
		}
	}
	for _, kind := range []string{"contract", "receipt", "compile", "candidate", "plan", "result"} {
		for _, copies := range []int{0, 2} {
			if kind == "compile" && copies == 0 { // a candidate may cite a pattern that nobody has compiled
				continue
			}
			w.broken(w.forge(func(e *ledger.Entry) []string {
				if e.Kind != kind {
					return []string{string(e.Payload)}
				}
				return slices.Repeat([]string{string(e.Payload)}, copies)
			}).validate(), "%d of each %s", copies, kind)
		}
	}
}

// The changed line lies far from the end, where only the stamp can tell of it.
func TestDamageAnywhereStopsAllWrites(t *testing.T) {
	w := registered(t)
	w.must(second(w.ingest(first.Run, receipts(3, 900)...)))
	damaged := bytes.Replace(w.read(ledger.LogFile), []byte("evidence-010"), []byte("evidence-999"), 1)
	w.write(ledger.LogFile, damaged)
	for range 2 {
		_, err := w.ingest(first.Run, receipt(901))
		w.broken(err, "a write")
		if !strings.Contains(err.Error(), "entry 15:") || !bytes.Equal(w.read(ledger.LogFile), damaged) {
			t.Errorf("%v; want entry 15 named, and the log left alone", err)
		}
	}
}

// Damage is made as a failing disk would make it, leaving the file's time alone, so
// that it is the checksums that must notice.
func TestDamagingTheCacheChangesNoAnswer(t *testing.T) {
	w := registered(t)
	w.must(second(w.ingest(first.Run, receipts(3, 200)...)))
	w.attempt(first, 1, 1)
	conflict := receipt(150)
	conflict.Signature.Outcome = patterns.Success
	answers := func() string {
		var status service.StatusReply
		w.must(w.try(func(s service.Session) (err error) {
			status, err = s.Status("", skill.Identity{})
			return err
		}))
		added, err := w.ingest(first.Run, receipts(1, 200)...)
		w.refuses("duplicate-evidence", second(w.ingest(first.Run, conflict)))
		return string(schemas.Canonical([]any{status, w.decide(first), added, err == nil}))
	}
	want, path, random := answers(), filepath.Join(w.root, store.IndexFile), rand.New(rand.NewPCG(4, 4))
	if !strings.Contains(want, trials.Inconclusive) {
		t.Fatal(want)
	}
	for round := range 60 {
		info, err := os.Stat(path)
		w.must(err)
		cache := w.read(store.IndexFile)
		page := random.IntN(len(cache)/4096) * 4096
		switch round % 4 {
		case 0:
			clear(cache[page : page+4096])
		case 1:
			cache = cache[:page]
		default:
			for range 20 {
				cache[16+random.IntN(len(cache)-16)] ^= 0xff
			}
		}
		w.write(store.IndexFile, cache)
		w.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
		if round%10 == 9 {
			w.must(os.Remove(path))
		}
		if got := answers(); got != want {
			t.Fatalf("round %d:\n got %s\nwant %s", round, got, want)
		}
	}
}
