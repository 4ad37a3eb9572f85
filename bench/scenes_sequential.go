//go:build unix

package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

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
	started := c.reply()
	t := &remoteTest{client: c, past: p, edit: edit, run: "runs/" + started.Run, candidateID: started.Candidate}
	t.candidate = t.run + "/candidates/" + started.Candidate
	return t, cost
}

// send records the test's nth batch, counting from 1.
func (t *remoteTest) send(n int) sample {
	round := synth.Noisy{Run: t.edit*t.batches + n, Cases: t.cases, Repeats: 1}
	cost := t.post(t.run+"/measurements", round.Measurement(t.candidateID, author))
	expect(t.bench, "runs that the daemon recorded", t.reply().Runs, 2*t.cases*n)
	return cost
}

// relive puts the earlier edits in the store.
func (c *client) relive(p past) {
	for edit := range p.edits {
		test, _ := c.startTest(p, edit)
		for n := range p.batches {
			test.send(n + 1)
		}
		c.post(test.candidate+"/decide", nil)
	}
}

// sequentialTest tests one more edit through the daemon, and another through the command line.
func sequentialTest(s *stage, p past) {
	s.withClient("store", func(c *client) {
		c.relive(p)
		testThroughDaemon(s, c, p)
	})
	testThroughCommands(s, p)
}

// testThroughDaemon pauses before each request that it times. The daemon then
// has closed the store, as it has between the batches of a real test.
func testThroughDaemon(s *stage, c *client, p past) {
	const pause = 60 * time.Millisecond
	time.Sleep(pause)
	test, started := c.startTest(p, p.edits)
	s.note("POST start", started)
	for n := 1; n < p.batches; n++ {
		test.send(n)
	}
	time.Sleep(pause)
	s.note("POST measurements", test.send(p.batches))
	for _, request := range []struct{ name, method, route string }{
		{"todo", http.MethodGet, test.candidate + "/todo"},
		{"decide", http.MethodPost, test.candidate + "/decide"},
		{"report", http.MethodGet, test.candidate + "/report?format=html"},
		{"history", http.MethodGet, "skills/" + theSkill + "/history"},
	} {
		time.Sleep(pause)
		s.note(request.method+" "+request.name, c.ask(request.method, request.route, nil))
	}
}

func testThroughCommands(s *stage, p past) {
	s.writeSkill("old", theSkill, "List the changes.")
	s.writeSkill("new", theSkill, "List the changes, with examples.")
	s.write("earlier.csv", synth.Noisy{Run: -1, Cases: p.cases, Repeats: 1, Arms: bothArms[:1]}.CSV)
	s.note("start", s.run("evolve start --baseline old --candidate new --by %s --cases-from earlier.csv --json", author))
	started := s.reply()
	onTest := func(command, flags string) {
		s.note(command, s.run("evolve %s %s --run-id %s --candidate-id %s", command, flags, started.Run, started.Candidate))
	}
	onTest("plan --todo", "")
	rounds := synth.Noisy{Run: -2, Cases: p.cases, Repeats: p.batches, Arms: bothArms}
	s.write("rounds.csv", rounds.CSV)
	onTest("record", "rounds.csv --json --by "+author.String())
	expect(s.bench, "runs recorded", s.reply().Runs, rounds.Rows())
	onTest("decide", "")
	onTest("report", "--out report.html")
	s.time("evolve status")
	s.note("history --skill", s.run("evolve history --skill %s", theSkill))
	s.time("evolve validate")
}
