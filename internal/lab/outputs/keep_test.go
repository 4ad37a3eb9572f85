package outputs

import (
	"path/filepath"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store"
)

const here, elsewhere ProjectID = "aaaaaaaaaaaa", "bbbbbbbbbbbb"

func newStore(t *testing.T) *store.Store {
	s := testenv.Must(store.Open(t.Context(), store.Options{Root: filepath.Join(testenv.TempDir(t), "store"), Mode: store.Create}))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestABaselineOfNoProjectServesUntilAProjectHasItsOwn(t *testing.T) {
	s := service.Session{Store: newStore(t)}
	if err := s.RecordOutput(baselineOf(t, sampleOf(withData("1"))).Request); err != nil {
		t.Fatal(err)
	}
	for i, step := range []struct {
		Keeping
		data, want string
	}{
		{Keeping{Project: here}, "2", Pass},
		{Keeping{Project: here}, "true", Fail},
		{Keeping{Project: elsewhere, UpdateBaseline: true}, "true", Pass},
		{Keeping{Project: elsewhere}, "2", Fail},
		{Keeping{Project: here}, "2", Pass},
		{Keeping{Project: here}, "true", Fail},
	} {
		kept, err := Keep(s, []*Sample{sampleOf(withData(step.data))}, step.Keeping)
		if err != nil || kept.Results[0].Verdict != step.want {
			t.Fatalf("step %d: want %s, got %s, %v", i, step.want, kept.Summary(), err)
		}
	}
}

// The ledger holds any producer to these rules, not only the lab.
func TestTheLedgersRules(t *testing.T) {
	s := newStore(t)
	var current int64
	for range 2 {
		kept := testenv.Must(Keep(service.Session{Store: s}, []*Sample{sampleOf(sound)}, Keeping{Project: here, UpdateBaseline: true}))
		current = kept.Results[0].ComparedWith + 1
	}
	for name, tc := range map[string]struct {
		spoil func(*state.OutputEval)
		code  string
	}{
		"an older baseline": {func(e *state.OutputEval) { e.ComparedWith-- }, "baseline-changed"},
		"no comparison":     {func(e *state.OutputEval) { e.ComparedWith = 0 }, "baseline-changed"},
		"a failed baseline": {func(e *state.OutputEval) { e.Verdict = Fail }, "baseline-invalid"},
		"a broken baseline": {func(e *state.OutputEval) {
			e.Findings = []state.OutputFinding{{Kind: "not_json", Severity: "CRITICAL", Breach: true}}
		}, "baseline-invalid"},
		"text for a key": {func(e *state.OutputEval) { e.Baseline[0].Path = "kim@example.org" }, "schema-value"},
	} {
		e := baselineOf(t, sampleOf(sound)).Request
		e.Skill, e.ComparedWith = here.file(e.Skill), current
		tc.spoil(&e)
		if _, _, err := store.SubmitValue(s, state.Outputs, "", e); !fault.Is(err, tc.code) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
