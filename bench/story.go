//go:build unix

package main

import (
	"fmt"
	"strings"

	"evolve/bench/synth"
)

const (
	theSkill   = "release-notes"
	usualCases = 43
)

// A story takes one skill through the commands, in one store. Its steps return what they cost.
type story struct {
	*bench
	store, skill string
	cases, edits int
}

func (b *bench) story(store, skill string) *story {
	return &story{bench: b, store: store, skill: skill, cases: usualCases}
}

func (s *story) runID() string { return "run-" + s.skill }

// evolve runs a command on the story's run.
func (s *story) evolve(format string, args ...any) sample {
	return s.run("evolve %s --run-id %s --state-root=%s", fmt.Sprintf(format, args...), s.runID(), s.store)
}

// onCandidate runs a command on the story's latest candidate.
func (s *story) onCandidate(format string, args ...any) sample {
	return s.evolve("%s --candidate-id candidate-edit-%d", fmt.Sprintf(format, args...), s.edits)
}

// writeSkill writes a skill that passes the lab's checks.
func (b *bench) writeSkill(dir, name, body string) {
	b.writef(dir+"/SKILL.md", "---\nname: %s\ndescription: Writes the release notes of %[1]s. Use when the user prepares a release of it.\n---\n# %[1]s\n\n%s\n",
		name, strings.TrimSpace(body))
}

func (s *story) open() sample {
	s.writeSkill("baseline", s.skill, "List the changes.")
	return s.evolve("init --skill baseline --by me@laptop")
}

// table writes new results, and returns their file.
func (s *story) table(name string, arms ...string) string {
	s.write(name+".csv", synth.Results{Run: fmt.Sprint(s.skill, name, s.edits), Cases: s.cases, Arms: arms}.CSV)
	return name + ".csv"
}

// observe ingests two producers' results, which makes a pattern eligible.
func (s *story) observe() sample {
	s.evolve("ingest --results %s --by me@laptop", s.table("laptop", synth.Baseline))
	cost := s.evolve("ingest --results %s --by nightly@ci --json", s.table("nightly", synth.Baseline))
	expect(s.bench, "rows ingested", s.reply().Ingested, s.cases*synth.Repeats)
	return cost
}

// register names a new edit as a candidate.
func (s *story) register(flags string) sample {
	s.edits++
	s.writeSkill("edited", s.skill, fmt.Sprintf("List the changes, with %d examples.", s.edits))
	return s.onCandidate("register --skill edited --by me@laptop %s", flags)
}

func (s *story) plan(flags string) sample {
	return s.onCandidate("plan --results %s --seed bench %s", s.table("chooser", synth.Baseline), flags)
}

// recordRound records one run of each case, which leaves the test open.
func (s *story) recordRound() sample {
	return s.onCandidate("record --by nightly@ci --where repeat=1 %s", s.table("first", synth.Baseline, synth.Candidate))
}

// recordSuite records every repeat, which brings the test to its finding.
func (s *story) recordSuite() sample {
	return s.onCandidate("record --by nightly@ci %s", s.table("second", synth.Baseline, synth.Candidate))
}

func (s *story) decide(want string) sample {
	cost := s.onCandidate("decide --json")
	expect(s.bench, "the decision", s.reply().Decision, want)
	return cost
}

// entries returns the length of the ledger.
func (s *story) entries() int {
	var status struct { // a reply would take its list of runs for a count
		Entries int `json:"entries"`
	}
	s.evolve("status --json")
	s.decode("stdout", &status)
	return status.Entries
}
