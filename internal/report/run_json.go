package report

import (
	"cmp"
	"slices"
	"time"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/trials"
)

// RunJSON is a run's report for scripts. All that came from outside is under Attested.
type RunJSON struct {
	Document string           `json:"document"`
	Status   string           `json:"status"`
	RunID    string           `json:"run_id"`
	Skill    string           `json:"target_skill"`
	Mode     string           `json:"mode"`
	Contract contracts.Digest `json:"contract_sha256"`
	Counts   struct {
		Evidence   int64 `json:"evidence"`
		Patterns   int   `json:"patterns"`
		Candidates int   `json:"candidates"`
		Results    int   `json:"verification_results"`
		Decisions  int   `json:"decisions"`
	} `json:"counts"`
	Decisions       []DecisionJSON  `json:"decisions"` // each candidate's latest on record, oldest first
	Candidates      []candidateJSON `json:"candidates"`
	Patterns        []patternJSON   `json:"patterns"`
	PatternsOmitted int             `json:"patterns_omitted"`
	Attempts        []attemptJSON   `json:"attempts"`
	Attested        struct {
		Contract contracts.Contract `json:"contract"`
		Results  []resultJSON       `json:"results"`
		Lab      []state.LabReport  `json:"lab"`
	} `json:"attested"`
	Timeline         []entryJSON           `json:"timeline"`
	Head             ledger.Hash           `json:"head"`
	Entries          int64                 `json:"entries"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
	Writes           int                   `json:"writes_performed"` // to the ledger
}

type patternJSON struct {
	patterns.Pattern
	Lacks []string `json:"lacks"`
}

type attemptJSON struct {
	RunID       string           `json:"run_id"`
	CandidateID string           `json:"candidate_id"`
	Digest      contracts.Digest `json:"candidate_sha256"`
	PlanID      string           `json:"plan_id"`
	Attempt     int              `json:"attempt"`
	Goal        trials.Goal      `json:"goal"`
	Finding     trials.Finding   `json:"finding,omitzero"`
	Runner      contracts.Actor  `json:"by,omitzero"`
	trials.Commits
	Verdict trials.Verdict `json:"decision,omitzero"`
}

type resultJSON struct {
	ID          string          `json:"result_id"`
	CandidateID string          `json:"candidate_id"`
	Phase       trials.Phase    `json:"phase"`
	Reviewer    contracts.Actor `json:"reviewer"`
	Arms        trials.ArmNames `json:"arms,omitzero"`
	Pairs       int             `json:"pairs"`
	Seq         int64           `json:"seq"`
}

type entryJSON struct {
	Seq  int64       `json:"seq"`
	Time time.Time   `json:"time"`
	Kind string      `json:"kind"`
	Hash ledger.Hash `json:"hash"`
}

// JSON returns the report's JSON form.
func (r RunReport) JSON() RunJSON {
	j := RunJSON{Document: Mark, Status: "REPORTED", RunID: r.Run.Run, Skill: r.Contract.Skill, Mode: r.Contract.Mode, Contract: r.Digest}
	j.Head, j.Entries, j.Attested.Contract = r.Head.Hash, r.Head.Seq, r.Contract
	j.addLab(r.Lab)
	for _, c := range slices.Backward(r.reported()) {
		j.addCandidate(c, r.candidateJSON(c))
	}
	listed, _, more := r.listedPatterns()
	for _, p := range listed {
		j.Patterns = append(j.Patterns, patternJSON{p, p.Lacks()})
	}
	for _, a := range r.Attempts {
		j.Attempts = append(j.Attempts, attemptJSON{
			RunID: a.Entry.Run, CandidateID: a.Candidate.ID, Digest: a.Candidate.Digest, PlanID: a.ID, Attempt: a.Plan.Attempt,
			Goal: a.Goal, Finding: a.Finding, Runner: a.Runner, Commits: a.Commits, Verdict: a.Decision.Outcome.Verdict,
		})
	}
	for _, e := range r.Timeline {
		j.Timeline = append(j.Timeline, entryJSON{Seq: e.Seq, Time: e.Time.UTC(), Kind: e.Kind, Hash: e.Hash})
	}
	j.PatternsOmitted = more
	j.Counts.Evidence, j.Counts.Patterns, j.Counts.Candidates = r.Drawn, r.PatternCount, len(r.Candidates)
	for _, c := range r.Candidates {
		j.Counts.Results += len(c.Batches)
		j.Counts.Decisions += min(1, len(c.Decisions))
	}
	return j
}

func (j *RunJSON) addCandidate(c state.CandidateView, entry candidateJSON) {
	j.Candidates = append(j.Candidates, entry)
	if c.Recorded {
		j.Decisions = append(j.Decisions, entry.Standing)
	} else if n := len(c.Decisions); n > 0 {
		j.Decisions = append(j.Decisions, NewDecisionJSON(trials.Assessment{Decision: c.Decisions[n-1].Outcome}))
	}
	for _, b := range c.Batches {
		j.Attested.Results = append(j.Attested.Results, resultJSON{
			ID: b.ResultID, CandidateID: c.ID, Phase: cmp.Or(b.Phase, trials.InitialPhase), Reviewer: b.By, Arms: b.Arms, Pairs: b.Pairs, Seq: b.Seq,
		})
	}
	j.addLab(c.Lab)
}

func (j *RunJSON) addLab(records []state.LabRecord) {
	for _, record := range records {
		j.Attested.Lab = append(j.Attested.Lab, record.Request)
	}
}
