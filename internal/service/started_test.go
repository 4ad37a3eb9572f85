package service_test

import (
	"fmt"
	"strings"
	"sync/atomic"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

// edit asks for a test of some content against the baseline, on the cases a, b and c.
func edit(content string, by contracts.Actor) service.StartRequest {
	return service.StartRequest{
		Skill: "demo", Baseline: digest("baseline"), Candidate: digest(content), Seed: "1",
		Cases: []service.StartCase{{ID: "a"}, {ID: "b"}, {ID: "c"}}, Terms: seqplan.Terms{Runner: by},
	}
}

// A test is one that was started, with who runs it.
type test struct {
	world
	service.PlanReply
	by contracts.Actor
}

func (w world) tryStart(req service.StartRequest) (test, error) {
	reply, err := service.Ask(w.try, func(s service.Session) (service.PlanReply, error) { return s.Start(req) })
	return test{w, reply, req.Runner}, err
}

func (w world) start(req service.StartRequest) test {
	w.Helper()
	started, err := w.tryStart(req)
	w.must(err)
	return started
}

func (x test) target() service.Target { return service.Target{Run: x.RunID, Candidate: x.CandidateID} }

// scores gives, by case, the two arms' results: 1, 0, or R for a rate limit. The
// empty key stands for every other case.
type scores map[string]string

var (
	gain    = scores{"": "01"}
	loss    = scores{"": "10"}
	same    = scores{"": "11"}
	runsRun atomic.Int64
)

func row(testID string, result byte) evals.Row {
	r := evals.Row{Case: testID, Label: testID, Repeat: 1, Run: fmt.Sprint(runsRun.Add(1)), Error: trials.RateLimit}
	if result != 'R' {
		r.Scored, r.Score, r.Error = true, stats.NewRatio(int64(result-'0'), 1), ""
	}
	return r
}

// offer runs each of the cases once on each arm.
func (x test) offer(s scores, cases ...string) evidence.Offer {
	var baseline, candidate evals.List
	for _, id := range cases {
		pair, named := s[id]
		if !named {
			pair = s[""]
		}
		baseline, candidate = append(baseline, row(id, pair[0])), append(candidate, row(id, pair[1]))
	}
	return evidence.Offer{By: x.by, Baseline: evals.Arm{Rows: baseline, Name: "old"}, Candidate: evals.Arm{Rows: candidate, Name: "new"}}
}

func (x test) record(offer evidence.Offer) (service.RecordReply, error) {
	return service.Ask(x.try, func(s service.Session) (service.RecordReply, error) { return s.RecordRows(x.target(), offer) })
}

func (x test) todo(budget trials.Budget) service.TodoReply {
	x.Helper()
	reply, err := service.Ask(x.try, func(s service.Session) (service.TodoReply, error) { return s.Todo(x.target(), x.by, budget) })
	x.must(err)
	return reply
}

// finish runs whatever the test asks for, until it asks for nothing.
func (x test) finish(s scores) trials.Assessment {
	x.Helper()
	for {
		a := x.todo(trials.Budget{Width: 12}).Assessment
		if len(a.Owed) == 0 {
			return a
		}
		var cases []string
		for _, owed := range a.Owed {
			cases = append(cases, owed.TestID)
		}
		x.must(second(x.record(x.offer(s, cases...))))
	}
}

func (x test) expect(want string) service.DecideReply {
	x.Helper()
	d := x.decide(x.target())
	if got := fmt.Sprint(d.Finding, " ", d.Verdict, " ", strings.Join(d.Reasons, " ")); got != want {
		x.Errorf("got %s, want %s", got, want)
	}
	x.must(schemas.Get("decision").Verify(schemas.Canonical(d.Decision)))
	return d
}
