package report

import (
	"cmp"

	"evolve/contracts"
	"evolve/internal/state"
	"evolve/trials"
	"evolve/trials/blind"
)

type candidateJSON struct {
	ID         string           `json:"candidate_id"`
	Digest     contracts.Digest `json:"candidate_sha256"`
	PatternIDs []string         `json:"pattern_ids"`
	Plan       contracts.Digest `json:"plan_sha256,omitzero"`
	Recorded   bool             `json:"recorded"`
	Standing   DecisionJSON     `json:"standing"` // what the evidence comes to now
	LateVetoes []trials.Veto    `json:"late_vetoes"`
	Overturned bool             `json:"overturned"`
	Trials     []trialJSON      `json:"trials"`
	Fixes      []trials.Fix     `json:"fixes"`

	BaselineMean  *float64      `json:"baseline_mean"`
	CandidateMean *float64      `json:"candidate_mean"`
	PerCase       []caseJSON    `json:"per_case"`
	Trace         []trials.Look `json:"trace,omitempty"`
}

type trialJSON struct {
	ID      string           `json:"trial_id"`
	RunID   string           `json:"run_id"`
	Packet  contracts.Digest `json:"packet_sha256"`
	Verdict *blind.Verdict   `json:"verdict"`
}

// A caseJSON holds measurements only. Its means are null without a pair that has both scores.
type caseJSON struct {
	ID        string       `json:"case"`
	Name      string       `json:"name,omitzero"` // the user's own, if their results were given
	Baseline  *float64     `json:"baseline"`
	Candidate *float64     `json:"candidate"`
	Pairs     int          `json:"pairs"`
	Scores    [][2]float64 `json:"scores"` // of each pair: the baseline's, then the candidate's
	Unscored  int          `json:"unscored_pairs"`
	Suspected bool         `json:"suspected"`
	Broken    bool         `json:"broken"`
}

func (r RunReport) candidateJSON(c state.CandidateView) candidateJSON {
	a := c.Assessment
	j := candidateJSON{
		ID: c.ID, Digest: c.Digest, PatternIDs: c.PatternIDs, Plan: cmp.Or(a.Plan.Digest, c.LatestPlan().Digest), Recorded: c.Recorded,
		Standing: NewDecisionJSON(a), LateVetoes: r.since[c.ID].vetoes, Overturned: r.standing(c).overturned(),
		Fixes: c.Fixes, Trace: a.Trace,
	}
	j.BaselineMean, j.CandidateMean = meansOf(trials.CaseMeans(a.Cases))
	for _, one := range a.Cases {
		j.PerCase = append(j.PerCase, newCaseJSON(one, r.Labels.Case(one.ID)))
	}
	for _, t := range c.Trials {
		trial := trialJSON{ID: t.TrialID, RunID: t.Seal.Run, Packet: t.Seal.Request.Commitment}
		if t.Result != nil {
			trial.Verdict = &t.Result.Outcome
		}
		j.Trials = append(j.Trials, trial)
	}
	return j
}

func newCaseJSON(c trials.CaseScores, label string) caseJSON {
	j := caseJSON{ID: c.ID, Name: label, Pairs: len(c.Pairs), Unscored: c.Unscored, Suspected: c.Suspected, Broken: c.Broken}
	j.Baseline, j.Candidate = meansOf(c.Pairs)
	for _, pair := range c.Pairs {
		j.Scores = append(j.Scores, [2]float64{pair.Baseline.Float(), pair.Candidate.Float()})
	}
	return j
}

func meansOf(pairs []trials.Pair) (baseline, candidate *float64) {
	if len(pairs) == 0 {
		return nil, nil
	}
	mean := trials.MeanPair(pairs)
	return new(mean.Baseline.Float()), new(mean.Candidate.Float())
}
