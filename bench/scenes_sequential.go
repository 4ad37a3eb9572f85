//go:build unix

package main

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"evolve/bench/synth"
	"evolve/contracts"
)

var (
	author   = contracts.Actor{ID: "me", Lineage: "laptop"}
	bothArms = []string{synth.Baseline, synth.Candidate}
)

// A past is what a skill has been through: earlier edits, each tested in so many batches of one round.
type past struct{ cases, batches, edits int }

const editsPerBaseline = 5

// A remoteTest is a sequential test that a client runs.
type remoteTest struct {
	*client
	past
	edit           int
	run, candidate string // its routes
	candidateID    string
}

func (c *client) startTest(p past, edit int) (*remoteTest, sample) {
	var tests []string
	for i := range p.cases {
		tests = append(tests, fmt.Sprintf(`{"test_id": %q}`, synth.CaseName(i)))
	}
	baseline, candidate := contracts.DigestOf(edit/editsPerBaseline), contracts.DigestOf(fmt.Sprint("edit ", edit))
	cost := c.post("start", fmt.Appendf(nil, `{"target_skill": %q, "baseline_sha256": %q, "candidate_sha256": %q, "tests": [%s], `+
		`"by": {"actor_id": %q, "provider_lineage": %q}}`, theSkill, baseline, candidate, strings.Join(tests, ","), author.ID, author.Lineage))
	var started reply
	c.check(json.Unmarshal(c.last, &started))
	t := &remoteTest{client: c, past: p, edit: edit, run: "runs/" + started.Run, candidateID: started.Candidate}
	t.candidate = t.run + "/candidates/" + started.Candidate
	return t, cost
}

// sendBatches returns what the last batch cost.
func (t *remoteTest) sendBatches() (cost sample) {
	for batch := range t.batches {
		round := synth.Noisy{Run: t.edit*t.batches + batch, Cases: t.cases, Repeats: 1}
		cost = t.post(t.run+"/measurements", round.Measurement(t.candidateID, author))
	}
	var recorded reply
	t.check(json.Unmarshal(t.last, &recorded))
	expect(t.bench, "runs that the daemon recorded", recorded.Runs, 2*t.cases*t.batches)
	return cost
}

// relive puts the earlier edits in the store.
func (c *client) relive(p past) {
	for edit := range p.edits {
		test, _ := c.startTest(p, edit)
		test.sendBatches()
		c.post(test.candidate+"/decide", nil)
	}
}

// sequentialTest tests one more edit through the daemon, and another through the command line.
func sequentialTest(s *stage, p past) {
	s.withClient("store", func(c *client) {
		c.relive(p)
		test, started := c.startTest(p, p.edits)
		s.note("POST start", started)
		s.note("POST measurements", test.sendBatches())
		s.note("GET todo", c.get(test.candidate+"/todo"))
		s.note("POST decide", c.post(test.candidate+"/decide", nil))
		s.note("GET report", c.get(test.candidate+"/report?format=html"))
		s.note("GET history", c.get("skills/"+theSkill+"/history"))
	})

	s.writeSkill("old", theSkill, "List the changes.")
	s.writeSkill("new", theSkill, "List the changes, with examples.")
	s.write("earlier.csv", synth.Noisy{Run: -1, Cases: p.cases, Repeats: 1, Arms: bothArms[:1]}.CSV)
	s.note("start", s.run("evolve start --baseline old --candidate new --by %s --cases-from earlier.csv --json", author))
	started := s.reply()
	onTest := func(command, flags string) {
		s.note(command, s.run("evolve %s %s --run-id %s --candidate-id %s", command, flags, started.Run, started.Candidate))
	}
	onTest("plan --todo", "")
	s.write("rounds.csv", synth.Noisy{Run: -2, Cases: p.cases, Repeats: p.batches, Arms: bothArms}.CSV)
	onTest("record", "rounds.csv --json --by "+author.String())
	expect(s.bench, "runs recorded", s.reply().Runs, 2*p.cases*p.batches)
	onTest("decide", "")
	onTest("report", "--out report.html")
	s.time("evolve status")
	s.note("history --skill", s.run("evolve history --skill %s", theSkill))
	s.time("evolve validate")
}
