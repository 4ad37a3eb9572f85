package testenv

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts runs the stories in testdata/script, each with a store of its own in
// $WORK/store. A story that needs the real samples starts with `[!shared] skip`
// and finds them in $SHARED. `exits N PROGRAM ARG...` runs a program and
// demands that exit status.
func Scripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EVOLVE_STATE_ROOT", filepath.Join(env.WorkDir, "store"))
			env.Setenv("SHARED", os.Getenv("EVOLVE_SHARED"))
			return nil
		},
		Condition: func(cond string) (bool, error) {
			if cond != "shared" {
				return false, errors.New("unknown condition " + cond)
			}
			return os.Getenv("EVOLVE_SHARED") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
