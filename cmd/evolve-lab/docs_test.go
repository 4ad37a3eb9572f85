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
*first_answer*Breaking*second_answer*) echo '{"passed": [true,true,true,true,true,false, true,false,false,false,false,false]}';;
*) echo '{"passed": [true,false,false,false,false,false, true,true,true,true,true,false]}';;
esac`

// Each page starts in the demo's repository, with one of its edits made.
func TestTheRecipes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Parallel()
	bin := t.TempDir()
	buildEvolve(t, bin)
	testenv.Write(t, bin, "codex", codex)
	for page, edit := range map[string]string{
		"README.md":        "gain",
		"docs/try.md":      "gain",
		"docs/no-worse.md": "shorter",
		"docs/fix.md":      "gain",
		"docs/trials.md":   "gain",
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			setup := fmt.Sprintf("PATH='%s':$PATH", bin) + noAccount
			testenv.Replay{Page: page, Dir: editedSample(t, edit), Setup: setup, AnyNumber: true}.Run(t)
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
