//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"

	"evolve/bench/synth"
)

// tryRounds is how long a try lasts, since its arms never differ.
const tryRounds = 5

// writeTry writes two versions of a skill, with evals for an agent that answers at once.
func writeTry(s *stage, cases int) {
	s.writeSkill("old", theSkill, "List the changes.")
	s.writeSkill("new", theSkill, "List the changes, with examples.")
	s.write("new/evals/evals.json", func(w *bufio.Writer) {
		fmt.Fprintf(w, `{"skill_name": %q, "evals": [`, theSkill)
		for i := range cases {
			fmt.Fprintf(w, `%s{"id": %d, "prompt": "Write the notes of release %[2]d.", `+
				`"assertions": [{"type": "contains", "value": "notes"}, {"type": "contains", "value": "upgrade"}]}`, synth.Comma(i), i)
		}
		fmt.Fprint(w, "]}")
	})
}

// timeTry times the lab, and with it the starting of its agent.
func timeTry(s *stage, name string, cases int, flags string) {
	writeTry(s, cases)
	runs := 2 * cases * tryRounds
	cost := s.run("evolve-lab try new --against old --yes --json --fail-on worse --max-runs %d %s --harness command -- echo notes", runs, flags)
	s.note(fmt.Sprintf("%s, %d rounds", name, tryRounds), cost)
	expect(s.bench, "runs of the try", s.reply().Runs, runs)
}

func try(s *stage, p past) {
	s.withClient("store", func(c *client) { c.relive(p) })
	timeTry(s, "evolve-lab try", p.cases, "")
}

// tryOnBranch keeps the ledger on the branch of an origin that is a local folder, and signs each push.
func tryOnBranch(s *stage, p past) {
	const store = "skills/" + theSkill
	s.withClient(store, func(c *client) { c.relive(p) })
	s.git("init --bare origin")
	s.git("init")
	s.git("remote add origin " + s.path("origin"))
	s.git("add --force " + store + "/ledger.jsonl " + store + "/head")
	s.git("-c user.name=bench -c user.email=bench@example.com commit --no-gpg-sign --message Ledger")
	s.git("push origin HEAD:refs/heads/ledgers")
	s.run("evolve key --new team.key")
	timeTry(s, "evolve-lab try --ledger-branch", p.cases, "--ledger-branch ledgers --signing-key team.key")
	s.git("--git-dir origin cat-file -e ledgers~2") // the plan was pushed, and then the results
}

func (s *stage) git(args string) {
	if s.err != nil {
		return
	}
	cmd := exec.CommandContext(s.ctx, "git", strings.Fields(args)...)
	cmd.Dir = s.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		s.check(fmt.Errorf("git %s: %w\n%s", args, err, output))
	}
}
