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

func daemonPage(t *testing.T) string {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "daemon.md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestDaemonPageListsEveryRoute(t *testing.T) {
	var listed []string
	for _, match := range regexp.MustCompile("`((?:GET|POST) /[^`]+)`").FindAllStringSubmatch(daemonPage(t), -1) {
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
	t.Setenv(store.RootVariable, filepath.Join(testenv.TempDir(t), strings.Repeat("long", 30)))
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	serve := exec.CommandContext(ctx, "evolve", "serve")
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

	script, want := consoleBlocks(daemonPage(t))
	shell := exec.CommandContext(ctx, "sh", "-ec", script)
	shell.Dir = t.TempDir()
	if got, err := shell.CombinedOutput(); err != nil || want == "" || string(got) != want {
		t.Errorf("%v; the examples printed\n%s\nthe page says\n%s", err, got, want)
	}

	if err = serve.Process.Signal(syscall.SIGTERM); err == nil {
		err = serve.Wait()
	}
	if _, gone := os.Lstat(socket); err != nil || gone == nil {
		t.Errorf("after SIGTERM: %v; the socket: %v", err, gone)
	}
}

// consoleBlocks splits a page's console blocks into what is typed and what is printed.
func consoleBlocks(page string) (typed, printed string) {
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "> ") {
				typed += line[2:]
			} else {
				printed += line
			}
		}
	}
	return typed, printed
}
