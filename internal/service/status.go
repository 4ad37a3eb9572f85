package service

import (
	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials"
)

// StatusReply answers Status.
type StatusReply struct {
	Status string      `json:"status"`
	Runs   []RunStatus `json:"runs"`
	Shadow
	Footer
}

// RunStatus is one run in brief.
type RunStatus struct {
	RunID      string            `json:"run_id"`
	Skill      string            `json:"target_skill"`
	Contract   contracts.Digest  `json:"contract_sha256"`
	Baseline   contracts.Digest  `json:"baseline_sha256,omitzero"`
	Rules      int               `json:"rules"`
	Open       bool              `json:"open"`
	Receipts   int64             `json:"evidence_count"`
	Compiled   bool              `json:"compiled"`
	Eligible   bool              `json:"has_eligible_pattern"`
	Candidates []CandidateStatus `json:"candidates"`
}

// CandidateStatus is one candidate in brief.
type CandidateStatus struct {
	CandidateID string           `json:"candidate_id"`
	Digest      contracts.Digest `json:"candidate_sha256"`
	PlanID      string           `json:"plan_id,omitzero"`
	PlanStatus  string           `json:"plan_status,omitzero"`
	Attempt     int              `json:"attempt,omitzero"`
	Finding     trials.Finding   `json:"finding,omitzero"`
	Goal        trials.Goal      `json:"goal,omitzero"`
	Runs        int              `json:"runs"`
	PairsOwed   int              `json:"pairs_owed"`
	Verdict     trials.Verdict   `json:"decision,omitzero"` // the latest on record
	Reasons     []string         `json:"reason_codes,omitempty"`

	Assessment trials.Assessment `json:"-"` // as things stand, on record or not
}

// Status says where every run stands, or just one, and what to do about the
// latest work that is still open.
func (s Session) Status(runID string) (reply StatusReply, err error) {
	var latest Target
	err = s.Store.Read(func(st *state.State) error {
		runs := make([]state.Run, 1)
		if runID == "" {
			runs = st.Runs()
		} else if runs[0], err = st.Run(runID); err != nil {
			return err
		}
		reply, latest = StatusReply{Status: "OK"}, Target{}
		for _, run := range runs {
			evidence := st.Evidence(run)
			status := RunStatus{
				RunID: run.Run, Skill: run.Contract.Skill, Contract: run.Digest, Baseline: run.Contract.Baseline, Rules: run.Rules,
				Open: !run.Closed, Receipts: evidence.Drawn, Compiled: evidence.Compiled, Eligible: evidence.Eligible,
			}
			if !run.Closed {
				latest = Target{Run: run.Run}
			}
			for _, c := range st.Candidates(run) {
				status.Candidates = append(status.Candidates, candidateStatus(st, c))
				if !c.Final() {
					latest = c.Target()
				}
			}
			reply.Runs = append(reply.Runs, status)
		}
		if latest.Run == "" && len(runs) > 0 {
			latest.Run = runs[len(runs)-1].Run
		}
		return nil
	})
	if err != nil {
		return reply, err
	}
	reply.Footer, err = s.Footer(latest, true)
	return reply, err
}

// StatusOrEmpty completes the outcome of Status: that there is no ledger yet is an
// answer like any other, unless a run was asked for.
func StatusOrEmpty(runID string, spell func(string) string, reply StatusReply, err error) (StatusReply, error) {
	if runID == "" && fault.Is(err, store.ErrNoStore) {
		reply, err = StatusReply{Status: "EMPTY"}, nil
	}
	if len(reply.Runs) == 0 {
		reply.NextSteps = Session{Spell: spell}.Commands(firstStep)
	}
	return reply, err
}

func candidateStatus(st *state.State, c state.Candidate) CandidateStatus {
	plan := st.LeadingPlan(c)
	a := trials.Assessment{Decision: c.Latest.Outcome}
	if !c.Final() {
		a = st.Assess(c)
	} else if a.Basis != nil { // a final decision says it all, so its results need not be read
		a.Found = *a.Basis
	}
	status := CandidateStatus{
		CandidateID: c.ID, Digest: c.Digest, PlanID: plan.ID, PlanStatus: plan.Status(), Attempt: a.Attempt,
		Finding: a.Finding, Goal: a.Goal, Runs: a.Runs, PairsOwed: len(a.Owed), Assessment: a,
	}
	if d, ok := c.Decision(); ok {
		status.Verdict, status.Reasons = d.Outcome.Verdict, d.Outcome.Reasons
	}
	return status
}
