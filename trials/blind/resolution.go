package blind

import (
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// Resolved is the status of every Resolution.
const Resolved = "TRIAL_RESOLVED"

// A Resolution is a verdict with the cases behind it, for people and scripts. It
// quotes the reviewer's notes, so it is never stored in a ledger.
type Resolution struct {
	Status     string           `json:"status"`
	TrialID    string           `json:"trial_id"`
	Skill      string           `json:"target_skill"`
	Condition  contracts.Digest `json:"condition_sha256"`
	Commitment contracts.Digest `json:"packet_sha256"`
	Evaluator  contracts.Actor  `json:"evaluator,omitzero"` // unless a panel reviewed it
	Decision   trials.Verdict   `json:"decision"`
	Veto       bool             `json:"veto"`
	VetoReason *string          `json:"veto_reason"` // set if something other than the scores decided
	Reasons    []string         `json:"reason_codes"`
	Regression bool             `json:"regression"`
	stats.Vote
	P                float64               `json:"p_value"`
	Panel            *PanelVerdict         `json:"panel,omitzero"`
	Metrics          Metrics               `json:"metrics"`
	Outcome          OutcomeReport         `json:"outcome"`
	Failures         []CriticalFailure     `json:"candidate_critical_failures"`
	Cases            []CaseResult          `json:"case_breakdown"`
	Binding          *Binding              `json:"binding,omitzero"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Metrics are a Resolution's totals. The means are rounded, and decide nothing.
type Metrics struct {
	CandidateMean     float64 `json:"candidate_mean_score"`
	BaselineMean      float64 `json:"baseline_mean_score"`
	Delta             float64 `json:"score_delta"`
	CandidateCritical int     `json:"candidate_critical_failure_count"`
	BaselineCritical  int     `json:"baseline_critical_failure_count"`
	Cases             int     `json:"cases_evaluated_count"`
	Abstained         int     `json:"abstained_case_count"`
	Identical         int     `json:"identical_case_count"`
	OutcomeTrial      bool    `json:"outcome_trial"`
	Incomplete        int     `json:"outcome_incomplete_case_count"`
	FalseAction       int     `json:"outcome_false_action_case_count"`
	FalseCorrectness  int     `json:"outcome_false_correctness_case_count"`
	FalseDiscovery    int     `json:"outcome_false_discovery_case_count"`
}

// An OutcomeReport names the cases that the outcome rules caught.
type OutcomeReport struct {
	Enabled          bool                       `json:"enabled"`
	Artifacts        map[string]ArtifactBinding `json:"artifact_bindings"`
	Incomplete       []string                   `json:"incomplete_cases"`
	FalseAction      []string                   `json:"false_action_cases"`
	FalseCorrectness []string                   `json:"false_correctness_cases"`
	FalseDiscovery   []string                   `json:"false_discovery_cases"`
}

// An ArtifactBinding sets the frozen digests beside those the reviewer saw.
type ArtifactBinding struct {
	Baseline          *contracts.Digest `json:"baseline_sha256"`
	Candidate         *contracts.Digest `json:"candidate_sha256"`
	ObservedBaseline  *contracts.Digest `json:"observed_baseline_sha256"`
	ObservedCandidate *contracts.Digest `json:"observed_candidate_sha256"`
}

// A CriticalFailure is one case that vetoes the candidate.
type CriticalFailure struct {
	CaseID string `json:"case_id"`
	Type   string `json:"case_type"`
	Notes  string `json:"notes"`
}

// A CaseResult is one case, unblinded. A panel's Opinion has its mean scores, and
// the critical failures that any member flagged.
type CaseResult struct {
	CaseID string `json:"case_id"`
	Type   string `json:"case_type"`
	Opinion
	Identical bool            `json:"identical,omitzero"`
	Votes     *stats.Vote     `json:"panel_votes,omitzero"` // the case goes to the side with more
	Reviews   []SignedOpinion `json:"reviews,omitzero"`
}

// An Opinion is what a reviewer made of one case.
type Opinion struct {
	CandidateScore    *float64       `json:"candidate_score"`
	BaselineScore     *float64       `json:"baseline_score"`
	CandidateCritical bool           `json:"candidate_critical_failure"`
	BaselineCritical  bool           `json:"baseline_critical_failure"`
	Cost              jsontext.Value `json:"cost_telemetry"`
	CandidateOutcome  *Observation   `json:"candidate_outcome"`
	Abstained         bool           `json:"abstained,omitzero"`
	CandidateNotes    string         `json:"candidate_notes,omitzero"`
	BaselineNotes     string         `json:"baseline_notes,omitzero"`
}

// A SignedOpinion is one panellist's.
type SignedOpinion struct {
	Reviewer contracts.Actor `json:"evaluator"`
	Opinion
}
