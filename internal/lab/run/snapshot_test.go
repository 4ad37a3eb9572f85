package run

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"evolve/contracts/skill"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
)

func TestOtherCopiesOfTheSuiteAreHidden(t *testing.T) {
	dir := skill.Resolve(testenv.Folder(t, "notes/SKILL.md", "text", "notes/evals.json", "[]", "notes-workspace/grading.json", "{}"))
	notes, scratch := filepath.Join(dir, "notes"), testenv.Must(NewScratch())
	defer scratch.Remove()
	snapshot := testenv.Must(scratch.Snapshot(git.Checkout{Dir: notes}))
	r := Runner{Arms: []Arm{{Name: Candidate, Skill: snapshot}}}
	if err := r.HideSuite(notes); err != nil {
		t.Fatal(err)
	}
	if left := testenv.Must(os.ReadDir(snapshot.Dir)); len(left) != 1 || !slices.Contains(r.Hidden, notes+"-workspace") {
		t.Errorf("the arm has %v, and is kept from %v", left, r.Hidden)
	}
}
