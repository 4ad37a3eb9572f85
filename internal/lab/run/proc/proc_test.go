//go:build unix

package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(dir, text string) Command {
	return Command{Args: []string{"sh", "-c", text}, Dir: dir, Timeout: time.Minute, MaxOutput: 1 << 16}
}

func mustRun(t *testing.T, c Command) Exit {
	t.Helper()
	r, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// childIn waits for a script to write its child's id to the file "pid".
func childIn(t *testing.T, dir string) int {
	t.Helper()
	for range 3000 {
		text, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			return pid
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the script never wrote its child's id")
	return os.Getpid()
}

func mustBeGone(t *testing.T, pid int) {
	t.Helper()
	for range 1000 {
		if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d was left behind", pid)
}

func TestEndings(t *testing.T) {
	for name, tc := range map[string]struct {
		script string
		ending Ending
		code   int
		detail string
	}{
		"success":        {"echo hi", Exited, 0, "exited with status 0"},
		"failure":        {"exit 7", Exited, 7, "exited with status 7"},
		"signal":         {"kill -9 $$", Exited, -1, "was ended by signal: killed"},
		"hang":           {"sleep 600", TimedOut, -1, "was still running after 300ms and was stopped"},
		"deaf hang":      {"trap '' TERM; sleep 600", TimedOut, -1, "was still running after 300ms and was stopped"},
		"polite hang":    {"trap 'exit 0' TERM; sleep 600", TimedOut, -1, "was still running after 300ms and was stopped"},
		"endless errors": {"yes >&2", TimedOut, -1, "was still running after 300ms and was stopped"},
		"endless output": {"yes", Overflowed, -1, "wrote more than 65536 bytes and was stopped"},
		"at the cap":     {"head -c 65536 /dev/zero", Exited, 0, "exited with status 0"},
		"past the cap":   {"head -c 65537 /dev/zero", Overflowed, -1, "wrote more than 65536 bytes and was stopped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := script(t.TempDir(), tc.script)
			if tc.ending == TimedOut {
				c.Timeout = 300 * time.Millisecond
			}
			r := mustRun(t, c)
			if r.Ending != tc.ending || r.ExitCode != tc.code || r.Detail != tc.detail {
				t.Errorf("got %v, %d, %q", r.Ending, r.ExitCode, r.Detail)
			}
			if len(r.Stdout) > c.MaxOutput || len(r.Stderr) > stderrTail {
				t.Errorf("kept %d and %d bytes", len(r.Stdout), len(r.Stderr))
			}
		})
	}
}

func TestNoShellAndOnlyTheGivenEnvironment(t *testing.T) {
	c := script(t.TempDir(), "")
	c.Args = []string{"echo", "$HOME; *"}
	if got := string(mustRun(t, c).Stdout); got != "$HOME; *\n" {
		t.Errorf("the argument was interpreted: %q", got)
	}
	c.Args, c.Env = []string{"env"}, []string{"ONLY=this"}
	if got := string(mustRun(t, c).Stdout); got != "ONLY=this\n" {
		t.Errorf("environment = %q", got)
	}
}

func TestInput(t *testing.T) {
	c := script(t.TempDir(), "wc -c")
	c.Stdin = make([]byte, 1<<20)
	if got := strings.TrimSpace(string(mustRun(t, c).Stdout)); got != "1048576" {
		t.Errorf("the command read %s bytes", got)
	}
	c.Args = []string{"true"}
	if r := mustRun(t, c); !r.OK() {
		t.Errorf("a command that ignores its input %s", r.Detail)
	}
}

func TestNotStarted(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "text"), []byte("echo hi\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{
		"no-such-program": "is not on the PATH",
		"./missing":       "./missing: no such file",
		"./text":          "name its interpreter",
	} {
		c := script(dir, "")
		c.Args = []string{program}
		if r := mustRun(t, c); r.Ending != NotStarted || !strings.Contains(r.Detail, want) {
			t.Errorf("%s: %q, want %q", program, r.Detail, want)
		}
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	const child = `sh -c 'echo $$ >pid; exec sleep 600'`
	const await = `; until [ -s pid ]; do sleep 0.01; done; echo done`
	scripts := map[string]string{
		"background child holds the pipes": child + " & :" + await,
		"orphaned grandchild":              "(" + child + " &)" + await,
	}
	if runtime.GOOS == "linux" {
		scripts["daemon in a new session"] = "(setsid env -i " + child + " >/dev/null 2>&1 &)" + await
		scripts["daemon's daemon"] = `setsid sh -c "setsid sh -c 'echo \$\$ >pid; exec sleep 600' & wait" & :` + await
	}
	for name, text := range scripts {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if r := mustRun(t, script(dir, text)); !r.OK() || string(r.Stdout) != "done\n" {
				t.Errorf("the command %s and wrote %q", r.Detail, r.Stdout)
			}
			mustBeGone(t, childIn(t, dir))
		})
	}
}

const hang = "sleep 600 & echo $! >pid; wait"

func TestCancel(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		childIn(t, dir)
		cancel()
	}()
	if _, err := Run(ctx, script(dir, hang)); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v", err)
	}
	mustBeGone(t, childIn(t, dir))
}

func TestKilledParentLeavesNothing(t *testing.T) {
	if dir := os.Getenv("PROC_TEST_DIR"); dir != "" {
		mustRun(t, script(dir, hang))
		return
	}
	dir := t.TempDir()
	parent := exec.Command(os.Args[0], "-test.run=^TestKilledParentLeavesNothing$")
	parent.Env = append(os.Environ(), "PROC_TEST_DIR="+dir)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	pid := childIn(t, dir)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	mustBeGone(t, pid)
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		if _, err := Run(b.Context(), Command{Args: []string{"true"}, Timeout: time.Minute}); err != nil {
			b.Fatal(err)
		}
	}
}
