//go:build unix

package main

import (
	"bufio"
	"fmt"

	"evolve/bench/synth"
)

// tryRounds is how long a try lasts, since its arms never differ.
const tryRounds = 10

// writeTry writes two versions of a skill, with evals for an agent that answers at once.
func writeTry(s *stage, cases, edit int) {
	s.writeSkill("old", theSkill, "List the changes.")
	s.writeSkill("new", theSkill, fmt.Sprintf("List the changes, with %d examples.", edit))
	s.write("new/evals/evals.json", func(w *bufio.Writer) {
		fmt.Fprintf(w, `{"skill_name": %q, "evals": [`, theSkill)
		for i := range cases {
			fmt.Fprintf(w, `%s{"id": %d, "prompt": "Write the notes of release %[2]d.", `+
				`"assertions": [{"type": "contains", "value": "notes"}, {"type": "contains", "value": "upgrade"}]}`, synth.Comma(i), i)
		}
		fmt.Fprint(w, "]}")
	})
}

// runTry returns what the lab costs, with the starting of its agent.
func runTry(s *stage, runs int, flags string) sample {
	cost := s.run("evolve-lab try new --against old --yes --json --fail-on worse --max-runs %d %s --harness command -- echo notes", runs, flags)
	expect(s.bench, "runs of the try", s.reply().Runs, runs)
	return cost
}

func try(s *stage, p past) {
	s.withClient("store", func(c *client) { c.relive(p) })
	writeTry(s, p.cases, 0)
	s.note(fmt.Sprintf("evolve-lab try, %d rounds", tryRounds), runTry(s, 2*p.cases*tryRounds, ""))
}
