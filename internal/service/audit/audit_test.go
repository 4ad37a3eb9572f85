package audit_test

import (
	"bytes"
	"context"
	"os"
	"slices"
	"sync"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/state"
	"evolve/internal/state/replay"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/ledger/ledgertest"
)

const frozen = "../../../testdata/v1/"

func frozenStore(t testing.TB) store.Options {
	root := testenv.TempDir(t)
	testenv.Check(t, os.CopyFS(root, os.DirFS(frozen+"store")))
	return store.Options{Root: root}
}

func TestEachDecisionListsTheEvidenceBeforeIt(t *testing.T) {
	report := testenv.Must(audit.Audit(t.Context(), bytes.NewReader(testenv.Must(os.ReadFile(frozen+"ledger.bundle"))), audit.Request{}))
	for i, want := range [][]string{
		{"contract", "receipt", "candidate", "lab", "lab", "plan", "measurement", "measurement", "trial-result"},
		{"contract", "receipt", "candidate", "plan", "result"},
		{"contract", "receipt", "candidate", "plan", "measurement", "measurement"},
	} {
		d := report.Decisions[i]
		var kinds []string
		for _, a := range d.Attested {
			kinds = append(kinds, a.Kind)
		}
		if !slices.Equal(kinds, want) || len(d.Recomputed.Patterns) != 1 || d.Recomputed.PlanEntry == 0 {
			t.Errorf("entry %d rests on %v and %+v", d.Entry, kinds, d.Recomputed)
		}
	}
}

func TestFirstUsesAtOnceShareOneKey(t *testing.T) {
	opts := frozenStore(t)
	notes := make([]string, 8)
	var signers sync.WaitGroup
	for i := range notes {
		signers.Go(func() { notes[i] = testenv.Must((&signing.Signer{Store: opts}).Checkpoint(t.Context(), "")).Note })
	}
	signers.Wait()
	if len(slices.Compact(notes)) != 1 {
		t.Errorf("the same history was signed in several ways: %q", notes)
	}
}

// A writer dies at each step of a commit, with what it wrote still readable. What
// is signed after that must outlast a power cut.
func TestOnlyWhatIsDurableIsSigned(t *testing.T) {
	for n := 1; n <= 4; n++ {
		opts := frozenStore(t)
		disk := ledgertest.New(opts.Root)
		opts.FS, opts.Mode = disk, store.Write
		s := testenv.Must(store.Open(t.Context(), opts))
		testenv.Check(t, s.Commit())
		disk.FailAt(n, ledgertest.Kill)
		_, _, err := store.SubmitValue(s, state.Lab, "", state.LabReport{SchemaVersion: 1, Tool: "check", Skill: "demo", Digest: contracts.Sum(nil), Verdict: "REVISE"})
		testenv.Check(t, s.Close())
		if !disk.Heal() {
			t.Fatalf("call %d: %v", n, err)
		}
		signed := testenv.Must((&signing.Signer{Store: opts}).Checkpoint(t.Context(), ""))
		testenv.Check(t, disk.PowerCut(nil))
		if after := testenv.Must(audit.Validate(t.Context(), audit.Validation{Root: opts.Root})); after.Head != signed.Head {
			t.Errorf("call %d: %d entries were signed, and %d are left", n, signed.Entries, after.Entries)
		}
	}
}

// A signer can put anything in a payload, and chain it properly. The replay must
// come to a verdict on it.
func FuzzReplay(f *testing.F) {
	var entries []ledger.Entry
	log := testenv.Must(store.OpenLog(context.Background(), frozenStore(f).Root))
	defer log.Close()
	testenv.Check(f, log.Each(context.Background(), func(e *ledger.Entry) error {
		kept := *e
		kept.Payload = bytes.Clone(e.Payload)
		entries = append(entries, kept)
		if e.Seq > 1 {
			f.Add(uint8(e.Seq), kept.Payload)
		}
		return nil
	}))
	f.Fuzz(func(t *testing.T, seq uint8, payload []byte) {
		disk := ledgertest.New(t.TempDir())
		testenv.Check(t, ledger.Create(disk))
		w := testenv.Must(ledger.OpenWriter(t.Context(), disk))
		defer w.Close()
		for _, e := range entries[1:] {
			if e.Seq == int64(seq) {
				e.Payload = payload
			}
			if _, err := w.Stage(e.Kind, e.Run, e.Rules, e.Payload, e.Time()); err != nil {
				return
			}
		}
		testenv.Check(t, w.Commit())
		if _, err := replay.Verify(t.Context(), w.From(ledger.Head{}), w.Head(), replay.Options{}); err != nil && fault.From(err).Exit != fault.Broken {
			t.Fatal(err)
		}
	})
}
