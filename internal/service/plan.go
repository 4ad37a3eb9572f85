package service

import (
	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
	"evolve/trials/stats"
)

// PlanReply answers Plan.
type PlanReply struct {
	Status       string           `json:"status"`
	CandidateID  string           `json:"candidate_id"`
	PlanID       string           `json:"plan_id"`
	PlanStatus   string           `json:"plan_status"`
	Reasons      []string         `json:"reason_codes"`
	Digest       contracts.Digest `json:"plan_sha256"`
	Targeted     []string         `json:"targeted_test_ids"`
	Preservation []string         `json:"preservation_test_ids"`
	Confirmation []string         `json:"confirmation_test_ids"`
	Repeats      int              `json:"repeats"`
	Attempt      int              `json:"attempt"`
	VoteBar      stats.Ratio      `json:"p_value_limit"`
	Runs         int              `json:"runs"`
	// DetectableGain is the gain on every case that would pass four times in five.
	DetectableGain float64 `json:"detectable_gain,omitzero"`
	Shadow
	Footer

	Plan trials.Plan `json:"-"`
}

// Plan freezes the plan that text asks for. noise is the standard deviation of
// one run's score, or 0 if that is unknown.
func (s Session) Plan(runID string, text []byte, noise float64) (PlanReply, error) {
	r, footer, err := submit(s, state.Plan, Target{Run: runID}, text)
	if err != nil {
		return PlanReply{}, err
	}
	p := r.Outcome
	reply := PlanReply{
		Status: "VERIFICATION_PLANNED", CandidateID: p.CandidateID, PlanID: p.ID, PlanStatus: p.Status, Reasons: p.Reasons, Digest: p.Digest,
		Targeted: p.Targeted, Preservation: p.Preservation, Confirmation: p.Confirmation,
		Repeats: p.Repeats, Attempt: p.Attempt, VoteBar: p.VoteBar(), Footer: footer, Plan: p,
	}
	if p.Ready() {
		reply.Runs = p.Runs()
		reply.DetectableGain = max(
			stats.DetectableGain(2*p.Cases, p.Repeats, noise, p.VoteBar()),
			stats.DetectableGain(p.Cases, p.Repeats, noise, p.ConfirmationBar()))
	}
	return reply, nil
}

// TodoReply answers Todo.
type TodoReply struct {
	Status      string    `json:"status"`
	CandidateID string    `json:"candidate_id"`
	PlanID      string    `json:"plan_id"`
	Runs        []TodoRun `json:"runs"`
	Shadow
	Footer
}

// A TodoRun is one run of one case on one arm.
type TodoRun struct {
	trials.Owed
	Arm       trials.Arm       `json:"arm"`
	Skill     contracts.Digest `json:"skill_sha256,omitzero"`
	Model     string           `json:"model_family"`
	Runtime   string           `json:"runtime"`
	Condition contracts.Digest `json:"condition_sha256"`
}

// Todo lists the runs that a candidate's plan is still owed.
func (s Session) Todo(t Target) (TodoReply, error) {
	c, err := s.Candidate(t)
	if err != nil {
		return TodoReply{}, err
	}
	plan, _ := c.Plan()
	if !plan.Outcome.Ready() {
		return TodoReply{}, c.CheckTesting()
	}
	var owed []trials.Owed
	err = s.Store.Read(func(st *state.State) error {
		if c.Testing() {
			owed = st.Progress(c).Owed()
		}
		return nil
	})
	if err != nil {
		return TodoReply{}, err
	}
	tests := map[string]trials.Test{}
	for _, test := range plan.Outcome.Tests {
		tests[test.ID] = test
	}
	reply := TodoReply{Status: "TODO", CandidateID: c.ID, PlanID: plan.Outcome.ID}
	for _, o := range owed {
		test := tests[o.TestID]
		reply.Runs = append(reply.Runs,
			TodoRun{o, trials.BaselineArm, c.Run.Contract.Baseline, test.ModelFamily, test.Runtime, test.Condition},
			TodoRun{o, trials.CandidateArm, c.Digest, test.ModelFamily, test.Runtime, test.Condition})
	}
	reply.Footer, err = s.Footer(Target{c.Run.Run, c.ID}, true)
	return reply, err
}
