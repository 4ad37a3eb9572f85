package service_test

import (
	"bytes"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/ledger"
	"evolve/schemas"
	"evolve/trials"
)

func TestTheAuthorTriesAnEditAndThenCI(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	own := w.start(edit("edit", maker))
	own.finish(gain)
	own.expect("BETTER NEEDS_EVIDENCE independent-review-needed")

	review := w.start(edit("edit", reviewer))
	if review.target() != own.target() || review.PlanID == own.PlanID || review.Attempt != 1 || !review.Independent {
		t.Errorf("the reviewer's test is %+v", review.PlanReply)
	}
	review.expect("OPEN NEEDS_EVIDENCE paired-verification-incomplete")
	review.finish(gain)
	if d := review.expect("BETTER SHADOW_ACCEPTED paired-evidence-accepted"); d.Scope != trials.Seen || d.Provenance != trials.Asserted {
		t.Errorf("the scope is %s, and the provenance %s", d.Scope, d.Provenance)
	}

	before := w.read(ledger.LogFile)
	for _, x := range []test{own, review} {
		req := edit("edit", x.by)
		req.Seed, req.Commits.Candidate = "another", "abcdef0"
		slices.Reverse(req.Cases)
		late, err := x.record(x.offer(loss, "a", "b", "c"))
		if again := w.start(req); err != nil || !late.Late || late.Finding != trials.Better || !again.Retry || again.PlanID != x.PlanID {
			t.Errorf("for %s, late results gave %+v, %v, and starting again %s", x.by, late.Found, err, again.PlanID)
		}
	}
	if !bytes.Equal(before, w.read(ledger.LogFile)) {
		t.Error("the ledger changed after the decision")
	}
	w.must(w.validate())
}

func TestAcceptanceWaitsForAPattern(t *testing.T) {
	t.Parallel()
	const lacking, accepted = "BETTER NEEDS_EVIDENCE eligible-pattern-needed", "BETTER SHADOW_ACCEPTED paired-evidence-accepted"
	ingest := func(x test, by contracts.Actor, r evals.Row) {
		x.must(second(x.ingest(x.RunID, evidence.Receipt(r, "demo", by, evals.PassMark{}))))
	}
	for name, c := range map[string]struct {
		other func(x test, counted evals.Row)
		want  string
	}{
		"nobody else":              {func(test, evals.Row) {}, lacking},
		"the author's receipt":     {func(x test, _ evals.Row) { ingest(x, maker, row("a", '0')) }, accepted},
		"a receipt of success":     {func(x test, _ evals.Row) { ingest(x, maker, row("a", '1')) }, lacking},
		"the reviewer's own":       {func(x test, _ evals.Row) { ingest(x, reviewer, row("a", '0')) }, lacking},
		"one row as two producers": {func(x test, counted evals.Row) { ingest(x, maker, counted) }, lacking},
		"a test of another edit":   {func(x test, _ evals.Row) { x.start(edit("other", maker)).finish(gain) }, accepted},
		"a test of another baseline": {func(x test, _ evals.Row) {
			req := edit("other", maker)
			req.Baseline = digest("older")
			x.start(req).finish(gain)
		}, lacking},
	} {
		t.Run(name, func(t *testing.T) {
			req := edit("edit", reviewer)
			req.Proposer = maker
			x := newWorld(t).start(req)
			first := x.offer(gain, "a", "b", "c")
			x.must(second(x.record(first)))
			x.finish(gain)
			c.other(x, first.Baseline.At(0))
			x.expect(c.want)
			x.must(x.validate())
		})
	}
}

func TestAttemptsAreCharged(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	start := func(content string, by contracts.Actor, goal trials.Goal, attempt int, bar float64) test {
		t.Helper()
		req := edit(content, by)
		req.Goal, req.Proposer = goal, maker
		x := w.start(req)
		if x.Attempt != attempt || x.Bar != bar {
			t.Errorf("%s by %s, for %s: attempt %d with the bar %v, want %d and %v", content, by, goal, x.Attempt, x.Bar, attempt, bar)
		}
		return x
	}
	start("one", maker, trials.GoalBetter, 1, 32)
	start("two", maker, trials.GoalBetter, 2, 96)
	start("two", reviewer, trials.GoalBetter, 1, 32) // counted apart
	start("two", maker, trials.GoalNoWorse, 1, 32)
	start("two", maker, trials.GoalBetter, 3, 192) // going back sheds nothing
	start("two", maker, trials.GoalNoWorse, 2, 96)
	start("three", maker, trials.GoalNoWorse, 1, 32) // for each candidate
	start("three", maker, trials.GoalBetter, 4, 320).finish(gain)
	start("four", maker, trials.GoalBetter, 1, 32)
	start("four", reviewer, trials.GoalBetter, 2, 96) // the author's gain resets only their own count
	w.must(w.validate())
}

func TestWhatATestLearnsIsFrozenInTheNext(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.start(edit("one", maker))
	first.finish(scores{"": "01", "b": "10"})
	w.refuses("found-worse", second(w.tryStart(edit("one", reviewer))))
	if d := first.expect("WORSE REJECTED case-broken"); !slices.Equal(d.Broken, []string{"b"}) {
		t.Errorf("it broke %v", d.Broken)
	}

	next := w.start(edit("two", maker))
	w.must(w.try(func(s service.Session) error {
		return s.Store.Read(func(st *state.State) error {
			frozen := state.SequentialPlan.Load(st, next.Plan.Entry.Ref).Outcome
			a, b := frozen.Known["a"], frozen.Known["b"]
			if !slices.Equal(frozen.BrokeBefore, []string{"b"}) || a.Runs == 0 || a.Mean.Sign() != 0 || b.Mean.Float() != 1 {
				t.Errorf("the next plan guards %v, and knows %v", frozen.BrokeBefore, frozen.Known)
			}
			return schemas.Get("sequential-plan").Verify(schemas.Canonical(frozen))
		})
	}))
	if again := w.start(edit("one", reviewer)); again.RunID == first.RunID || again.Candidate.Proposer != maker {
		t.Errorf("the rejected edit is tested again in %s, as %s's", again.RunID, again.Candidate.Proposer)
	}
	w.must(w.validate())
}

func TestTheAuthorsWorseOutweighsAReviewersBetter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	own, review := w.start(edit("edit", maker)), w.start(edit("edit", reviewer))
	own.finish(loss)
	review.finish(gain)
	review.expect("WORSE REJECTED found-worse")
}

func TestScopeIsUnseenOnlyForAReviewersNewCases(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	scope := func(content string, by contracts.Actor, want trials.Scope, cases ...service.StartCase) test {
		t.Helper()
		req := edit(content, by)
		req.Cases, req.Proposer = cases, maker
		x := w.start(req)
		if x.Scope != want {
			t.Errorf("%v by %s are %s", cases, by, x.Scope)
		}
		return x
	}
	one, renamed := service.StartCase{ID: "1", Content: digest("public")}, service.StartCase{ID: "9", Content: digest("public")}
	scope("one", maker, trials.Seen, one)
	scope("one", reviewer, trials.Unseen, service.StartCase{ID: "1", Content: digest("private")})
	scope("two", reviewer, trials.Seen, renamed, service.StartCase{ID: "new"})
	x := scope("three", reviewer, trials.Seen, service.StartCase{ID: "1"})
	w.must(second(w.ingest(x.RunID, receipt(1))))
	scope("four", reviewer, trials.Seen, service.StartCase{ID: "newer"})
}
