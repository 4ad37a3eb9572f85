//go:build unix

package main

import (
	"bufio"
	"fmt"

	"evolve/bench/synth"
)

var scenes = []row[scene]{
	{name: "test", job: scene{8, "cases of a test", func(s *stage, n int) { sequentialTest(s, past{cases: n, batches: 5}) }}},
	{name: "batches", job: scene{15, "rounds of 8 cases", func(s *stage, n int) { sequentialTest(s, past{cases: 8, batches: n}) }}},
	{name: "edits", job: scene{20, "earlier tests of 240 runs", func(s *stage, n int) { sequentialTest(s, past{cases: 8, batches: 15, edits: n}) }}},
	{name: "noisy", job: scene{40, "noisy cases, 5 repeats", func(s *stage, n int) { noisy(s, n, 5) }}},
	{name: "repeats", job: scene{10, "repeats of 8 noisy cases", func(s *stage, n int) { noisy(s, 8, n) }}},
	{name: "versions", job: scene{10, "versions of 20 cases", func(s *stage, n int) { versions(s, n, 20) }}},
	{name: "suite", job: scene{40, "cases in 5 versions", func(s *stage, n int) { versions(s, 5, n) }}},
	{name: "try", job: scene{8, "cases of a try", func(s *stage, n int) { try(s, past{cases: n}) }}},
	{name: "retry", job: scene{20, "earlier tests of 240 runs", func(s *stage, n int) { try(s, past{cases: 8, batches: 15, edits: n}) }}},
	{name: "branch", job: scene{10, "earlier tests of 240 runs", func(s *stage, n int) { tryOnBranch(s, past{cases: 8, batches: 15, edits: n}) }}},
	{name: "results", job: scene{800, "cases", results}},
	{name: "transcripts", job: scene{100, "transcripts", func(s *stage, n int) { transcripts(s, n, 50) }}},
	{name: "turns", job: scene{2000, "turns of a transcript", func(s *stage, n int) { transcripts(s, 1, n) }}},
	{name: "cases", job: scene{1000, "cases, 40 of them planned", func(s *stage, n int) { decision(s, n, 20) }}},
	{name: "plan", job: scene{40, "planned cases", func(s *stage, n int) { decision(s, n+3, n/2) }}},
	{name: "receipts", job: scene{10_000, "receipts", manyReceipts}},
	{name: "runs", job: scene{10, "decided runs", manyRuns}},
	{name: "candidates", job: scene{5, "candidates", manyCandidates}},
	{name: "trial", job: scene{100, "cases of a trial", trial}},
	{name: "skills", job: scene{50, "skills", manySkills}},
	{name: "files", job: scene{50, "files of a skill", manyFiles}},
	{name: "sections", job: scene{200, "sections of a file", longFile}},
	{name: "outputs", job: scene{5000, "items of output", outputs}},
	{name: "scenarios", job: scene{20, "scenarios", scenarios}},
}

func results(s *stage, n int) {
	r := synth.Results{Run: "synthetic", Cases: n, Arms: []string{synth.Baseline, synth.Candidate}}
	for _, format := range []struct {
		file  string
		write func(*bufio.Writer)
	}{{"table.csv", r.CSV}, {"floats.jsonl", r.JSONLines}, {"promptfoo.json", r.Promptfoo}, {"benchmark.json", r.SkillCreator}} {
		s.write(format.file, format.write)
		s.time("evolve results --json " + format.file)
		expect(s.bench, "rows of "+format.file, s.reply().Rows, r.Rows())
		s.time("evolve compare --json " + format.file)
		expect(s.bench, "wins in "+format.file, s.reply().Wins, n-3)
	}
	s.time("evolve compare table.csv --out compare.html")
}

func transcripts(s *stage, files, turns int) {
	for i := range files {
		s.write(fmt.Sprintf("transcripts/%d.jsonl", i), synth.Transcript(i, turns, theSkill))
	}
	s.story("store", theSkill).open()
	s.time("evolve ingest --transcripts transcripts --by me@laptop --json")
	expect(s.bench, "transcripts ingested", s.reply().Ingested, files)
}

// decision tells a whole story.
func decision(s *stage, cases, planned int) {
	story := s.story("store", theSkill)
	story.cases = cases
	story.open()
	s.note("ingest --results", story.observe())
	story.evolve("compile")
	story.register("")
	s.note("plan --results", story.plan(fmt.Sprint("--cases ", planned)))
	s.time("evolve plan --todo")
	story.recordRound()
	s.note("record", story.recordSuite())
	s.note("decide", story.decide("SHADOW_ACCEPTED"))
	s.time("evolve report --out report.html")
}

// history times the commands that read or copy a whole ledger.
func history(s *stage, run string) {
	s.time("evolve status")
	s.time("evolve log")
	s.time("evolve doctor")
	s.note("report --out report.html", s.run("evolve report --out report.html --run-id %s", run))
	s.time("evolve checkpoint --out checkpoint")
	s.time("evolve export --out bundle")
	s.time("evolve audit bundle --checkpoint checkpoint")
	s.note("restore bundle", s.run("evolve restore bundle --state-root=restored"))
	s.time("evolve validate --json")
	entries := s.reply().Entries
	s.run("evolve validate --json --state-root=restored")
	expect(s.bench, "entries restored", s.reply().Entries, entries)
	s.remove("store/index.db")
	s.note("status, rebuilding the cache", s.run("evolve status"))
}

func manyReceipts(s *stage, n int) {
	story := s.story("store", theSkill)
	story.open()
	story.evolve("ingest %s", s.input(n))
	s.note("ingest, all duplicates", story.evolve("ingest %s", s.input(n)))
	s.time("evolve compile")
	s.time("evolve log --receipts --json")
	s.time("evolve export --receipts")
	history(s, story.runID())
	s.verify(evolve, "store", n)
}

func manyRuns(s *stage, n int) {
	var story *story
	for i := range n {
		story = s.story("store", fmt.Sprint("skill-", i))
		opened := story.open()
		story.observe()
		story.evolve("compile")
		registered, planned := story.register(""), story.plan("")
		story.recordRound()
		recorded, decided := story.recordSuite(), story.decide("SHADOW_ACCEPTED")
		if i == n-1 {
			s.note("init", opened)
			s.note("register", registered)
			s.note("plan --results", planned)
			s.note("record", recorded)
			s.note("decide", decided)
		}
	}
	history(s, story.runID())
}

func manyCandidates(s *stage, n int) {
	story := s.story("store", theSkill)
	story.open()
	story.observe()
	story.evolve("compile")
	for i := range n {
		registered, planned, recorded, decided := story.register(""), story.plan(""), story.recordRound(), undecided(story)
		if i == n-1 {
			s.note("register", registered)
			s.note("plan --results", planned)
			s.note("record", recorded)
			s.note("decide", decided)
		}
	}
	history(s, story.runID())
}
