package service_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/internal/store/hints"
	"evolve/ledger"
)

// A fullDisk makes files, but lets none grow.
type fullDisk struct{ ledger.Dir }

type fullFile struct{ ledger.File }

func (d fullDisk) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := d.Dir.OpenFile(name, flag)
	return fullFile{f}, err
}

func (f fullFile) WriteAt(data []byte, offset int64) (int, error) {
	if info, err := f.Stat(); err != nil || offset+int64(len(data)) > info.Size() {
		return 0, syscall.ENOSPC
	}
	return f.File.WriteAt(data, offset)
}

func TestTheHintsLeadOffAFullDiskThatToreAWrite(t *testing.T) {
	w := newWorld(t)
	w.must(w.init(first.Run))
	w.leaveTornWrite()
	w.files = fullDisk{ledger.Dir(w.root)}
	acknowledged, otherDisk := w.history(), t.TempDir()
	leads := func(err error, cause, step string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(hints.Shown(err).Hint, step) {
			t.Fatalf("got %v, want %q and the hint %q", err, cause, step)
		}
	}
	leads(second(w.ingest(first.Run, receipt(9))), "disk is full", "evolve export --out")

	signer, bundle := w.signer(), filepath.Join(otherDisk, "ledger.bundle")
	leads(second(signer.Export(t.Context(), bundle, 0)), "no space left", "evolve key --new")
	key, err := signing.NewSigningKey(filepath.Join(otherDisk, "key"))
	w.must(err)
	signer.Key = key
	w.must(second(signer.Export(t.Context(), bundle, 0)))

	file, err := os.ReadFile(bundle)
	w.must(err)
	moved := newWorld(t)
	w.must(second(audit.Restore(t.Context(), bytes.NewReader(file), audit.Request{}, store.Options{Root: moved.root})))
	if !bytes.Equal(moved.history(), acknowledged) {
		t.Error("the restored ledger is not what was acknowledged")
	}
	for _, pattern := range []string{filepath.Join(w.root, "*.new"), filepath.Join(w.root, "unfinished-*"), filepath.Join(otherDisk, ".*")} {
		if left, _ := filepath.Glob(pattern); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}
