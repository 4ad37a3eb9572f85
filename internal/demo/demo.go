// Package demo is the synthetic data behind `evolve demo`: three skills, each with
// an edit, and eval results drawn from a model in which the edit's true effect is known.
package demo

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"evolve/trials"
)

//go:embed data
var data embed.FS

// A Story is one edit to one skill, with what the edit truly does.
type Story struct {
	Skill string
	Title string
	Want  trials.Verdict // what the rule should find; the demo fails if it does not
	Trial bool           // it has answers for a blind trial

	cures  float64 // the share of failures that the edit removes
	breaks bool    // it also breaks a case that used to pass
	seed   uint64
}

// Stories are told in this order: the placebo leaves its run open, so it comes last.
// Its seed is one on which luck favours it.
var Stories = []Story{
	{Skill: "release-notes", Title: "A real improvement", Want: trials.ShadowAccepted, Trial: true, cures: 0.7, seed: 1},
	{Skill: "sql-review", Title: "An improvement that breaks something else", Want: trials.Rejected, cures: 0.7, breaks: true, seed: 2},
	{Skill: "commit-messages", Title: "A placebo whose mean is higher", Want: trials.NeedsEvidence, seed: 14},
}

// Run returns the id that the story's run gets.
func (s Story) Run() string { return "run-" + s.Skill + "-1" }

const (
	solidCases = trials.PreservationCases
	hardCases  = 20
	checks     = 4 // assertions in each case
)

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

// tables draws the story's results: baseline runs by two producers, then both
// arms for each phase. A case's chance of passing a check never changes between them.
func (s Story) tables() map[string]string {
	random := rand.New(rand.NewPCG(s.seed, 0))
	chances := make([]float64, solidCases+hardCases)
	for i := range chances {
		chances[i] = 1
		if i >= solidCases {
			chances[i] = 0.25 + 0.4*random.Float64()
		}
	}
	draw := func(run string, arms ...trials.Arm) string {
		var table strings.Builder
		table.WriteString("run,arm,case,repeat,passed,total,model,tokens\n")
		for _, arm := range arms {
			for i, chance := range chances {
				tokens := 1800
				if arm == trials.CandidateArm {
					chance, tokens = s.edited(i, chance), 1900
				}
				for repeat := 1; repeat <= trials.MeasuredRepeats; repeat++ {
					fmt.Fprintf(&table, "synthetic-%s-%s,%s,task-%02d,%d,%d,%d,synthetic-model,%d\n",
						s.Skill, run, arm, i+1, repeat, passes(random, chance), checks, tokens+random.IntN(400))
				}
			}
		}
		return table.String()
	}
	return map[string]string{
		"laptop":       draw("laptop", trials.BaselineArm),
		"nightly":      draw("nightly", trials.BaselineArm),
		"initial":      draw("initial", trials.BaselineArm, trials.CandidateArm),
		"confirmation": draw("confirmation", trials.BaselineArm, trials.CandidateArm),
	}
}

func (s Story) edited(i int, chance float64) float64 {
	if s.breaks && i == 0 {
		return 0.2
	}
	return chance + s.cures*(1-chance)
}

func passes(random *rand.Rand, chance float64) (n int) {
	for range checks {
		if random.Float64() < chance {
			n++
		}
	}
	return n
}
