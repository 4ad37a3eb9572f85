package daemon

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"evolve/contracts"
	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/signing"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

const (
	inRun       = "/v1/runs/" + run
	candidate   = "candidate-one"
	onCandidate = inRun + "/candidates/" + candidate
)

func sum(text string) contracts.Digest { return contracts.Sum([]byte(text)) }

func (a answer) has(parts ...string) answer {
	a.t.Helper()
	a.want(http.StatusOK, "")
	for _, part := range parts {
		if !strings.Contains(a.text, part) {
			a.t.Fatalf("no %s in %.1000s", part, a.text)
		}
	}
	return a
}

func decode[Reply any](a answer) (reply Reply) {
	a.t.Helper()
	testenv.Check(a.t, json.Unmarshal([]byte(a.has().text), &reply))
	return reply
}

// evidence is two independent producers' sightings of one failure.
func evidence() []byte { return load.AppendReceipt(receiptLines(0, 1), 1000) }

func candidateRecord(pattern string) []byte {
	return fmt.Appendf(nil, `{"schema_version":1,"candidate_id":%q,"target_skill":"release-notes","pattern_ids":[%q],"applicability":"task-specific",
		"supported_model_families":["model-large"],"supported_runtimes":["agent-runtime"],"expected_behavior":"lists-breaking-changes",
		"candidate_sha256":%q,"proposer":{"actor_id":"maker","provider_lineage":"laptop"}}`, candidate, pattern, sum("edited"))
}

func planRequest() []byte {
	var tests []string
	for _, kind := range []string{"targeted", "preservation", "confirmation"} {
		for n := range 5 {
			tests = append(tests, fmt.Sprintf(`{"test_id":"test-%s-%d","kind":%[1]q,"task_family":"release-notes","model_family":"model-large","runtime":"agent-runtime",
				"tool_surface":"files-and-shell","environment":"continuous-integration","expected_behavior":"lists-breaking-changes","condition_sha256":%[3]q}`, kind, n, sum(fmt.Sprint(kind, n))))
		}
	}
	return fmt.Appendf(nil, `{"candidate_id":%q,"catalog":{"schema_version":1,"tests":[%s]}}`, candidate, strings.Join(tests, ","))
}

// wins reports that the candidate passes all that a phase is owed, and that the
// baseline passes only preservation. It is stated, or else measured.
func wins(todo service.TodoReply, phase trials.Phase, stated bool) []byte {
	var items []string
	for _, owed := range todo.Runs {
		if owed.Phase != phase || owed.Arm != trials.CandidateArm {
			continue
		}
		outcome, score := "FAIL", "0"
		if strings.Contains(owed.TestID, "preservation") {
			outcome, score = "PASS", "1"
		}
		item := fmt.Sprintf(`{"test_id":%q,"baseline":{"row":"%.32s","score":%q},"candidate":{"row":"%.32s","score":"1"}}`,
			owed.TestID, sum("old"+owed.TestID+string(phase)), score, sum("new"+owed.TestID+string(phase)))
		if stated {
			item = fmt.Sprintf(`{"test_id":%q,"baseline_condition_sha256":%q,"candidate_condition_sha256":%[2]q,
				"baseline_outcome":%[3]q,"candidate_outcome":"PASS","attributable":true,"behavior_preserved":true}`, owed.TestID, owed.Condition, outcome)
		}
		items = append(items, item)
	}
	return fmt.Appendf(nil, `{"schema_version":1,"result_id":"result-%s","candidate_id":%q,"phase":%[1]q,"reviewer":{"actor_id":"judge","provider_lineage":"ci"},%[3]q:[%[4]s]}`,
		phase, candidate, map[bool]string{true: "observations", false: "pairs"}[stated], strings.Join(items, ","))
}

func labReport() []byte {
	return schemas.Canonical(state.LabReport{SchemaVersion: 1, Tool: "check", Skill: "release-notes", Digest: sum("edited"), Verdict: "pass"})
}

// A sent is a request to post.
type sent struct {
	path string
	body []byte
}

// plan takes a new store as far as a frozen plan, and returns what is left to send
// for an acceptance.
func (s *served) plan(stated bool) (rest []sent) {
	s.post("/v1/runs", load.Contract(run)).has(`"INITIALIZED"`)
	s.post(toReceipts, evidence()).has().counts(2, 0, 0)
	compiled := decode[service.CompileReply](s.post(inRun+"/compile", nil))
	s.post(inRun+"/candidates", candidateRecord(compiled.Patterns[0].ID)).has(`"CANDIDATE_REGISTERED"`)
	s.post(inRun+"/plans", planRequest()).has(`"plan_status":"READY"`)

	todo, path := decode[service.TodoReply](s.get(onCandidate+"/todo")), map[bool]string{true: "/results", false: "/measurements"}[stated]
	var c state.Candidate
	testenv.Check(s.t, store.View(s.t.Context(), s.root, func(st *state.State, _ ledger.Head) (err error) {
		c, err = st.Candidate(run, candidate)
		return err
	}))
	packet, sealed, err := blind.Seal(blindtest.Spec(5), blind.Salt{1}, contracts.DefaultAlpha(), new(c.Binding()))
	testenv.Check(s.t, err)
	_, disclosure, err := blindtest.Resolve(packet, sealed, blindtest.Evaluate(packet, sealed, nil))
	testenv.Check(s.t, err)
	return []sent{
		{inRun + path, wins(todo, trials.InitialPhase, stated)}, {inRun + path, wins(todo, trials.ConfirmationPhase, stated)},
		{inRun + "/entries/trial-seal", schemas.Canonical(sealed.Pledge())}, {inRun + "/entries/trial-result", schemas.Canonical(disclosure)},
		{"/v1/entries/lab", labReport()}, {onCandidate + "/decide", nil},
	}
}

func TestWholeRunThroughTheSocket(t *testing.T) {
	for _, stated := range []bool{true, false} {
		s := serve(t, options(testenv.TempDir(t), ""))
		for _, request := range s.plan(stated) {
			first, again := s.post(request.path, request.body).has(`"release_authority":false`), s.post(request.path, request.body).has(`"already_recorded":true`)
			if decode[service.Footer](first).Head != decode[service.Footer](again).Head {
				t.Errorf("sending %s again added an entry", request.path)
			}
		}
		s.get(inRun + "/status").has(`"decision":"SHADOW_ACCEPTED"`)
		s.get(inRun + "/report").has(`"SHADOW_ACCEPTED"`)
		s.get(onCandidate+"/report?format=html").has("<html", "SHADOW_ACCEPTED")
		s.get(inRun + "/log").has(`"kind":"trial-result"`)
		s.get("/v1/log").has(`"kind":"lab"`)
		s.get(inRun+"/validate").has(`"VALID"`, `"entries":13`)
		s.get("/v1/validate?chain_only=true").has(`"rules_replayed":false`)
		s.post(toReceipts, receiptLines(5, 6)).want(http.StatusConflict, "decision-final")

		carrying := bytes.Replace(load.Contract("run-next"), []byte("{"), []byte(`{"from_run_id":"`+run+`",`), 1)
		s.post("/v1/runs", carrying).has(`"receipts_carried":2`)
	}
}

func TestOnlyASoundRecordCreatesTheLedger(t *testing.T) {
	s := serve(t, options(testenv.TempDir(t), ""))
	s.get("/v1/health").has(`"entries":0`)
	s.get("/v1/status").has(`"EMPTY"`)
	s.get("/v1/validate").want(http.StatusNotFound, "run-not-found")
	s.post(toReceipts, evidence()).want(http.StatusNotFound, "run-not-found")
	s.post("/v1/runs", []byte("{}")).want(http.StatusUnprocessableEntity, "schema-keys")
	if store.Exists(ledger.Dir(s.root)) {
		t.Error("there is a ledger")
	}
	s.post("/v1/entries/lab", labReport()).has(`"seq":2`)
}

func TestRefusals(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	for _, c := range []struct {
		method, path string
		body         []byte
		status       int
		code         string
	}{
		{"GET", "/v2/health", nil, 404, "route-not-found"},
		{"GET", toReceipts, nil, 405, "method-not-allowed"},
		{"POST", toReceipts + "?dry_run=true", evidence(), 400, "usage"},
		{"POST", toReceipts, []byte(" \n"), 400, "no-receipts"},
		{"POST", toReceipts, nil, 400, "no-receipts"},
		{"POST", toReceipts, []byte(`{"a":1,"a":2}`), 400, "duplicate-key"},
		{"POST", "/v1/runs/run-other/receipts", evidence(), 404, "run-not-found"},
		{"POST", "/v1/runs", bytes.Replace(load.Contract(run), []byte("synthetic"), []byte("other"), 1), 409, "run-exists"},
		{"POST", "/v1/runs", bytes.Replace(load.Contract("run-new"), []byte("shadow-only"), []byte("release"), 1), 422, "authority"},
		{"POST", inRun + "/plans", planRequest(), 404, "candidate-not-found"},
		{"POST", inRun + "/entries/lab", labReport(), 422, "target-mismatch"},
		{"POST", "/v1/entries/compile", []byte("{}"), 404, "run-not-found"},
		{"POST", inRun + "/entries/receipt", evidence(), 404, "kind-not-found"},
		{"GET", inRun + "/report?format=pdf", nil, 400, "usage"},
		{"GET", "/v1/runs/run-other/log", nil, 404, "run-not-found"},
	} {
		if a := s.send(c.method, c.path, bytes.NewReader(c.body)); a.http != c.status || a.Code != c.code || a.Status != "ERROR" {
			t.Errorf("%s %s: %d %s, want %d %s", c.method, c.path, a.http, a.text, c.status, c.code)
		}
	}
	s.get("/v1/health").has(`"entries":2`)
}

func TestBodiesAsPeopleSaveThem(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	utf16 := func(text []byte) []byte {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		testenv.Check(t, err)
		return text
	}
	s.post("/v1/runs", utf16(load.Contract(run))).has(`"already_recorded":true`)
	s.post(toReceipts, evidence()).has().counts(2, 0, 0)
	for _, body := range [][]byte{
		utf16(evidence()),
		append([]byte("\ufeff"), bytes.ReplaceAll(evidence(), []byte("\n"), []byte("\r\n\r\n"))...),
		bytes.ReplaceAll(evidence(), []byte(", "), []byte(",\n  ")),
		fmt.Appendf(nil, "[%s]", bytes.Replace(evidence(), []byte("\n"), []byte(","), 1)),
	} {
		s.post(toReceipts, body).has().counts(0, 2, 0)
	}
}

func TestLongBodyKeepsItsGoodLines(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	body := append(append(receiptLines(0, 2500), "{broken\n"...), receiptLines(2499, 5000)...)
	a := s.post(toReceipts, body).want(http.StatusBadRequest, "invalid-json").counts(5000, 1, 1)
	if a.Status != "PARTIAL" || a.Line != 2501 || s.stored() != 5000 {
		t.Errorf("%s; %d stored", a.text, s.stored())
	}
}

func TestCheckpointExposesAnotherLedger(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	note := []byte(decode[signing.CheckpointReply](s.post("/v1/checkpoint", nil)).Note)
	s.post(toReceipts, evidence()).has()
	s.post("/v1/checkpoint/validate", note).has(`"VALID"`, `"entries":2,"signer"`)
	s.post("/v1/checkpoint/validate", nil).want(http.StatusUnprocessableEntity, "checkpoint-invalid")
	serveRun(t, DefaultLimits()).post("/v1/checkpoint/validate", note).want(http.StatusInternalServerError, "checkpoint-mismatch")
}
