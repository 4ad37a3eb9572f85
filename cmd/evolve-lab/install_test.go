//go:build linux && amd64

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

// Each of the README's ways installs the last commit. The demo runs try, at last with no clone at hand.
func TestTheWaysToInstall(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("needs make")
	}
	repository := testenv.Must(filepath.Abs("../.."))
	if err := exec.CommandContext(t.Context(), "git", "-C", repository, "ls-files", "--error-unmatch", "Makefile").Run(); err != nil {
		t.Skip("needs a git clone")
	}
	t.Parallel()
	dir := testenv.TempDir(t)
	gobin := filepath.Join(dir, "go-bin")
	run := func(script string) string {
		t.Helper()
		shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
		shell.Dir = dir
		shell.Env = append(shell.Environ(), "REPOSITORY="+repository, "GOBIN="+gobin)
		out, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n%v\n%s", script, err, out)
		}
		return string(out)
	}
	wantDemo := func(out string) {
		t.Helper()
		if !strings.Contains(out, "\nSHADOW_ACCEPTED") {
			t.Errorf("the demo printed\n%s", out)
		}
	}

	run(testenv.Recipe(t, "install-from-git") + "go-bin/evolve --version; go-bin/evolve-lab --version")
	wantDemo(run("cd evolve; PATH=$GOBIN:$PATH\n" + testenv.Recipe(t, "set-up")))

	run("make -C evolve dist TARGETS=linux/amd64; mv evolve/dist .; rm -rf evolve")
	run("HOME=$PWD; cd dist\n" + testenv.Recipe(t, "install-from-archive"))
	wantDemo(run("rm -r dist; .local/bin/evolve --version; .local/bin/evolve-lab demo"))
}
