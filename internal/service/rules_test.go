package service_test

import (
	"bytes"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func TestAskingEarlyOrPlanningBadlyLocksNothing(t *testing.T) {
	w := registered(t)
	if d := w.decide(first); d.Verdict != trials.NeedsEvidence || d.Reasons[0] != trials.PlanIncomplete {
		t.Errorf("with no plan: %s %v", d.Verdict, d.Reasons)
	}
	if plan, err := w.plan(first, 0); err != nil || plan.PlanStatus != trials.Deficient {
		t.Errorf("with too few tests: %s, %v", plan.PlanStatus, err)
	}
	w.refuses("plan-not-ready", w.record(first, trials.InitialPhase, reviewer, phaseCases))
	w.decide(first)
	if d := w.attempt(first, 1, phaseCases); d.Verdict != trials.ShadowAccepted || d.Attempt != 1 {
		t.Errorf("in the end: %s on attempt %d", d.Verdict, d.Attempt)
	}
	w.must(w.validate())
}

func TestRetriesAddNothing(t *testing.T) {
	w := registered(t)
	w.attempt(first, 1, phaseCases)
	before := w.read(ledger.LogFile)
	w.open(first.Run)
	w.must(w.register(first, "edit"))
	if d := w.attempt(first, 1, phaseCases); !d.Retry || d.Verdict != trials.ShadowAccepted || !bytes.Equal(before, w.read(ledger.LogFile)) {
		t.Error("saying everything again changed the ledger or the answer")
	}
}

func TestOneObservationCountsOnce(t *testing.T) {
	w := registered(t)
	sameID, sameArtifact, otherProducer := receipt(3), receipt(3), receipt(1)
	sameID.EvidenceID, sameArtifact.Artifact, otherProducer.Producer = receipt(1).EvidenceID, receipt(2).Artifact, maker
	for _, r := range []patterns.Receipt{sameID, sameArtifact, otherProducer} {
		w.refuses("duplicate-evidence", second(w.ingest(first.Run, r)))
	}
	w.must(w.init("run-two"))
	if added, err := w.ingest("run-two", receipt(1), receipt(1)); added != 1 || err != nil {
		t.Errorf("another run took %d, %v", added, err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestAFinalDecisionShutsTheDoor(t *testing.T) {
	w := registered(t)
	if d := w.attempt(first, 1, 0); d.Verdict != trials.Rejected {
		t.Fatal(d.Verdict)
	}
	w.refuses("decision-final", second(w.ingest(first.Run, receipt(3))))
	w.refuses("decision-final", second(w.plan(first, 2)))
	w.refuses("decision-final", w.record(first, trials.InitialPhase, reviewer, phaseCases))
	w.refuses("duplicate-candidate", w.register(service.Target{Run: first.Run, Candidate: "candidate-renamed"}, "edit"))
}

func TestWhatIsRefusedOnTheWay(t *testing.T) {
	w := registered(t)
	other := service.Target{Run: first.Run, Candidate: "candidate-two"}
	w.refuses("run-not-found", second(w.ingest("run-none", receipt(1))))
	w.refuses("unchanged-candidate", w.register(other, "baseline"))
	w.refuses("duplicate-candidate", w.register(first, "another edit"))
	w.refuses("candidate-not-found", second(w.plan(other, 1)))
	w.must(second(w.plan(first, 1)))
	w.refuses("plan-final", second(w.plan(first, 2)))
	w.refuses("self-review", w.record(first, trials.InitialPhase, contracts.Actor{ID: maker.ID, Lineage: "ci"}, phaseCases))
	w.refuses("self-review", w.record(first, trials.InitialPhase, contracts.Actor{ID: "you", Lineage: maker.Lineage}, phaseCases))
	w.refuses("phase-order", w.record(first, trials.ConfirmationPhase, reviewer, phaseCases))
	w.must(w.record(first, trials.InitialPhase, reviewer, phaseCases))
	w.refuses("duplicate-result", w.record(first, trials.InitialPhase, reviewer, 2))

	w.must(w.register(other, "two"))
	w.refuses("ambiguous-candidate", w.try(func(s service.Session) error { return second(s.Decide(service.Target{})) }))
	w.must(w.register(service.Target{Run: first.Run}, "three"))
	w.refuses("candidate-limit", w.register(service.Target{Run: first.Run}, "four"))
	for n := 3; n <= 4; n++ {
		r := receipt(n)
		r.Signature.Symptom = r.EvidenceID
		w.must(second(w.ingest(first.Run, r)))
	}
	w.refuses("pattern-limit", second(w.compile(first.Run)))
	w.must(second(w.ingest(first.Run, receipts(5, 1000)...)))
	w.refuses("evidence-limit", second(w.ingest(first.Run, receipt(1001))))
	w.must(w.validate())
}

func TestACandidateStaysBoundToTheEvidenceThatItCites(t *testing.T) {
	w := newWorld(t)
	w.open(first.Run)
	before, _ := w.compile(first.Run)
	w.must(second(w.ingest(first.Run, receipt(3))))
	after, err := w.compile(first.Run)
	if err != nil || after.Patterns[0].ID == before.Patterns[0].ID || after.Patterns[0].Evidence != 3 {
		t.Fatalf("more evidence gave %+v, %v", after.Patterns, err)
	}
	w.must(w.register(first, "edit", before.Patterns[0].ID))
	w.must(w.validate())
}

func TestAttemptsAreCountedAcrossRunsUntilAnAcceptance(t *testing.T) {
	w := registered(t)
	one := w.attempt(first, 1, 1)
	if !one.Because(trials.Inconclusive) {
		t.Fatal(one.Reasons)
	}
	if plan, err := w.plan(first, 1); err != nil || plan.PlanStatus != trials.Deficient {
		t.Errorf("with no fresh case: %s, %v", plan.PlanStatus, err)
	}
	two := w.attempt(first, 2, 0)

	again, later := service.Target{Run: "run-two", Candidate: first.Candidate}, service.Target{Run: "run-two", Candidate: "candidate-later"}
	w.open(again.Run)
	w.must(w.register(again, "edit"))
	three := w.attempt(again, 3, phaseCases)
	w.must(w.register(later, "later"))
	four := w.attempt(later, 1, phaseCases)
	if got := []int{one.Attempt, two.Attempt, three.Attempt, four.Attempt}; !slices.Equal(got, []int{1, 2, 3, 1}) {
		t.Errorf("the attempts were %v", got)
	}
	if three.Verdict != trials.ShadowAccepted || !slices.Equal(three.RejectedIn, []string{first.Run}) {
		t.Errorf("the third is %s, and shows rejections in %v", three.Verdict, three.RejectedIn)
	}
	w.must(w.validate())
}

func TestLabFindingsVetoOnlyWhatTheBaselineLacks(t *testing.T) {
	blocking := func(count int) []state.LabFinding {
		return []state.LabFinding{{RuleID: "SAFE-001", Count: count, Blocking: true}}
	}
	for name, c := range map[string]struct {
		baseline  []state.LabFinding
		candidate [][]state.LabFinding
		want      trials.Verdict
	}{
		"a warning":             {nil, [][]state.LabFinding{{{RuleID: "LINK-001", Count: 1}}}, trials.ShadowAccepted},
		"an inherited error":    {blocking(2), [][]state.LabFinding{blocking(2)}, trials.ShadowAccepted},
		"one more of them":      {blocking(2), [][]state.LabFinding{blocking(3)}, trials.Rejected},
		"and then a clean bill": {nil, [][]state.LabFinding{blocking(1), nil}, trials.Rejected},
	} {
		w := registered(t)
		lab := func(content string, findings []state.LabFinding) {
			w.must(w.try(func(s service.Session) error {
				_, _, err := store.SubmitValue(s.Store, state.Lab, "", state.LabReport{
					SchemaVersion: 1, Tool: "check", Skill: "demo", Digest: digest(content), Verdict: "REVISE", Findings: findings,
				})
				return err
			}))
		}
		lab("baseline", c.baseline)
		for _, findings := range c.candidate {
			lab("edit", findings)
		}
		if d := w.attempt(first, 1, phaseCases); d.Verdict != c.want {
			t.Errorf("%s: %s, want %s", name, d.Verdict, c.want)
		}
		lab("edit", blocking(9))
		if d := w.decide(first); d.Verdict != c.want || c.want == trials.ShadowAccepted && len(d.LateVetoes) != 1 {
			t.Errorf("%s: after a late finding, %s with %v", name, d.Verdict, d.LateVetoes)
		}
		w.must(w.validate())
	}
}

func TestATrialDoesNotReviveAnInconclusivePlan(t *testing.T) {
	w := registered(t)
	w.attempt(first, 1, 1)
	w.must(w.try(func(s service.Session) error {
		c, err := s.Candidate(first)
		if err != nil {
			return err
		}
		spec := blindtest.Spec(4)
		spec.Skill, spec.CandidateProposer = c.Skill, c.Proposer
		_, sealed, err := blind.Seal(spec, blind.Salt{1}, contracts.DefaultAlpha(), new(c.Binding()))
		if err == nil {
			_, _, err = store.SubmitValue(s.Store, state.TrialSeal, first.Run, sealed.Pledge())
		}
		return err
	}))
	if d := w.decide(first); !d.Because(trials.Inconclusive) || !d.Because(trials.TrialUnresolved) {
		t.Errorf("with the trial open: %v", d.Reasons)
	}
	if plan, err := w.plan(first, 2); err != nil || plan.Attempt != 2 {
		t.Errorf("the next plan is attempt %d, %v", plan.Attempt, err)
	}
	w.must(w.validate())
}
