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

// The ledger holds any producer to these rules, not only the lab.
func TestTheLedgersRules(t *testing.T) {
	s, err := store.Open(t.Context(), store.Options{Root: filepath.Join(testenv.TempDir(t), "store"), Mode: store.Create})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	kept, err := Keep(service.Session{Store: s}, []*Sample{sampleOf(sound), sampleOf(sound)}, Keeping{UpdateBaseline: true})
	if err != nil {
		t.Fatal(err)
	}
	current := kept.Results[1].ComparedWith + 1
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
		e.ComparedWith = current
		tc.spoil(&e)
		if _, _, err := store.SubmitValue(s, state.Outputs, "", e); !fault.Is(err, tc.code) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
