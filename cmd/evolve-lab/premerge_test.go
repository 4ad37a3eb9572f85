package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"evolve/internal/dev/testenv"
)

// The script commits $1 on main and $2 on a branch, and clones that branch as CI does.
const pullRequest = `
git init -q -b main origin && cd origin
git config user.name test && git config user.email test@example.com
echo 'skills: {triage: {output: saved.json}}' > evolve-outputs.yaml
echo "$1" > saved.json && git add . && git commit -qm base
git checkout -qb topic && echo "$2" > saved.json && git commit -qam edit --allow-empty
cd .. && git clone -q --depth=1 "file://$PWD/origin" job && cd job
`

func TestTheDocumentedRecipeBeforeAMerge(t *testing.T) {
	for _, program := range []string{"git", "bash"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs", program)
		}
	}
	output := func(id string) string {
		return `{"status": "success", "skill_name": "triage", "skill_version": "1.0.0", "timestamp": "2026-01-05T10:00:00Z",
			"output": {"summary": "done", "data": {"id": ` + id + `}}}`
	}
	for name, c := range map[string]struct {
		main, branch string
		status       int
	}{
		"a harmless change":    {output("1"), output("2"), 0},
		"a change of type":     {output("1"), output(`"T-1"`), 2},
		"a breach, mended":     {"{}", output("1"), 0},
		"a breach, not mended": {"{}", "{}", 2},
	} {
		dir := testenv.TempDir(t)
		job := exec.CommandContext(t.Context(), "bash", "-ec", pullRequest+testenv.Recipe(t, "outputs-before-merge"), "job", c.main, c.branch)
		job.Dir = dir
		job.Env = append(os.Environ(), "RUNNER_TEMP="+dir, "GITHUB_BASE_REF=main", "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, _ := job.CombinedOutput() // the status is checked below
		_, err := os.Stat(filepath.Join(dir, "outputs.md"))
		if status := job.ProcessState.ExitCode(); status != c.status || err != nil {
			t.Errorf("%s: exit status %d, want %d and a report (%v):\n%s", name, status, c.status, err, out)
		}
	}
}
