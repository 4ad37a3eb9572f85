package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evolve/internal/dev/testenv"
)

// buildEvolve puts the real evolve in the folder bin.
func buildEvolve(t *testing.T, bin string) {
	if out, err := exec.Command("go", "build", "-o", bin+"/", "evolve/cmd/evolve").CombinedOutput(); err != nil {
		t.Fatalf("building evolve: %v\n%s", err, out)
	}
}

// These stories cross the boundary between the two programs, so they need the
// real evolve beside the lab.
func TestScriptsWithEvolve(t *testing.T) {
	bin := t.TempDir()
	buildEvolve(t, bin)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "with-evolve"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("EVOLVE_STATE_ROOT", filepath.Join(testenv.TempDir(t), "store"))
			return nil
		},
	})
}
