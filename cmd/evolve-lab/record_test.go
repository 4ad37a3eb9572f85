package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evolve/internal/dev/testenv"
)

// buildEvolve puts the real evolve in the folder bin.
func buildEvolve(t *testing.T, bin string) { testenv.Build(t, bin, "evolve/cmd/evolve") }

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
