package service

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/state"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// PlanReply answers Plan, PlanResults and Start.
type PlanReply struct {
	Status      string           `json:"status"`
	CandidateID string           `json:"candidate_id"`
	PlanID      string           `json:"plan_id"`
	PlanStatus  string           `json:"plan_status"`
	Reasons     []string         `json:"reason_codes"`
	Digest      contracts.Digest `json:"plan_sha256"`
	// Targeted has all the cases of a sequential test, in their drawn order.
	Targeted     []string       `json:"targeted_test_ids"`
	Preservation []string       `json:"preservation_test_ids"`
	Confirmation []string       `json:"confirmation_test_ids"`
	Repeats      int            `json:"repeats"`
	Attempt      int            `json:"attempt"`
	Limit        stats.Ratio    `json:"p_value_limit"`
	Bar          float64        `json:"bar"`
	Finding      trials.Finding `json:"finding,omitzero"`
	Goal         trials.Goal    `json:"goal"`
	Scope        trials.Scope   `json:"scope,omitzero"`
	Independent  bool           `json:"independent"`
	Runs         int            `json:"runs"` // the cost of a fixed plan, or the budget of a sequential test
	// DetectableGain is the gain on every case that a fixed plan finds four times in
	// five, or a sequential test half the time.
	DetectableGain float64 `json:"detectable_gain,omitzero"`
	*SequentialTerms
	Shadow
	Footer

	Plan       state.Plan        `json:"-"`
	Candidate  trials.Candidate  `json:"-"`
	Assessment trials.Assessment `json:"-"`
	Survey     evidence.Survey   `json:"-"`

	// Of a fixed plan:
	Wanted     int                   `json:"-"` // the cases that each phase needs
	WantedKept int                   `json:"-"` // the preservation cases that it needs
	Unclaimed  []trials.BaselineCase `json:"-"` // those offered that ran on what the candidate does not claim
}

// SequentialTerms are the part of a PlanReply that only a sequential test has.
type SequentialTerms struct {
	Margin      float64            `json:"margin"`
	MustKeep    []string           `json:"must_keep"`
	BrokeBefore []string           `json:"broke_before"`
	Forecast    sequential.Outlook `json:"forecast"`
}

// PlanSchema names the schema that a request for a plan must meet. One with a
// baseline's runs asks for a sequential test.
func PlanSchema(text []byte) string {
	var asks struct {
		Baseline *struct{} `json:"baseline"`
	}
	if json.Unmarshal(text, &asks) == nil && asks.Baseline != nil {
		return state.SequentialPlan.Schema
	}
	return state.FixedPlan.Schema
}

// Plan freezes the plan that text asks for: a fixed plan or a sequential test.
func (s Session) Plan(runID string, text []byte) (PlanReply, error) {
	if PlanSchema(text) == state.SequentialPlan.Schema {
		return s.planSequential(Target{Run: runID}, text, evidence.Unsurveyed())
	}
	return s.planFixed(Target{Run: runID}, text)
}

// PlanResults freezes a sequential test of the target, on the cases in earlier runs
// of the baseline. The seed fixes their order; if it is empty, chance does.
func (s Session) PlanResults(t Target, baseline evals.Arm, terms seqplan.Terms, seed string) (PlanReply, error) {
	c, err := s.Candidate(t)
	if err != nil {
		return PlanReply{}, err
	}
	survey, err := evidence.SurveyBaseline(baseline, c.Run.Contract.Baseline)
	if err != nil {
		return PlanReply{}, err
	}
	req := newRequest(survey.Cases, terms, seed)
	req.CandidateID = c.ID
	return s.planSequential(c.Target(), schemas.Canonical(req), survey)
}

func newRequest(cases []trials.BaselineCase, terms seqplan.Terms, seed string) seqplan.Request {
	return seqplan.Request{Baseline: trials.Baseline{Seed: cmp.Or(seed, randomSeed()), Cases: cases}, Terms: terms}
}

// randomSeed is in hex, in which no credential starts.
func randomSeed() string {
	var seed [16]byte
	_, _ = rand.Read(seed[:]) // it never fails
	return hex.EncodeToString(seed[:])
}

func (s Session) planSequential(t Target, text []byte, survey evidence.Survey) (PlanReply, error) {
	r, c, added, err := submit(s, state.SequentialPlan, t, text)
	if err != nil {
		return PlanReply{}, err
	}
	p := r.Outcome
	reply, err := s.planReply(c, p.ID, added)
	for _, test := range p.Tests {
		reply.Targeted = append(reply.Targeted, test.ID)
	}
	forecast := p.Forecast(survey.Noise, 0)
	reply.SequentialTerms = &SequentialTerms{Margin: p.Margin.Float(), MustKeep: p.MustKeep, BrokeBefore: p.BrokeBefore, Forecast: forecast}
	reply.Repeats, reply.Runs, reply.DetectableGain, reply.Survey = max(1, p.Repeats), forecast.Budget, max(0, forecast.SmallestGain), survey
	return reply, err
}

func (s Session) planReply(t Target, planID string, added bool) (reply PlanReply, err error) {
	err = s.withCandidate(t, func(st *state.State, c state.Candidate) error {
		p := c.Plan(planID)
		a := st.AssessPlan(c, p)
		reply = PlanReply{
			Status: "VERIFICATION_PLANNED", CandidateID: c.ID, PlanID: p.ID, PlanStatus: p.Status(), Reasons: p.Lacks, Digest: p.Digest,
			Attempt: p.Attempt, Limit: p.Limit, Bar: p.Limit.Inverse().Float(), Finding: a.Finding, Goal: p.Goal, Scope: p.Scope,
			Independent: p.Independent, Footer: s.footerOf(st, c, p, added), Plan: p, Candidate: c.Candidate, Assessment: a,
		}
		return nil
	})
	return reply, err
}
