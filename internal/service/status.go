package service

import (
	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/internal/store"
	"evolve/trials"
)

// StatusReply answers Status.
type StatusReply struct {
	Status string      `json:"status"`
	Runs   []RunStatus `json:"runs"`
	Shadow
	Footer
	Skills []SkillStatus   `json:"skills"`
	Folder *lineage.Folder `json:"skill,omitzero"`
}

// SkillStatus is one skill in brief.
type SkillStatus struct {
	Skill   string            `json:"target_skill"`
	Current *lineage.Accepted `json:"current"` // nil if no acceptance stands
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

// Status is [Session.Status], for which having no ledger yet is an answer like any
// other, unless a run was asked for.
func Status(lend Lender, spell func(string) string, runID string, folder skill.Identity) (StatusReply, error) {
	reply, err := Ask(lend, func(s Session) (StatusReply, error) { return s.Status(runID, folder) })
	if runID == "" && fault.Is(err, store.ErrNoStore) {
		reply, err = StatusReply{Status: "EMPTY"}, nil
	}
	if len(reply.Runs) == 0 {
		reply.NextSteps = Session{Spell: spell}.commands(firstStep)
	}
	return reply, err
}

// Status says where every run stands, or just one, and what to do about the latest
// work that is still open. It also says where a folder stands, unless that is zero.
func (s Session) Status(runID string, folder skill.Identity) (reply StatusReply, err error) {
	latest, err := query(s, func(st *state.State) (latest Target, err error) {
		runs := make([]state.Run, 1)
		if runID == "" {
			runs = st.Runs()
		} else if runs[0], err = st.Run(runID); err != nil {
			return latest, err
		}
		reply = StatusReply{Status: "OK"}
		if folder.Digest != "" {
			reply.Folder = lineage.Place(st, folder)
		}
		return reply.addRuns(st, runs), nil
	})
	if err != nil {
		return reply, err
	}
	reply.Footer, err = s.footer(latest, true)
	return reply, err
}

// addRuns lists the runs and their skills. It returns the latest work that is open, or else the last run.
func (r *StatusReply) addRuns(st *state.State, runs []state.Run) (latest Target) {
	listed := map[string]bool{}
	for _, run := range runs {
		evidence, name := st.Evidence(run), run.Contract.Skill
		status := RunStatus{
			RunID: run.Run, Skill: name, Contract: run.Digest, Baseline: run.Contract.Baseline, Rules: run.Rules,
			Open: !run.Closed, Receipts: evidence.Drawn, Compiled: evidence.Compiled, Eligible: evidence.Eligible,
		}
		if !run.Closed {
			latest = Target{Run: run.Run}
		}
		candidates := st.Candidates(run)
		for i, c := range candidates {
			status.Candidates = append(status.Candidates, candidateStatus(st, c, i == len(candidates)-1))
			if !c.Final() {
				latest = c.Target()
			}
		}
		r.Runs = append(r.Runs, status)
		if !listed[name] {
			listed[name] = true
			r.Skills = append(r.Skills, SkillStatus{name, lineage.Current(st, name)})
		}
	}
	if latest.Run == "" && len(runs) > 0 {
		latest.Run = runs[len(runs)-1].Run
	}
	return latest
}

// candidateStatus reads the candidate's results only if its decision does not say it all, or if it is to be explained.
func candidateStatus(st *state.State, c state.Candidate, explained bool) CandidateStatus {
	plan := st.LeadingPlan(c)
	decision, stands := st.StandingDecision(c)
	a := trials.Assessment{Decision: decision}
	if !stands || explained && !c.Final() {
		a = st.Assess(c)
	} else if a.Basis != nil {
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
