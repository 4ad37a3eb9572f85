//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/demo"
)

// noAccount lets a page's commands run as they are written, with no model: the demo's agent
// makes the runs of try, and the judge is the shell command of its name.
const noAccount = `
lab() {
  for word; do shift; [ "$word" = --judge ] && word=--judge-run; set -- "$@" "$word"; done
  if [ "$1" = try ]; then set -- "$@" --yes --harness command -- evolve-lab demo --agent; fi
  command evolve-lab "$@"
}
alias evolve-lab=lab
`

// codex prefers the answer that tells of a breaking change, as the demo's edit does.
const codex = `#!/bin/sh
case $(cat) in
*first_answer*'**Breaking'*second_answer*) echo '{"passed": [true,true,true,true,true,false, true,false,false,false,false,false]}';;
*) echo '{"passed": [true,false,false,false,false,false, true,true,true,true,true,false]}';;
esac`

const skillWithASlip = `
mkdir skills/tidy
printf '%s\n' --- 'name: tidy' 'description: Use when fixing bug #12 or ragged rows.' --- 'Pad the rows.' >skills/tidy/SKILL.md
git update-ref refs/remotes/origin/main HEAD
`

// The output of this skill has one shape on its first run, and another after that.
const skillThatChanges = `
echo 'skills: {triage: {command: [sh, triage.sh]}}' >evolve-outputs.yaml
cat >triage.sh <<'END'
id=1 extra='"duration_ms": 5,'
if [ -e ran ]; then id='"T-1"' extra=; fi
touch ran
echo '{"status": "success", "skill_name": "triage", "skill_version": "1.0.0", "timestamp": "2026-01-05T10:00:00Z",' "$extra" \
  '"output": {"summary": "done", "data": {"tickets": [{"id":' "$id" '}]}}}'
END
`

// Each page starts in the demo's repository, with one of its edits made.
func TestTheRecipes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Parallel()
	bin := t.TempDir()
	buildEvolve(t, bin)
	testenv.Write(t, bin, "codex", codex)
	for page, start := range map[string]struct{ edit, setup string }{
		"README.md":           {edit: "gain"},
		"docs/try.md":         {edit: "gain"},
		"docs/no-worse.md":    {edit: "shorter"},
		"docs/fix.md":         {edit: "gain"},
		"docs/trials.md":      {edit: "gain"},
		"docs/lab-check.md":   {edit: "gain", setup: skillWithASlip},
		"docs/lab-outputs.md": {edit: "gain", setup: skillThatChanges},
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			setup := fmt.Sprintf("PATH='%s':$PATH", bin) + noAccount + start.setup
			testenv.Replay{Page: page, Dir: editedSample(t, start.edit), Setup: setup, AnyNumber: true}.Run(t)
		})
	}
}

func TestTheManualNamesRealCommands(t *testing.T) { testenv.ManualCommands(t, program) }

func editedSample(t *testing.T, edit string) (repo string) {
	repo = filepath.Join(testenv.TempDir(t), "repo")
	story := demo.Stories[slices.IndexFunc(demo.Stories, func(s demo.Story) bool { return s.Name == edit })]
	err := demo.Write(repo)
	if err == nil {
		err = git.Init(t.Context(), repo, "Add the skill")
	}
	if err == nil {
		err = story.Edit(repo)
	}
	if err != nil {
		t.Fatal(err)
	}
	return repo
}
