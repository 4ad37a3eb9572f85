//go:build unix

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"evolve/internal/daemon"
	"evolve/internal/dev/testenv"
	"evolve/internal/store"
)

const daemonPage = "docs/daemon.md"

func TestDaemonPageListsEveryRoute(t *testing.T) {
	var listed []string
	for _, match := range regexp.MustCompile("`((?:GET|POST) /[^`]+)`").FindAllStringSubmatch(testenv.Manual()[daemonPage], -1) {
		listed = append(listed, match[1])
	}
	if routes := slices.Sorted(slices.Values(daemon.Routes())); !slices.Equal(slices.Sorted(slices.Values(listed)), routes) {
		t.Errorf("the page lists %q\nthe daemon has %q", listed, routes)
	}
}

// The page's examples run as one shell script against the real program, under a
// root too long to hold a socket. SIGTERM must then end it cleanly.
func TestDaemonPageExamples(t *testing.T) {
	for _, program := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s", program)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	root := filepath.Join(testenv.TempDir(t), strings.Repeat("long", 30))
	t.Setenv(store.RootVariable, root)
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	serve := exec.CommandContext(ctx, "sh", "-c", "exec "+testenv.Recipe(t, "serve"))
	stdout, err := serve.StdoutPipe()
	if err == nil {
		err = serve.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	said, _ := bufio.NewReader(stdout).ReadString('\n')
	socket, ok := strings.CutPrefix(strings.TrimSpace(said), "Listening on ")
	if !ok {
		t.Fatalf("evolve serve said %q", said)
	}

	testenv.Replay{Page: daemonPage, Setup: "export " + store.RootVariable + "='" + root + "'"}.Run(t)

	if err = serve.Process.Signal(syscall.SIGTERM); err == nil {
		err = serve.Wait()
	}
	if _, gone := os.Lstat(socket); err != nil || gone == nil {
		t.Errorf("after SIGTERM: %v; the socket: %v", err, gone)
	}
}
