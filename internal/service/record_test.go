package service_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/stats"
)

func TestLostAndAbsentRunsNeverHelp(t *testing.T) {
	t.Parallel()
	x := newWorld(t).start(edit("edit", maker))
	offer := x.offer(gain, "a", "b", "c")
	offer.Candidate.Rows = offer.Candidate.Rows.(evals.List)[:2]
	if reply, err := x.record(offer); err != nil || reply.Lost != (trials.Lost{Candidate: 1}) || reply.Runs != 5 {
		t.Errorf("with a row missing: %+v, %v", reply.Found, err)
	}
	a := x.finish(scores{"": "01", "c": "0R"})
	never := slices.IndexFunc(a.Cases, func(c trials.CaseScores) bool { return c.ID == "c" })
	if a.Finding != trials.Open || len(a.Cases[never].Pairs) > 0 || a.MeanGain.Float() != 1 {
		t.Errorf("with a case never scored: %s, with %+v and a gain of %s", a.Finding, a.Cases[never], a.MeanGain)
	}
}

func TestARerunThatReportsOnlyItsGoodRunsHasLostTheRest(t *testing.T) {
	t.Parallel()
	x := newWorld(t).start(edit("edit", maker))
	x.must(second(x.record(x.offer(scores{"": "01", "a": "10"}, "a", "a", "b", "c"))))
	owed := len(x.todo(trials.Budget{}).Assessment.Owed) // all of the case that fell
	offer := x.offer(same, slices.Repeat([]string{"a"}, owed)...)
	offer.Candidate.Rows = offer.Candidate.Rows.(evals.List)[:1]
	if reply, err := x.record(offer); err != nil || owed < 2 || reply.Lost.Candidate != owed-1 {
		t.Errorf("got %+v, %v", reply.Found, err)
	}
}

func TestTheBudgetAndNoGainCanBeGonePast(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	strict := edit("one", maker)
	strict.Goal, strict.Margin = trials.GoalNoWorse, new(stats.NewRatio(1, 1000))
	ties := w.start(strict)
	if a := ties.finish(same); a.Finding != trials.Open || a.Runs != ties.Runs {
		t.Errorf("ties are %s after %d runs of %d", a.Finding, a.Runs, ties.Runs)
	}
	if more := ties.todo(trials.Budget{MaxRuns: ties.Runs + 2}); len(more.Runs) != 2 {
		t.Errorf("two more runs allowed, and %d asked for", len(more.Runs))
	}
	hopeless := w.start(edit("two", maker))
	hopeless.finish(same)
	hopeless.expect("NO_GAIN NEEDS_EVIDENCE no-gain")
	if len(hopeless.todo(trials.Budget{}).Runs) > 0 || len(hopeless.todo(trials.Budget{Resume: true}).Runs) == 0 {
		t.Error("NO_GAIN must ask for runs only when it is resumed")
	}
	reply, err := hopeless.record(hopeless.offer(same, slices.Repeat([]string{"a", "b", "c"}, 80)...))
	if err != nil || !strings.Contains(strings.Join(reply.NextSteps, "\n"), "--resume --max-runs ") {
		t.Errorf("past its budget, NO_GAIN leads to %q, %v", reply.NextSteps, err)
	}
}

func TestOnlyTheLabsOwnRunsAreChecked(t *testing.T) {
	t.Parallel()
	x := newWorld(t).start(edit("edit", maker))
	offer := x.offer(gain, "a", "b", "c")
	offer.MadeByLab = true
	if reply, err := x.record(offer); err != nil || reply.Assessment.Provenance != trials.Checked {
		t.Errorf("the lab's runs are %s, %v", reply.Assessment.Provenance, err)
	}
	if !bytes.Contains(x.read(ledger.LogFile), []byte(`"arms":{"baseline":"old","candidate":"new"}`)) {
		t.Error("the ledger lacks the arms' names")
	}
	claim := onePair(x, 1)
	claim.Provenance = trials.Checked
	x.refuses("schema-keys", x.try(func(s service.Session) error { return second(s.Measure(x.target(), schemas.Canonical(claim))) }))
	x.refuses("schema-keys", x.try(func(s service.Session) error {
		return second(s.Append(state.Request{Kind: state.Measure.Name, Run: x.RunID, Body: schemas.Canonical(claim)}))
	}))
	if reply, err := x.record(x.offer(gain, "a")); err != nil || reply.Assessment.Provenance != trials.Asserted {
		t.Errorf("with one batch from a file they are %s, %v", reply.Assessment.Provenance, err)
	}
	x.must(x.validate())
}

// onePair is the test's n-th batch, of one pair that all but ties, as a client of the daemon sends it.
func onePair(x test, n int) trials.Measurement {
	arm := func(i int) trials.Row {
		return trials.Row{ID: fmt.Sprintf("%032x", 2*n+i), Score: trials.Score{Value: new(stats.NewRatio(int64(500+i*(n%2*2-1)), 1000))}}
	}
	return trials.Measurement{
		SchemaVersion: 1, ID: fmt.Sprint("batch-", n), CandidateID: x.CandidateID, Reviewer: x.by,
		Pairs: []trials.MeasuredPair{{TestID: x.Targeted[n%len(x.Targeted)], Baseline: arm(0), Candidate: arm(1)}},
	}
}

func TestWhoMayRecordInWhichTest(t *testing.T) {
	t.Parallel()
	req := edit("edit", reviewer)
	req.Proposer = maker
	x := newWorld(t).start(req)
	for code, by := range map[string]contracts.Actor{"self-review": maker, "plan-not-found": {ID: "you", Lineage: "desk"}} {
		offer := x.offer(gain, "a")
		offer.By = by
		x.refuses(code, second(x.record(offer)))
	}
	counted := x.offer(gain, "a")
	x.must(second(x.record(counted)))
	own := x.start(edit("edit", maker))
	counted.By = maker
	x.refuses("rows-reused", second(own.record(counted)))
}

func TestALabVetoOutweighsAGoodFinding(t *testing.T) {
	t.Parallel()
	x := newWorld(t).start(edit("edit", maker))
	x.finish(gain)
	x.must(x.try(func(s service.Session) error {
		return s.RecordLab(state.LabReport{
			SchemaVersion: 1, Tool: "check", Skill: "demo", Digest: digest("edit"), Verdict: "REVISE",
			Findings: []state.LabFinding{{RuleID: "SAFE-001", Count: 1, Blocking: true}},
		})
	}))
	x.expect("BETTER REJECTED lab-veto")
}

func TestAModelUpgradeMayKeepTheSkill(t *testing.T) {
	t.Parallel()
	w, req := newWorld(t), edit("baseline", maker)
	w.refuses("unchanged-candidate", second(w.tryStart(req)))
	req.Upgrade = trials.Upgrade{From: "m1", To: "m2"}
	x := w.start(req)
	offer := x.offer(gain, "a")
	offer.Baseline.Rows.(evals.List)[0].Model, offer.Candidate.Rows.(evals.List)[0].Model = "m1", "m2"
	w.must(second(x.record(offer)))
	w.must(w.validate())
}

func TestAPlanFromTheFutureCanBeDatedAgain(t *testing.T) {
	t.Parallel()
	x := newWorld(t).start(edit("edit", maker))
	x.postdateLastEntry(time.Hour)
	dated := func() evidence.Offer {
		offer := x.offer(gain, "a")
		offer.Baseline.Rows.(evals.List)[0].Time = time.Now()
		return offer
	}
	x.refuses("clock-behind-plan", second(x.record(dated())))
	if again := x.start(edit("edit", maker)); again.Retry || again.PlanID != x.PlanID || again.Attempt != 1 {
		t.Errorf("starting again gave attempt %d, %s", again.Attempt, again.PlanID)
	}
	x.must(second(x.record(dated())))
	if next := x.start(edit("other", maker)); next.Attempt != 2 {
		t.Errorf("the next edit is attempt %d", next.Attempt)
	}
	x.must(x.validate())
}

// postdateLastEntry makes it seem that the clock was ahead when that entry was written.
func (w world) postdateLastEntry(by time.Duration) {
	var entries []ledger.Entry
	log, err := store.OpenLog(w.Context(), w.root)
	w.must(err)
	w.must(state.Scan(w.Context(), log.From(ledger.Head{}), ledger.Head{}, log.Head(), "", func(e *ledger.Entry, _ *state.Receipt) error {
		entries = append(entries, *e)
		entries[len(entries)-1].Payload = bytes.Clone(e.Payload)
		return nil
	}))
	w.must(errors.Join(log.Close(), os.RemoveAll(w.root), store.Prepare(w.root), ledger.Create(ledger.Dir(w.root))))
	writer, err := ledger.OpenWriter(w.Context(), ledger.Dir(w.root))
	w.must(err)
	for _, e := range entries[1:] {
		when := e.Time()
		if e.Seq == int64(len(entries)) {
			when = when.Add(by)
		}
		w.must(second(writer.Stage(e.Kind, e.Run, e.Rules, e.Payload, when)))
	}
	w.must(errors.Join(writer.Commit(), writer.Close()))
}
