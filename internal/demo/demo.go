// Package demo is the synthetic data behind `evolve demo`: five skills, each with
// an edit, and eval results drawn from a model in which the edit's true effect is known.
package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"evolve/trials"
)

//go:embed data
var data embed.FS

// A Story is one edit to one skill, with what the edit truly does.
type Story struct {
	Skill string
	Title string
	Goal  trials.Goal
	Want  trials.Verdict // what the rule should find; the demo fails if it does not
	// StepByStep has the author open a run, bring receipts and register the edit for
	// CI to test. Otherwise the author starts a test, and then CI starts one too.
	StepByStep bool
	Trial      bool // it has answers for a blind trial

	solid, hard int     // cases that always pass, and cases that do not
	cures       float64 // the share of failures that the edit removes
	breaks      bool    // it also breaks a case that used to pass
	shortens    bool    // its runs take fewer tokens
	seed        uint64
}

// Stories are told in this order: the placebo leaves its run open, so it comes last.
// Its seed is one on which luck favours it.
var Stories = []Story{
	{
		Skill: "bug-triage", Title: "A real improvement, on three cases", Goal: trials.GoalBetter, Want: trials.ShadowAccepted,
		hard: 3, cures: 0.8, seed: 1,
	},
	{
		Skill: "api-docs", Title: "A shorter skill that is just as good", Goal: trials.GoalNoWorse, Want: trials.ShadowAccepted,
		solid: 6, shortens: true, seed: 1,
	},
	{
		Skill: "release-notes", Title: "An improvement, step by step and with a blind trial", Goal: trials.GoalBetter, Want: trials.ShadowAccepted,
		StepByStep: true, Trial: true, solid: 3, hard: 20, cures: 0.7, seed: 1,
	},
	{
		Skill: "sql-review", Title: "An improvement that breaks something else", Goal: trials.GoalBetter, Want: trials.Rejected,
		StepByStep: true, solid: 3, hard: 20, cures: 0.7, breaks: true, seed: 2,
	},
	{
		Skill: "commit-messages", Title: "A placebo whose mean is higher", Goal: trials.GoalBetter, Want: trials.NeedsEvidence,
		StepByStep: true, solid: 3, hard: 20, seed: 14,
	},
}

// Run returns the id that the story's run gets.
func (s Story) Run() string { return "run-" + s.Skill + "-1" }

// The two who make runs.
const (
	Author = "me@laptop"
	CI     = "nightly@ci"
)

// Batches names the tables that hold an actor's runs of both arms, in the order
// in which they are recorded. A test may need only the first few.
func (s Story) Batches(actor string) (names []string) {
	const most = 4
	switch {
	case s.breaks:
		return []string{"initial", "confirmation", rerunsTable}
	case s.StepByStep && s.cures == 0: // the one rerun whose mean is higher
		return []string{"confirmation"}
	case s.StepByStep:
		return []string{"initial", "confirmation"}
	}
	for n := 1; n <= most; n++ {
		names = append(names, fmt.Sprintf("%s-%d", map[string]string{Author: "mine", CI: "ci"}[actor], n))
	}
	return names
}

// Write puts every story's skills and results in dir, a folder for each.
func Write(dir string) error {
	skills, err := fs.Sub(data, "data")
	if err == nil {
		err = os.CopyFS(dir, skills)
	}
	for _, story := range Stories {
		for name, table := range story.tables() {
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, story.Skill, name+".csv"), []byte(table), 0o644)
			}
		}
	}
	return err
}
