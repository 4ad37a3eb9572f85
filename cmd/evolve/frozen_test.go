package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evolve/internal/dev/testenv"
)

var frozen = os.DirFS(filepath.Join("..", "..", "testdata", "v1"))

func TestFrozenVersion1(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "frozen-v1.txt"), filepath.Join("testdata", "old-rules.txt")},
		Setup: func(env *testscript.Env) error {
			env.Setenv("EVOLVE_STATE_ROOT", filepath.Join(env.WorkDir, "store"))
			return os.CopyFS(env.WorkDir, frozen)
		},
	})
}

// The format page's scripts are a second verifier, which shares no code with ours.
func TestFrozenFilesPassTheFormatPagesScripts(t *testing.T) {
	for _, tool := range []string{"sh", "jq", "sha256sum", "zstd", "xxd", "openssl"} {
		if _, err := exec.LookPath(tool); err != nil || runtime.GOOS != "linux" {
			t.Skipf("needs Linux with %s", tool)
		}
	}
	t.Parallel()
	scripts := map[string]string{
		"chain":      testenv.Recipe(t, "chain"),
		"seal":       testenv.Recipe(t, "seal"),
		"unpack":     testenv.Recipe(t, "unpack"),
		"checkpoint": testenv.Recipe(t, "checkpoint"),
	}
	dir := testenv.TempDir(t)
	testenv.Check(t, os.CopyFS(dir, frozen))
	expect := func(name, in, want string, passes bool) {
		t.Helper()
		sh := exec.CommandContext(t.Context(), "sh", "-c", scripts[name])
		sh.Dir = filepath.Join(dir, in)
		if out, err := sh.CombinedOutput(); (err == nil) != passes || !bytes.Contains(out, []byte(want)) {
			t.Errorf("%s in %s: %v: %s", name, in, err, out)
		}
	}
	change := func(name, from, to string) {
		text, err := os.ReadFile(filepath.Join(dir, name))
		testenv.Check(t, err)
		testenv.Check(t, os.WriteFile(filepath.Join(dir, name), bytes.Replace(text, []byte(from), []byte(to), 1), 0o600))
	}
	expect("chain", "store", "entries chain to", true)
	expect("seal", "store", "01625a0b4ab5", true)
	expect("unpack", ".", "", true)
	expect("chain", ".", "entries chain to", true)
	expect("checkpoint", ".", "Verified Successfully", true)

	change("store/ledger.jsonl", "NEEDS_EVIDENCE\",\"losses", "SHADOW_ACCEPTED\",\"losses")
	expect("chain", "store", "does not end at the head", false)
	change("store/ledger.jsonl", `"candidate":"variant_a"`, `"candidate":"variant_b"`)
	expect("seal", "store", "does not open", false)
	change("checkpoint", "evolve-ledger/0", "evolve-ledger/1")
	expect("checkpoint", ".", "Failure", false)
	change("ledger.jsonl", "shadow-only", "release")
	expect("chain", ".", "entry 3 does not chain", false)
	expect("checkpoint", ".", "another history", false)
}
