package daemon

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"evolve/internal/service"
	"evolve/trials"
)

// follow sends wins for whatever the actor's test asks, until it asks for nothing.
func (s *served) follow(plan service.PlanReply, actor string) (send func(batch string) answer) {
	id, lineage, _ := strings.Cut(actor, "@")
	inRun := "/v1/runs/" + plan.RunID
	var owed []service.TodoRun
	send = func(batch string) answer {
		var pairs []string
		for _, run := range owed {
			if run.Arm == trials.BaselineArm {
				pairs = append(pairs, fmt.Sprintf(`{"test_id":%q,"baseline":{"row":"%.32s","score":"0"},"candidate":{"row":"%.32s","score":"1"}}`,
					run.TestID, sum(fmt.Sprint("old", batch, run.Owed)), sum(fmt.Sprint("new", batch, run.Owed))))
			}
		}
		return s.post(inRun+"/measurements", fmt.Appendf(nil, `{"schema_version":1,"result_id":%q,"candidate_id":%q,
			"reviewer":{"actor_id":%q,"provider_lineage":%q},"pairs":[%s]}`, batch, plan.CandidateID, id, lineage, strings.Join(pairs, ",")))
	}
	for n := 0; ; n++ {
		todo := decode[service.TodoReply](s.get(inRun + "/candidates/" + plan.CandidateID + "/todo?by=" + actor))
		if len(todo.Runs) == 0 {
			return send
		}
		owed = todo.Runs
		send(fmt.Sprint(id, n)).has(`"finding":`)
	}
}

func TestASequentialTestFromStartToAcceptance(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	start := func(id, lineage, more string) answer {
		return s.post("/v1/start", fmt.Appendf(nil, `{"target_skill":"notes","baseline_sha256":%q,"candidate_sha256":%q,
			"by":{"actor_id":%q,"provider_lineage":%q},"tests":[{"test_id":"a"},{"test_id":"b"}]%s}`, sum("old"), sum("new"), id, lineage, more))
	}
	start("me", "laptop", `,"must_keep":["c"]`).want(http.StatusUnprocessableEntity, "unknown-case")
	own := decode[service.PlanReply](start("me", "laptop", `,"margin":0.1`).has(`"forecast":{"budget":240`))
	onCandidate := "/v1/runs/" + own.RunID + "/candidates/" + own.CandidateID
	if todo := decode[service.TodoReply](s.get(onCandidate + "/todo?max_runs=2")); len(todo.Runs) != 2 {
		t.Errorf("with two runs allowed, it asks for %d", len(todo.Runs))
	}
	s.follow(own, "me@laptop")("late").has(`"finding":"BETTER"`, `"after_finding":true`)
	s.post(onCandidate+"/decide", nil).has(`"independent-review-needed"`)
	start("me", "laptop", "").has(`"already_recorded":true`)

	s.follow(decode[service.PlanReply](start("nightly", "ci", "")), "nightly@ci")
	s.post(onCandidate+"/decide", nil).has(`"finding":"BETTER"`, `"decision":"SHADOW_ACCEPTED"`)
	s.get("/v1/validate").has(`"sequential-plan":2`)
}

func TestAPlanFromABaselinesRunsIsSequential(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.post(toReceipts, evidence()).has()
	pattern := decode[service.CompileReply](s.post(inRun+"/compile", nil)).Patterns[0].ID
	s.post(inRun+"/candidates", candidateRecord(pattern)).has()
	plan := decode[service.PlanReply](s.post(inRun+"/plans", fmt.Appendf(nil, `{"candidate_id":%q,"cases":5,"repeats":3,"baseline":{"seed":"s","cases":[
		{"test_id":"a","model_family":"model-large","runtime":"agent-runtime","condition_sha256":%q,"mean":"0","rows":["%.32[2]s"]}]}}`, candidate, sum("a"))))
	s.follow(plan, "judge@ci")
	s.post(onCandidate+"/decide", nil).has(`"decision":"SHADOW_ACCEPTED"`)
}
