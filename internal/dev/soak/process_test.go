package soak

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"
	"testing"

	"evolve/internal/dev/testenv"

	"github.com/go-json-experiment/json"
)

// build compiles evolve, with the race detector if this test has it.
func build(t *testing.T) string {
	if *built != "" {
		return *built
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	bin := t.TempDir()
	testenv.Build(t, bin, "-race="+strconv.FormatBool(race), "evolve/cmd/evolve")
	return filepath.Join(bin, "evolve")
}

// A process is a run of evolve that gets SIGKILL when its context ends.
type process struct {
	*exec.Cmd
	w      *world
	ctx    context.Context
	stderr bytes.Buffer
	socket func() (path string, listening bool) // of a daemon; it waits to be told
}

func (w *world) command(ctx context.Context, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(ctx, w.program, append(args, "--json", "--state-root", w.root)...), w: w, ctx: ctx}
	p.Stderr, p.Env = &p.stderr, append(os.Environ(), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	return p
}

// ended reports whether p ran to its end. It may only succeed or be killed, and may
// never have complained.
func (p *process) ended(err error) bool {
	complained := slices.ContainsFunc([]string{`"ERROR"`, "DATA RACE", "panic"}, func(word string) bool { return bytes.Contains(p.stderr.Bytes(), []byte(word)) })
	if complained || err != nil && p.ctx.Err() == nil {
		p.w.Errorf("%v: %v\n%s", p.Args[1:], err, &p.stderr)
	}
	return p.ProcessState != nil && p.ProcessState.Success()
}

func (w *world) runUntil(ctx context.Context, input []byte, args ...string) (out []byte, ended bool) {
	p := w.command(ctx, args...)
	p.Stdin = bytes.NewReader(input)
	out, err := p.Output()
	ended = p.ended(err)
	if !ended && p.Process != nil {
		w.seen.commandsKilled.Add(1)
	}
	return out, ended
}

func (w *world) mustRun(input []byte, args ...string) []byte {
	out, ended := w.runUntil(w.Context(), input, args...)
	if !ended {
		w.FailNow()
	}
	return out
}

func (w *world) startDaemon(ctx context.Context) *process {
	p := w.command(ctx, "serve")
	stdout, err := p.StdoutPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		w.Fatal(err)
	}
	p.socket = sync.OnceValues(func() (string, bool) {
		var said struct {
			Socket string `json:"socket"`
		}
		line, _ := bufio.NewReader(stdout).ReadBytes('\n')
		err := json.Unmarshal(line, &said)
		return said.Socket, err == nil
	})
	return p
}

func (p *process) awaitKill() {
	p.socket()
	if p.ended(p.Wait()) {
		p.w.Errorf("the daemon stopped by itself:\n%s", &p.stderr)
	}
}

func entriesOf(t *testing.T, validation []byte) int {
	var reply struct {
		Status  string `json:"status"`
		Entries int    `json:"entries"`
	}
	if json.Unmarshal(validation, &reply) != nil || reply.Status != "VALID" {
		t.Fatalf("validate said %s", validation)
	}
	return reply.Entries
}
