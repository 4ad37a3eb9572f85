//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
)

func TestTheRecipesOfTheCIPage(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	buildEvolve(t, filepath.Join(m.dir, "bin"))
	m.sh(0, testenv.Recipe(t, "team-key"))

	gate := "cd clone && " + strings.TrimSpace(testenv.Recipe(t, "gate")) + ` --harness command -- sh -c 'cat "$EVOLVE_SKILL_DIR/SKILL.md"'`
	for line, status := range map[string]int{"good too": 0, "bad": 1} {
		m.propose("edit", "notes", line)
		m.checkOut("edit", "clone")
		m.sh(status, gate, "EVOLVE_SIGNING_KEY="+m.read("team.key"))
		m.expect(m.read("clone/summary.md"), "`skills/notes`")
	}

	auditing := "rm -rf ledgers\n" + testenv.Recipe(t, "audit-branch")
	m.expect(m.sh(0, "rm team.key\n"+auditing, "REPOSITORY=origin"), "VALID")
	m.expect(m.sh(0, `evolve status --state-root "$PWD/ledgers/skills/notes"`), "notes")
	m.expect(m.sh(4, "evolve key --new other.key >team.pub\n"+auditing, "REPOSITORY=origin"), "signer-mismatch")

	m.propose("edit", "notes", "bad")
	m.checkOut("edit", "clone")
	testenv.Write(t, m.dir, "clone/run-evals", `#!/bin/sh
		echo case,score; seq -f "case-%g,$(grep -c good "$2/SKILL.md")" 8`)
	m.sh(1, "cd clone\n"+testenv.Recipe(t, "compare-in-ci"))
	m.expect(m.read("clone/summary.md"), "WORSE")
}
