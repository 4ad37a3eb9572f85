//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
)

// A team is a folder that holds a bare repository, origin. Its main branch has the
// skills notes and triage, each with one case that passes if the skill says good.
type team struct {
	*testing.T
	dir string
}

func skillSaying(name, line string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Use when asked for %[1]s.\n---\n%s\n", name, line)
}

func newTeam(t *testing.T, programs ...string) team {
	for _, program := range append(programs, "git", "bash") {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs", program)
		}
	}
	m := team{t, testenv.TempDir(t)}
	for _, name := range []string{"notes", "triage"} {
		testenv.Write(t, filepath.Join(m.dir, "author/skills", name), "SKILL.md", skillSaying(name, "good"),
			"evals/evals.json", `[{"id": "a", "prompt": "a", "checks": [{"type": "contains", "value": "good"}]}]`)
	}
	if err := git.Init(t.Context(), filepath.Join(m.dir, "author"), "Start"); err != nil {
		t.Fatal(err)
	}
	m.sh(0, "git clone -q --bare author origin && git config --global user.name Kim && git config --global user.email kim@example.com")
	return m
}

// command returns a script that runs in the team's folder, with no CI service's variables.
func (m team) command(script string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir = m.dir
	cmd.Env = slices.Concat([]string{
		"PATH=" + filepath.Join(m.dir, "bin") + ":" + os.Getenv("PATH"), "HOME=" + m.dir, "TEAM=" + m.dir, "TMPDIR=" + m.TempDir(), "CI=true",
	}, env)
	return cmd
}

// sh runs a script, demands its exit status, and returns all that it printed.
func (m team) sh(status int, script string, env ...string) string {
	m.Helper()
	cmd := m.command(script, env...)
	out, _ := cmd.CombinedOutput() // the status is checked below
	if cmd.ProcessState.ExitCode() != status {
		m.Fatalf("%s\n%s, want %d:\n%s", script, cmd.ProcessState, status, out)
	}
	return string(out)
}

// propose pushes a branch on which a skill ends with another line.
func (m team) propose(branch, skill, line string) {
	m.sh(0, "git -C author checkout -q -B "+branch+" main")
	testenv.Write(m, m.dir, "author/skills/"+skill+"/SKILL.md", skillSaying(skill, line))
	m.sh(0, "cd author && git commit -qam Edit && git push -qf ../origin "+branch)
}

// checkOut clones a branch as CI does: one commit, and no other branch.
func (m team) checkOut(branch, dir string) {
	m.sh(0, fmt.Sprintf(`rm -rf %[2]s && git clone -q --depth=1 --branch %[1]s "file://$TEAM/origin" %[2]s`, branch, dir))
}

// onPush has origin run a script before it takes a push.
func (m team) onPush(script string) {
	testenv.Write(m, m.dir, "origin/hooks/pre-receive", "#!/bin/sh\n"+script)
}

// read returns a file of the team's, or nothing if there is none.
func (m team) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(m.dir, name))
	return string(text)
}

func (m team) expect(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("want %q in\n%s", part, text)
		}
	}
}
