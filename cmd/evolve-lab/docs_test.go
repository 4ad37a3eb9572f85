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

// scriptedTry has the demo's agent make the runs of a page's `evolve-lab try`, and agrees to them.
const scriptedTry = `
lab() {
  if [ "$1" = try ]; then set -- "$@" --yes --harness command -- evolve-lab demo --agent; fi
  command evolve-lab "$@"
}
alias evolve-lab=lab
`

// Each of these pages starts in the demo's repository, with one of its edits made.
func TestTheRecipesThatStartFromAnEdit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Parallel()
	bin := t.TempDir()
	buildEvolve(t, bin)
	for page, edit := range map[string]string{
		"README.md": "gain",
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			setup := fmt.Sprintf("PATH='%s':$PATH", bin) + scriptedTry
			testenv.Replay{Page: page, Dir: editedSample(t, edit), Setup: setup, AnyNumber: true}.Run(t)
		})
	}
}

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
