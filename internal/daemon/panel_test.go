package daemon

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/internal/dev/testenv"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/schemas"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func TestPanelThroughTheSocket(t *testing.T) {
	s := serve(t, options(testenv.TempDir(t), ""))
	s.plan(true)
	var c state.Candidate
	testenv.Check(t, store.View(t.Context(), s.root, func(st *state.State, _ ledger.Head) (err error) {
		c, err = st.Candidate(run, candidate)
		return err
	}))
	spec := blindtest.Spec(4)
	spec.Panel = blindtest.Panel(2)
	packet, sealed, err := blind.Seal(spec, blind.Salt{7, 7}, contracts.DefaultAlpha(), new(c.Binding()))
	testenv.Check(t, err)
	count, err := blind.NewCount(packet, sealed)
	testenv.Check(t, err)
	for _, member := range spec.Panel {
		evaluation := blindtest.Evaluate(packet, sealed, nil)
		evaluation.Evaluator = member
		testenv.Check(t, count.Add(evaluation))
	}
	_, disclosure, err := count.Resolve(nil)
	testenv.Check(t, err)
	send := func(kind string, request any) answer {
		return s.post(inRun+"/entries/"+kind, schemas.Canonical(request))
	}

	send("trial-seal", sealed.Pledge()).has()
	first, last := count.Ballots()[0], count.Ballots()[1]
	send("trial-ballot", first).has(`"waiting_for":[{"actor_id":"judge-2"`)
	first.OutcomeClaimed = true
	send("trial-ballot", first).want(http.StatusConflict, "duplicate-marks")
	send("trial-result", disclosure).want(http.StatusConflict, "panel-waiting")
	stored, err := os.ReadFile(filepath.Join(s.root, "ledger.jsonl"))
	testenv.Check(t, err)
	if seen := string(stored) + s.get(inRun+"/report").has().text + s.get(inRun+"/log").has().text; strings.Contains(seen, sealed.Salt) {
		t.Error("the opening that was refused can be read")
	}
	send("trial-ballot", last).has(`"waiting_for":[]`)
	send("trial-result", disclosure).has(`"decision":"SHADOW_ACCEPTED"`, `"unanimous_cases":4`)
	s.get(inRun + "/validate").has(`"VALID"`)
}
