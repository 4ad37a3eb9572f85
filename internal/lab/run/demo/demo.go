// Package demo is a sample skill, four edits of it, and a scripted agent that
// answers as a model might. All of it is synthetic.
package demo

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/skill"
	"evolve/trials"
)

//go:embed sample
var sample embed.FS

// Skill is the sample skill's folder, in a repository that Write has made.
const Skill = "skills/release-notes"

// The lines of the skill that the agent heeds.
const (
	groupRule    = "Group the changes under Added and Fixed."
	breakingRule = "Put breaking changes first, under a heading of their own."
	emptyRule    = "If nothing changed, say so, and write no file."
)

// A Story is an edit of the sample skill, and what a test of it should find.
type Story struct {
	Name, Title string
	Goal        trials.Goal
	Want        trials.Finding

	old, new string
}

// Stories are told in this order. Each is an edit of the skill as it is committed.
var Stories = []Story{
	{
		Name: "gain", Title: "A real gain: the skill learns to put breaking changes first",
		Goal: trials.GoalBetter, Want: trials.Better, old: groupRule, new: groupRule + "\n" + breakingRule,
	},
	{
		Name: "placebo", Title: "A placebo: the skill is told to be careful",
		Goal: trials.GoalBetter, Want: trials.NoGain, old: groupRule, new: groupRule + "\nBe thorough, and take care.",
	},
	{
		Name: "shorter", Title: "A shorter skill, which should only do no harm",
		Goal: trials.GoalNoWorse, Want: trials.NoWorse, old: "Release notes matter, since people read them to decide whether to upgrade.\n",
	},
	{
		Name: "broken", Title: "A cut too many: the rule for an empty release goes",
		Goal: trials.GoalNoWorse, Want: trials.Worse, old: emptyRule + "\n",
	},
}

// Write writes the sample into the folder of a repository.
func Write(repo string) error {
	files, err := fs.Sub(sample, "sample")
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(repo, filepath.FromSlash(Skill)), files)
}

// Edit makes the story's edit in a repository, and undoes any other.
func (s Story) Edit(repo string) error {
	text, err := sample.ReadFile("sample/" + skill.File)
	if err != nil {
		return err
	}
	edited := strings.Replace(string(text), s.old, s.new, 1)
	return os.WriteFile(filepath.Join(repo, filepath.FromSlash(Skill), skill.File), []byte(edited), 0o644)
}
