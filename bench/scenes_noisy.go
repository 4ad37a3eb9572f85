//go:build unix

package main

import (
	"fmt"
	"strings"

	"evolve/bench/synth"
)

// noisy compares two arms with checks, and finds what fails for two producers.
func noisy(s *stage, cases, repeats int) {
	results := synth.Noisy{Run: 1, Cases: cases, Repeats: repeats, Arms: bothArms}
	s.write("benchmark.json", results.SkillCreator)
	s.note("compare", s.run("evolve compare benchmark.json --json"))
	s.mentions(`"verdict"`)
	s.note("compare --out", s.run("evolve compare benchmark.json --out compare.html"))

	s.story("store", theSkill).open()
	results.Arms = bothArms[:1]
	for i, producer := range []string{"me@laptop", "nightly@ci"} {
		results.Run = 2 + i
		s.write("baseline.json", results.SkillCreator)
		s.note("ingest --results", s.run("evolve ingest --results baseline.json --by %s", producer))
	}
	s.time("evolve compile")
	s.mentions("ELIGIBLE")
}

func versions(s *stage, n, cases int) {
	var files []string
	for i := range n {
		files = append(files, fmt.Sprintf("v%d.json", i+1))
		s.write(files[i], synth.Noisy{Run: i, Cases: cases, Repeats: synth.Repeats, Arms: bothArms}.SkillCreator)
	}
	s.note("history", s.run("evolve history --json %s", strings.Join(files, " ")))
	s.mentions("v%d", n)
	s.note("history --out", s.run("evolve history --out history.html %s", strings.Join(files, " ")))
}
