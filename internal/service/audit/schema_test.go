package audit_test

import (
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
	"evolve/internal/state/replay"
	"evolve/ledger"
	"evolve/ledger/ledgertest"
	"evolve/schemas"
)

// The rules take any lab report, so only its schema can refuse this one.
func TestReplayHoldsAStoredRequestToItsSchema(t *testing.T) {
	for tool, refused := range map[string]bool{"check": false, "another": true} {
		disk := ledgertest.New(t.TempDir())
		testenv.Check(t, ledger.Create(disk))
		w := testenv.Must(ledger.OpenWriter(t.Context(), disk))
		defer w.Close()
		payload := schemas.Canonical(map[string]any{
			"request": state.LabReport{SchemaVersion: 1, Tool: tool, Skill: "demo", Digest: contracts.Sum(nil), Verdict: "REVISE"},
			"outcome": struct{}{},
		})
		testenv.Must(w.Stage(state.Lab.Name, "", state.Rules, payload, time.Now()))
		testenv.Check(t, w.Commit())
		_, err := replay.Verify(t.Context(), w.From(ledger.Head{}), w.Head(), replay.Options{})
		if fault.Is(err, "state-invalid") != refused || err != nil && !refused {
			t.Errorf("%s: %v", tool, err)
		}
	}
}
