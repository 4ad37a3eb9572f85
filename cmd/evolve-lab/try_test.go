//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/dev/testenv"
)

// The agent passes with the new skill and fails with the old. At its eighth call
// it tells the test, and hangs.
const signallingAgent = `word=$(cat "$EVOLVE_SKILL_DIR/SKILL.md")
if [ "$(wc -l <"$1/calls")" -ge 7 ] && mkdir "$1/once" 2>/dev/null; then echo >"$1/pipe"; sleep 60; fi
echo "$EVOLVE_SCENARIO $EVOLVE_TRIAL $word" >>"$1/calls"; echo "$word"`

func TestTryGoesOnAfterAnInterruptOrACrash(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			testenv.Home(t)
			const check = `"checks": [{"type": "contains", "value": "good"}]`
			dir := testenv.Folder(t, "old/SKILL.md", "bad", "new/SKILL.md", "good", "calls", "",
				"new/evals/evals.json", `[{"id": "a", "prompt": "a", `+check+`}, {"id": "b", "prompt": "b", `+check+`}]`)
			if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
				t.Fatal(err)
			}
			command := func() *exec.Cmd {
				cmd := exec.Command("evolve-lab", "try", "new", "--against", "old", "--yes", "--json", "--jobs", "1", "--state-root", filepath.Join(dir, "store"),
					"--harness", "command", "--", "sh", "-c", signallingAgent, "sh", dir)
				cmd.Dir = dir
				return cmd
			}
			first := command()
			if err := first.Start(); err != nil {
				t.Fatal(err)
			}
			testenv.Must(os.ReadFile(filepath.Join(dir, "pipe"))) // seven runs are over, so one pair is half made
			if err := first.Process.Signal(signal); err != nil || first.Wait() == nil {
				t.Fatal("it was not stopped: ", err)
			}

			var reply struct {
				Finding string `json:"finding"`
				Attempt int    `json:"attempt"`
				Runs    int    `json:"runs"`
			}
			if err := json.Unmarshal(testenv.Must(command().Output()), &reply); err != nil {
				t.Fatal(err)
			}
			calls := slices.Sorted(strings.Lines(string(testenv.Must(os.ReadFile(filepath.Join(dir, "calls"))))))
			if reply.Finding != "BETTER" || reply.Attempt != 1 || len(slices.Compact(slices.Clone(calls))) != len(calls) || len(calls) < reply.Runs {
				t.Errorf("%+v after the calls %q", reply, calls)
			}
		})
	}
}
