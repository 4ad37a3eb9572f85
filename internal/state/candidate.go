package state

import (
	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// Registered is the outcome of registering a candidate.
type Registered struct {
	Record contracts.Digest `json:"record_sha256"`
}

// Register names a proposed change by its digest.
var Register = Kind[trials.Candidate, Registered]{
	Name: "candidate", Schema: "candidate",
	keys: func(r Record[trials.Candidate, Registered]) []string {
		return []string{r.Run, candidateKey(r.Run, r.Request.ID), "digest:" + string(r.Request.Digest)}
	},
}

// candidateKey is what the entries about one candidate are filed under.
func candidateKey(run, candidateID string) string { return run + "/" + candidateID }

func judgeRegister(s *State, req Request, c trials.Candidate) (Registered, error) {
	registered := Registered{contracts.Sum(req.Body)}
	run, err := s.Run(req.Run)
	if err != nil {
		return registered, err
	}
	if old, ok := Register.last(s, candidateKey(req.Run, c.ID)); ok && old.asks(c) {
		return old.again()
	}
	others := Register.find(s, req.Run)
	switch {
	case c.Skill != run.Contract.Skill:
		return registered, fault.Refuse("target-mismatch", "%s is about the skill %s, not %s", req.Run, run.Contract.Skill, c.Skill).In("target_skill")
	case len(others) >= run.Contract.MaxCandidates:
		return registered, fault.Refuse("candidate-limit", "the contract of %s allows %d candidates", req.Run, run.Contract.MaxCandidates).
			WithHint("carry the receipts into a new run: evolve init --from-run %s --skill DIR --by ACTOR@LINEAGE", req.Run)
	case c.Digest == run.Contract.Baseline:
		return registered, fault.Refuse("unchanged-candidate", "the candidate is the baseline itself: both have the digest %s", c.Digest.Short()).
			WithHint("register the edited copy of the skill")
	}
	for _, other := range others {
		if other.Request.ID == c.ID || other.Request.Digest == c.Digest {
			return registered, fault.Refuse("duplicate-candidate", "this run already has %s, with the digest %s", other.Request.ID, other.Request.Digest.Short()).
				WithHint("a new candidate needs new content and a new id; `evolve status` shows where the old one stands")
		}
	}
	return registered, c.CheckSupport(s.Cited(req.Run, c.PatternIDs))
}

// A Candidate is a registered change, with its plans and decisions.
type Candidate struct {
	trials.Candidate
	Stamp     Stamp
	Run       Run
	Plans     []PlanRecord     // oldest first; the last is the current one
	Decisions []DecisionRecord // oldest first
}

// Candidate returns one candidate of a run.
func (s *State) Candidate(runID, id string) (Candidate, error) {
	run, err := s.Run(runID)
	if err != nil {
		return Candidate{}, err
	}
	r, ok := Register.last(s, candidateKey(runID, id))
	if !ok {
		return Candidate{}, fault.Refuse("candidate-not-found", "%s has no candidate %s", runID, shown(id)).
			WithHint("`evolve status` lists the candidates; `evolve register` adds one")
	}
	return s.candidateOf(run, r), nil
}

// Candidates returns a run's candidates, oldest first.
func (s *State) Candidates(run Run) (all []Candidate) {
	for _, r := range Register.find(s, run.Run) {
		all = append(all, s.candidateOf(run, r))
	}
	return all
}

// CandidatesWith returns every registration of a digest, in any run, oldest first.
func (s *State) CandidatesWith(digest contracts.Digest) (all []Candidate) {
	for _, r := range Register.find(s, "digest:"+string(digest)) {
		if run, err := s.Run(r.Run); err == nil {
			all = append(all, s.candidateOf(run, r))
		}
	}
	return all
}

func (s *State) candidateOf(run Run, r Record[trials.Candidate, Registered]) Candidate {
	key := candidateKey(r.Run, r.Request.ID)
	return Candidate{r.Request, r.Stamp, run, Plan.find(s, key), Decide.find(s, key)}
}

func (c Candidate) key() string { return candidateKey(c.Run.Run, c.ID) }

// Plan returns the current plan, which may be deficient.
func (c Candidate) Plan() (PlanRecord, bool) { return lastOf(c.Plans) }

// Decision returns the latest decision, if it came after the current plan.
func (c Candidate) Decision() (DecisionRecord, bool) {
	plan, _ := c.Plan()
	d, ok := lastOf(c.Decisions)
	return d, ok && d.Seq > plan.Seq
}

// Final reports whether the candidate is accepted or rejected for good.
func (c Candidate) Final() bool {
	d, ok := c.Decision()
	return ok && d.Outcome.Final()
}

// Testing reports whether the current plan still takes results.
func (c Candidate) Testing() bool {
	plan, _ := c.Plan()
	d, decided := c.Decision()
	return plan.Outcome.Ready() && (!decided || !d.Outcome.Final() && !d.Outcome.Inconclusive())
}

// checkOpen refuses new evidence about a candidate whose decision is final.
func (c Candidate) checkOpen() error {
	if !c.Final() {
		return nil
	}
	d, _ := c.Decision()
	return fault.Refuse("decision-final", "%s is %s, and that is final", c.ID, d.Outcome.Verdict).
		WithHint("late evidence needs a new run: evolve init --from-run %s --skill DIR --by ACTOR@LINEAGE", c.Run.Run)
}

func lastOf[T any](list []T) (last T, ok bool) {
	if len(list) == 0 {
		return last, false
	}
	return list[len(list)-1], true
}
