package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"evolve/trials"
)

const (
	checks      = 4 // assertions in each case
	rerunsTable = "reruns"
)

// A world draws one story's results. A case's chance of passing a check never changes.
type world struct {
	Story
	random  *rand.Rand
	chances []float64 // on the baseline, by case
}

// tables draws the story's results, by the name of their file: baseline runs by two
// producers, then batches of both arms.
func (s Story) tables() map[string]string {
	w := world{Story: s, random: rand.New(rand.NewPCG(s.seed, 0))}
	for i := range s.solid + s.hard {
		switch {
		case s.shortens:
			w.chances = append(w.chances, 0.995)
		case i < s.solid:
			w.chances = append(w.chances, 1)
		default:
			w.chances = append(w.chances, 0.25+0.4*w.random.Float64())
		}
	}
	const repeats, reruns = 3, 8
	tables := map[string]string{}
	for _, name := range []string{"laptop", "nightly"} {
		tables[name] = w.draw(name, len(w.chances), repeats, trials.BaselineArm)
	}
	batches := slices.Concat(s.Batches(Author), s.Batches(CI))
	if s.StepByStep {
		batches = slices.Insert(batches, 0, "initial")
	}
	for _, name := range batches {
		switch {
		case tables[name] != "":
		case name == rerunsTable: // of the broken case alone
			tables[name] = w.draw(name, 1, reruns, trials.BaselineArm, trials.CandidateArm)
		case s.shortens: // to show no change takes more runs than to show a large one
			tables[name] = w.draw(name, len(w.chances), 2*repeats, trials.BaselineArm, trials.CandidateArm)
		default:
			tables[name] = w.draw(name, len(w.chances), repeats, trials.BaselineArm, trials.CandidateArm)
		}
	}
	return tables
}

// draw runs the first few cases.
func (w world) draw(run string, cases, repeats int, arms ...trials.Arm) string {
	var table strings.Builder
	table.WriteString("run,arm,case,repeat,passed,total,model,tokens\n")
	for _, arm := range arms {
		for i, chance := range w.chances[:cases] {
			tokens := 1800
			if arm == trials.CandidateArm {
				chance, tokens = w.edited(i, chance)
			}
			for repeat := 1; repeat <= repeats; repeat++ {
				fmt.Fprintf(&table, "synthetic-%s-%s,%s,task-%02d,%d,%d,%d,synthetic-model,%d\n",
					w.Skill, run, arm, i+1, repeat, w.passes(chance), checks, tokens+w.random.IntN(400))
			}
		}
	}
	return table.String()
}

// edited returns a case's chance after the edit, and the fewest tokens that a run takes.
func (w world) edited(i int, chance float64) (_ float64, tokens int) {
	switch {
	case w.shortens:
		return chance, 1100
	case w.breaks && i == 0:
		return 0.2, 1900
	}
	return chance + w.cures*(1-chance), 1900
}

func (w world) passes(chance float64) (n int) {
	for range checks {
		if w.random.Float64() < chance {
			n++
		}
	}
	return n
}
