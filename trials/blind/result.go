package blind

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/stats"
)

// Resolved is the status of every Result.
const Resolved = "TRIAL_RESOLVED"

// A Result is a verdict with the cases behind it, for people and scripts. It
// quotes the reviewer's notes, so it is never stored in a ledger.
type Result struct {
	Status     string           `json:"status"`
	TrialID    string           `json:"trial_id"`
	Skill      string           `json:"target_skill"`
	Condition  contracts.Digest `json:"condition_sha256"`
	Commitment contracts.Digest `json:"packet_sha256"`
	Evaluator  contracts.Actor  `json:"evaluator"`
	Decision   trials.Verdict   `json:"decision"`
	Veto       bool             `json:"veto"`
	VetoReason *string          `json:"veto_reason"` // set if something other than the scores decided
	Reasons    []string         `json:"reason_codes"`
	Regression bool             `json:"regression"`
	stats.Vote
	P                float64               `json:"p_value"`
	Metrics          Metrics               `json:"metrics"`
	Outcome          OutcomeReport         `json:"outcome"`
	Failures         []CriticalFailure     `json:"candidate_critical_failures"`
	Cases            []CaseResult          `json:"case_breakdown"`
	Binding          *Binding              `json:"binding,omitzero"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Metrics are a Result's totals. The means are rounded, and decide nothing.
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

// A CaseResult is one case, unblinded.
type CaseResult struct {
	CaseID            string         `json:"case_id"`
	Type              string         `json:"case_type"`
	CandidateScore    *float64       `json:"candidate_score"`
	BaselineScore     *float64       `json:"baseline_score"`
	CandidateCritical bool           `json:"candidate_critical_failure"`
	BaselineCritical  bool           `json:"baseline_critical_failure"`
	Cost              jsontext.Value `json:"cost_telemetry"`
	CandidateOutcome  *Observation   `json:"candidate_outcome"`
	Abstained         bool           `json:"abstained,omitzero"`
	Identical         bool           `json:"identical,omitzero"`
	CandidateNotes    string         `json:"candidate_notes,omitzero"`
	BaselineNotes     string         `json:"baseline_notes,omitzero"`
}

// Resolve opens a trial and judges it. If the trial is bound, the Result means
// nothing until its ledger has taken the Disclosure, and must not be shown.
func Resolve(p *Packet, s *Sealed, e *Evaluation) (*Result, *Disclosure, error) {
	opening, err := s.open(p)
	if err != nil {
		return nil, nil, err
	}
	reviews, err := e.reviews(p)
	if err != nil {
		return nil, nil, err
	}
	d := &Disclosure{
		SchemaVersion: schemas.Version, Commitment: p.Commitment, Opening: opening, Evaluator: e.Evaluator,
		OutcomeClaimed: e.OutcomeTrial, Marks: nil,
	}
	for _, r := range reviews {
		d.Marks = append(d.Marks, Variants[Mark]{r.A.mark(), r.B.mark()})
	}
	v, err := Judge(s.Pledge(), d)
	if err != nil {
		return nil, nil, err
	}
	r := &Result{
		Status: Resolved, TrialID: p.TrialID, Skill: p.Skill, Condition: p.Condition, Commitment: p.Commitment,
		Evaluator: e.Evaluator, Decision: v.Decision, Veto: v.Veto, Reasons: v.Reasons, Regression: v.Regression,
		Vote: v.Vote, P: v.P.Float(), Binding: s.Binding,
		Outcome: OutcomeReport{Enabled: v.OutcomeTrial, Artifacts: map[string]ArtifactBinding{}},
	}
	for i, c := range d.unblind() {
		r.addCase(p.Cases[i].Task, c, reviews[i])
	}
	r.total(v.Means)
	return r, d, nil
}

func (r *Result) addCase(task Task, c judged, review CaseReview) {
	reviews := reveal(Variants[Review]{review.A, review.B}, c.Candidate)
	baseline, candidate := reviews.Baseline, reviews.Candidate
	r.Cases = append(r.Cases, CaseResult{
		CaseID: task.ID, Type: task.Type, CandidateScore: candidate.Score, BaselineScore: baseline.Score,
		CandidateCritical: c.vetoed(), BaselineCritical: baseline.Critical, Cost: review.Cost,
		CandidateOutcome: candidate.Outcome, Abstained: review.Abstain, Identical: c.Identical,
		CandidateNotes: candidate.Notes, BaselineNotes: baseline.Notes,
	})
	if c.vetoed() {
		failure := CriticalFailure{task.ID, task.Type, candidate.Notes}
		if !candidate.Critical {
			failure.Notes = baseline.Notes
		}
		r.Failures = append(r.Failures, failure)
	}
	if r.Outcome.Enabled {
		r.Outcome.addCase(task.ID, c)
	}
}

func (o *OutcomeReport) addCase(id string, c judged) {
	baseline, candidate := cmp.Or(c.marks.Baseline.Outcome, &Outcome{}), cmp.Or(c.marks.Candidate.Outcome, &Outcome{})
	o.Artifacts[id] = ArtifactBinding{
		Baseline: orNull(c.BaselineArtifact), Candidate: orNull(c.CandidateArtifact),
		ObservedBaseline: orNull(baseline.Artifact), ObservedCandidate: orNull(candidate.Artifact),
	}
	list := func(cases *[]string, caught bool) {
		if caught {
			*cases = append(*cases, id)
		}
	}
	list(&o.Incomplete, c.incomplete())
	list(&o.FalseAction, candidate.Action == No)
	list(&o.FalseCorrectness, candidate.Correctness == No)
	list(&o.FalseDiscovery, candidate.Discovery == No)
}

func orNull(d contracts.Digest) *contracts.Digest {
	if d == "" {
		return nil
	}
	return &d
}

func (r *Result) total(means Arms[stats.Ratio]) {
	round := func(x stats.Ratio) float64 { return math.Round(x.Float()*1e4) / 1e4 }
	count := func(holds func(CaseResult) bool) (n int) {
		for _, c := range r.Cases {
			if holds(c) {
				n++
			}
		}
		return n
	}
	r.Metrics = Metrics{
		CandidateMean:     round(means.Candidate),
		BaselineMean:      round(means.Baseline),
		Delta:             round(means.Candidate.Sub(means.Baseline)),
		CandidateCritical: len(r.Failures),
		BaselineCritical:  count(func(c CaseResult) bool { return c.BaselineCritical }),
		Cases:             len(r.Cases),
		Abstained:         count(func(c CaseResult) bool { return c.Abstained }),
		Identical:         count(func(c CaseResult) bool { return c.Identical }),
		OutcomeTrial:      r.Outcome.Enabled,
		Incomplete:        len(r.Outcome.Incomplete),
		FalseAction:       len(r.Outcome.FalseAction),
		FalseCorrectness:  len(r.Outcome.FalseCorrectness),
		FalseDiscovery:    len(r.Outcome.FalseDiscovery),
	}
	switch r.Reasons[0] {
	case ReasonCritical:
		r.VetoReason = new(fmt.Sprintf("the candidate failed critically in %d of %d cases", len(r.Failures), len(r.Cases)))
	case ReasonIncomplete:
		r.VetoReason = new(fmt.Sprintf("in %d of %d cases an outcome is missing, unknown or not of the frozen artifact", r.Metrics.Incomplete, len(r.Cases)))
	case ReasonFalseSignal:
		r.VetoReason = new("the reviewer found the candidate's discovery, action or correctness false")
	}
}
