package service

import (
	"cmp"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/evals/evidence"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

// StartSchema names the schema of a StartRequest.
const StartSchema = "start-request"

// A StartRequest asks for a sequential test of one version of a skill against another.
type StartRequest struct {
	Skill     string           `json:"target_skill"`
	Baseline  contracts.Digest `json:"baseline_sha256"` // contracts.NoSkill, to test against having none
	Candidate contracts.Digest `json:"candidate_sha256"`
	Upgrade   trials.Upgrade   `json:"model_upgrade,omitzero"`
	// Proposer may be zero. It is then whoever first registered the candidate's
	// digest, or else whoever makes the runs.
	Proposer contracts.Actor `json:"proposer,omitzero"`
	// PatternIDs are those that the candidate means to fix: by default, the leading eligible failures of its cases.
	PatternIDs []string     `json:"pattern_ids,omitempty"`
	Alpha      *stats.Ratio `json:"max_false_accept,omitzero"`
	Cases      []StartCase  `json:"tests"`
	Seed       string       `json:"seed,omitzero"` // fixes the order of the cases; if it is empty, chance does
	// Terms must name the Runner.
	seqplan.Terms

	// Survey, if the cases came from results, says how noisy those were.
	Survey *evidence.Survey `json:"-"`
}

// A StartCase is one case of a StartRequest.
type StartCase struct {
	ID      string           `json:"test_id"`
	Content contracts.Digest `json:"case_sha256,omitzero"`
	Rows    []string         `json:"rows,omitempty"` // of the results that named it, which are older than the test
}

// SkillName returns the name of the skill that has these two versions. Retries are
// charged to a skill by its name, so that is the baseline's wherever it declares one.
func SkillName(baseline, candidate skill.Identity) (string, error) {
	switch {
	case baseline.Declared && candidate.Declared && baseline.Name != candidate.Name:
		return "", fault.Refuse("target-mismatch", "the baseline is the skill %s, and the candidate is %s", baseline.Name, candidate.Name).
			WithHint("give two versions of one skill; if the edit renames it, add --name %s", baseline.Name)
	case baseline.Declared || !candidate.Declared && baseline.Name != "":
		return baseline.Name, nil
	}
	return candidate.Name, nil
}

// TakeCases sets the request's cases to those of a survey.
func (r *StartRequest) TakeCases(survey evidence.Survey) {
	r.Cases, r.Survey = nil, &survey
	for _, c := range survey.Cases {
		r.Cases = append(r.Cases, StartCase{c.ID, c.Case, c.Rows})
	}
}

// Check refuses what can be refused without a store, so that a bad request creates nothing.
func (r StartRequest) Check() error {
	if _, err := schemas.Get(StartSchema).Read(schemas.Canonical(r)); err != nil {
		return fault.From(err).At("", 0)
	}
	return cmp.Or(contracts.CheckAlpha(r.contract().Alpha()), r.candidate(r.Runner).CheckChanges(r.Baseline), r.plan().Check())
}

func (r StartRequest) contract() contracts.Contract {
	c := NewContract(skill.Identity{Name: r.Skill, Digest: r.Baseline}, r.Runner)
	c.MaxFalseAccept = r.Alpha
	return c
}

func (r StartRequest) candidate(proposer contracts.Actor) trials.Candidate {
	c := trials.Candidate{
		SchemaVersion: schemas.Version, Skill: r.Skill, Applicability: "task-specific", Digest: r.Candidate, Proposer: proposer, Upgrade: r.Upgrade,
	}
	c.ID = c.DefaultID()
	return c
}

func (r StartRequest) plan() seqplan.Request {
	var cases []trials.BaselineCase
	for _, c := range r.Cases {
		cases = append(cases, trials.BaselineCase{Test: trials.NewTest(c.ID, c.Content, trials.Unknown, trials.Unknown), Rows: c.Rows})
	}
	return newRequest(cases, r.Terms, r.Seed)
}

// Start opens a run, registers the candidate and freezes its test, as far as each
// is still to do. The same request continues the same test, however far that has
// come. Another runner gets a test of their own, of the same candidate.
func (s Session) Start(r StartRequest) (PlanReply, error) {
	if err := r.Check(); err != nil {
		return PlanReply{}, err
	}
	plan := r.plan()
	var found onRecord
	var candidate trials.Candidate
	err := s.Store.Read(func(st *state.State) error {
		found = r.find(st, plan)
		candidate = r.candidate(found.proposer)
		return r.cite(st, found.Target, &candidate)
	})
	if err == nil && found.Run == "" {
		contract := r.contract()
		contract.RunID = found.freeRunID
		_, err = s.Open(contract)
		found.Run = contract.RunID
	}
	if err == nil && found.Candidate == "" {
		_, _, err = store.SubmitValue(s.Store, state.Register, found.Run, candidate)
		found.Candidate = candidate.ID
	}
	if err != nil {
		return PlanReply{}, err
	}
	plan.CandidateID = found.Candidate
	return s.planSequential(found.Target, schemas.Canonical(plan), *cmp.Or(r.Survey, new(evidence.Unsurveyed())))
}

// onRecord is as much of a StartRequest as the ledger holds already.
type onRecord struct {
	Target
	proposer  contracts.Actor
	freeRunID string
}

func (r StartRequest) find(st *state.State, plan seqplan.Request) onRecord {
	sameTerms := func(run state.Run) bool {
		terms := run.Contract
		return run.Rules == state.Rules && terms.Skill == r.Skill && terms.Baseline == r.Baseline &&
			(r.Alpha == nil || terms.Alpha().Equal(*r.Alpha))
	}
	registered := slices.DeleteFunc(st.CandidatesWith(r.Candidate), func(c state.Candidate) bool { return c.Upgrade != r.Upgrade })
	found := onRecord{proposer: cmp.Or(r.Proposer, r.Runner), freeRunID: freeRunID(st, r.Skill)}
	if len(registered) > 0 {
		found.proposer = cmp.Or(r.Proposer, registered[0].Proposer)
	}
	for _, c := range slices.Backward(registered) {
		if !sameTerms(c.Run) || c.Proposer != found.proposer && r.Proposer != (contracts.Actor{}) {
			continue
		}
		if c.HasTest(plan) {
			return onRecord{Target: c.Target()}
		}
		if !c.Final() && found.Run == "" {
			found.Target = c.Target()
		}
	}
	for _, run := range slices.Backward(st.RunsOf(r.Skill)) {
		hasIt := slices.ContainsFunc(registered, func(c state.Candidate) bool { return c.Run.Run == run.Run })
		if found.Run == "" && sameTerms(run) && !run.Closed && !hasIt && len(st.Candidates(run)) < run.Contract.MaxCandidates {
			found.Run = run.Run
		}
	}
	return found
}

func freeRunID(st *state.State, skillName string) string {
	for n := len(st.RunsOf(skillName)) + 1; ; n++ {
		id := numberedRun(skillName, n)
		if _, err := st.Run(id); err != nil {
			return id
		}
	}
}
