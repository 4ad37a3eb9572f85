package state_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
	"evolve/trials/stats"
)

const trialRun = "run-trial"

// A trialBench is a store with one registered candidate.
type trialBench struct {
	*store.Store
	t       *testing.T
	binding blind.Binding
}

func newTrialBench(t *testing.T) *trialBench {
	s, err := store.Open(t.Context(), store.Options{Root: filepath.Join(testenv.TempDir(t), "store"), Mode: store.Create})
	b := &trialBench{Store: s, t: t}
	b.check(err)
	t.Cleanup(func() { b.check(s.Close()) })

	some, maker := contracts.Sum(nil), contracts.Actor{ID: "maker", Lineage: "laptop"}
	_, _, err = store.SubmitValue(s, state.Init, trialRun, contracts.Contract{
		SchemaVersion: 1, RunID: trialRun, Project: "app", Skill: "deploy", Mode: contracts.ShadowOnly, CreatedBy: maker,
		Planning: some, Governance: some, Graph: some, MaxEvidence: 2, MaxPatterns: 1, MaxCandidates: 1, MaxTestsPerPhase: 5,
	})
	b.check(err)
	for _, name := range []string{"one", "two"} {
		var r state.Receipt
		_, err = r.Read(nil, trialRun, fmt.Appendf(nil, `{"schema_version": 1, "evidence_id": "evidence-%[1]s", "source_run_id": "run-%[1]s",
			"source_kind": "acceptance", "producer": {"actor_id": "%[1]s", "provider_lineage": "%[1]s"}, "source_artifact_sha256": "%[2]s",
			"signature": {"task_family": "any", "role": "any", "model_family": "any", "runtime": "any", "tool_surface": "any",
			"environment": "any", "symptom": "any", "expected_behavior": "any", "outcome": "failure"}}`, name, contracts.Sum([]byte(name))))
		b.check(err)
		_, err = s.Ingest(trialRun, &r)
		b.check(err)
	}
	compiled, _, err := store.SubmitValue(s, state.Compile, trialRun, struct{}{})
	b.check(err)
	_, _, err = store.SubmitValue(s, state.Register, trialRun, trials.Candidate{
		SchemaVersion: 1, ID: "candidate-one", Skill: "deploy", PatternIDs: []string{compiled.Outcome.Patterns[0].ID}, Applicability: "task-specific",
		ModelFamilies: []string{"any"}, Runtimes: []string{"any"}, ExpectedBehavior: "any", Digest: some, Proposer: maker,
	})
	b.check(err)
	b.check(s.Read(func(st *state.State) error {
		c, err := st.Candidate(trialRun, "candidate-one")
		b.binding = c.Binding()
		return err
	}))
	return b
}

func (b *trialBench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// review seals spec, and returns the two requests of a trial that the candidate loses.
func (b *trialBench) review(spec *blind.Spec) (blind.Pledge, blind.Disclosure) {
	p, s, err := blind.Seal(spec, blind.Salt{1}, contracts.DefaultAlpha(), new(b.binding))
	b.check(err)
	_, d, err := blindtest.Resolve(p, s, blindtest.Evaluate(p, s, func(_ int, _, candidate *blind.Review) { candidate.Score = new(1e-12) }))
	b.check(err)
	return s.Pledge(), *d
}

func TestTrialSealMustFitTheCandidate(t *testing.T) {
	b := newTrialBench(t)
	for name, c := range map[string]struct {
		change func(*blind.Terms)
		code   string
	}{
		"another ledger":    {func(t *blind.Terms) { t.Binding.Entry = contracts.Sum(nil) }, "binding-mismatch"},
		"another digest":    {func(t *blind.Terms) { t.Binding.Candidate = t.Condition }, "binding-mismatch"},
		"a kinder alpha":    {func(t *blind.Terms) { t.Alpha = stats.NewRatio(1, 4) }, "binding-mismatch"},
		"another candidate": {func(t *blind.Terms) { t.Binding.CandidateID = "candidate-two" }, "candidate-not-found"},
		"no binding":        {func(t *blind.Terms) { t.Binding = nil }, "schema-keys"},
		"a secret":          {func(t *blind.Terms) { t.TrialID = "sk-proj-" + "abc" }, "secret-content"},
	} {
		pledge, _ := b.review(blindtest.Spec(4))
		c.change(&pledge.Terms)
		if _, _, err := store.SubmitValue(b.Store, state.TrialSeal, trialRun, pledge); !fault.Is(err, c.code) {
			t.Errorf("%s: got %v, want %s", name, err, c.code)
		}
	}
}

func TestTrialResultIsReplayed(t *testing.T) {
	b := newTrialBench(t)
	pledge, disclosure := b.review(blindtest.Spec(4))
	if _, _, err := store.SubmitValue(b.Store, state.TrialResult, trialRun, disclosure); !fault.Is(err, "trial-not-found") {
		t.Errorf("a result before its seal: %v", err)
	}
	for _, want := range []bool{true, false} {
		if _, added, err := store.SubmitValue(b.Store, state.TrialSeal, trialRun, pledge); err != nil || added != want {
			t.Fatalf("sealing: added %v, %v; want %v", added, err, want)
		}
	}
	req, err := state.TrialResult.New(trialRun, disclosure)
	b.check(err)
	b.check(b.Read(func(st *state.State) error {
		j, err := st.Judge(req)
		b.check(err)
		recheck := func(old, changed string) error {
			forged := bytes.Replace(j.Payload, []byte(old), []byte(changed), 1)
			return st.Replay(&ledger.Entry{Kind: req.Kind, Run: trialRun, Rules: state.Rules, Payload: forged}, nil)
		}
		for old, changed := range map[string]string{
			`"REJECTED"`:              `"SHADOW_ACCEPTED"`,
			`"regression":true`:       `"regression":false`,
			`"score":"6"`:             `"score":"0"`,
			`"candidate":"variant_a"`: `"candidate":"variant_b"`,
			`"judge"`:                 `"author"`,
			`"judge",`:                `"judge","note":"free text",`,
		} {
			if err := recheck(old, changed); err == nil || fault.From(err).Exit != fault.Broken {
				t.Errorf("replay of %s for %s: %v", changed, old, err)
			}
		}
		return recheck("", "")
	}))
}

// A seal cannot be withdrawn, so the ledger must have room for any result.
func TestLargestTrialResolves(t *testing.T) {
	b := newTrialBench(t)
	pledge, disclosure := b.review(blindtest.OutcomeSpec(blind.MaxCases))
	_, _, err := store.SubmitValue(b.Store, state.TrialSeal, trialRun, pledge)
	b.check(err)
	r, _, err := store.SubmitValue(b.Store, state.TrialResult, trialRun, disclosure)
	if err != nil || r.Outcome.Losses != blind.MaxCases || !r.Outcome.Regression {
		t.Errorf("got %+v, %v", r.Outcome.Vote, err)
	}
}
