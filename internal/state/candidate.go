package state

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/patterns"
	"evolve/trials"
)

// Registered is the outcome of registering a candidate.
type Registered struct {
	Record contracts.Digest `json:"record_sha256"`
	// Cited are the patterns that it cites, as they stood. Rules 1 leave them to the compiles.
	Cited []patterns.Pattern `json:"patterns,omitempty"`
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
	registered := Registered{Record: contracts.Sum(req.Body)}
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
		return registered, about(req.Run, fault.Refuse("candidate-limit", "the contract of %s allows %d candidates", req.Run, run.Contract.MaxCandidates))
	}
	if err := c.CheckChanges(run.Contract.Baseline); err != nil {
		return registered, err
	}
	for _, other := range others {
		if other.Request.ID == c.ID || other.Request.Digest == c.Digest && other.Request.Upgrade == c.Upgrade {
			return registered, fault.Refuse("duplicate-candidate", "this run already has %s, with the digest %s",
				other.Request.ID, other.Request.Digest.Short()).
				WithHint("a new candidate needs new content and a new id")
		}
	}
	cited := s.FindPatterns(run, c.PatternIDs)
	if run.Rules > 1 {
		registered.Cited = ranked(cited)
	}
	return registered, c.CheckSupport(cited)
}

// A Candidate is a registered change, with its plans.
type Candidate struct {
	trials.Candidate
	Stamp Stamp
	Run   Run
	Plans []Plan // oldest first
	// Latest is the latest decision on record, under any plan. Its Seq is 0 if there is none.
	Latest DecisionRecord

	cited []patterns.Pattern // as its registration has them
}

// Candidate returns one candidate of a run.
func (s *State) Candidate(runID, id string) (Candidate, error) {
	run, err := s.Run(runID)
	if err != nil {
		return Candidate{}, err
	}
	r, ok := Register.last(s, candidateKey(runID, id))
	if !ok {
		return Candidate{}, fault.Refuse("candidate-not-found", "%s has no candidate %s", runID, shown(id))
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

// EditsWith is CandidatesWith without the upgrades of a model, whose verdicts are not about the skill.
func (s *State) EditsWith(digest contracts.Digest) []Candidate {
	return slices.DeleteFunc(s.CandidatesWith(digest), func(c Candidate) bool { return c.Upgrade != trials.Upgrade{} })
}

func (s *State) candidateOf(run Run, r Record[trials.Candidate, Registered]) Candidate {
	c := Candidate{Candidate: r.Request, Stamp: r.Stamp, Run: run, cited: r.Outcome.Cited}
	c.Latest, _ = Decide.last(s, c.key())
	c.Plans = s.plansOf(c)
	return c
}

func (c Candidate) key() string { return candidateKey(c.Run.Run, c.ID) }

// Target returns the ids that name c.
func (c Candidate) Target() Target { return Target{Run: c.Run.Run, Candidate: c.ID} }

// Decision returns the latest decision, if no plan was made after it.
func (c Candidate) Decision() (DecisionRecord, bool) {
	return c.Latest, c.Latest.Seq > c.LatestPlan().Entry.Seq
}

// Final reports whether the candidate is accepted or rejected for good.
func (c Candidate) Final() bool { return c.Latest.Outcome.Final() }

// checkOpen refuses new evidence about a candidate whose decision is final.
func (c Candidate) checkOpen() error {
	if !c.Final() {
		return nil
	}
	return about(c.Run.Run, fault.Refuse("decision-final", "%s is %s, and that is final", c.ID, c.Latest.Outcome.Verdict))
}
