package service

import (
	"cmp"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials"
)

// RegisterReply answers Register.
type RegisterReply struct {
	Status      string           `json:"status"`
	CandidateID string           `json:"candidate_id"`
	Digest      contracts.Digest `json:"candidate_sha256"`
	PatternIDs  []string         `json:"pattern_ids"`
	// RejectedIn lists the other runs that rejected this very content.
	RejectedIn []string `json:"rejected_in,omitempty"`
	Shadow
	Footer
}

// Register names the candidate in text.
func (s Session) Register(runID string, text []byte) (RegisterReply, error) {
	req, err := state.Register.Read("", text)
	if err != nil {
		return RegisterReply{}, err
	}
	run, err := s.Run(runID)
	if err != nil {
		return RegisterReply{}, err
	}
	req.Run = run.Run
	r, added, err := store.Submit(s.Store, state.Register, req)
	if err != nil {
		return RegisterReply{}, err
	}
	return s.registerReply(Target{Run: run.Run, Candidate: r.Request.ID}, added)
}

func (s Session) registerReply(t Target, added bool) (reply RegisterReply, err error) {
	err = s.withCandidate(t, func(st *state.State, c state.Candidate) error {
		reply = RegisterReply{
			Status: "CANDIDATE_REGISTERED", CandidateID: c.ID, Digest: c.Digest, PatternIDs: c.PatternIDs,
			RejectedIn: rejectedIn(st, c.Digest, t.Run), Footer: s.footerOf(st, c, st.LeadingPlan(c), added),
		}
		return nil
	})
	return reply, err
}

func rejectedIn(st *state.State, digest contracts.Digest, except string) (runs []string) {
	for _, c := range st.EditsWith(digest) {
		if c.Latest.Outcome.Verdict == trials.Rejected && c.Run.Run != except {
			runs = append(runs, c.Run.Run)
		}
	}
	return runs
}

// runAbout returns the run that id names, or the one that fits an edited skill, and
// refuses a run about another. A folder's name refuses nothing: copies are often
// called old and new.
func (s Session) runAbout(id string, edited skill.Identity) (state.Run, error) {
	run, err := query(s, func(st *state.State) (state.Run, error) { return st.PickRunOf(id, edited.Name) })
	c := run.Contract
	if err == nil && edited.Declared && edited.Name != c.Skill && edited.Name != c.DeclaredName {
		err = fault.Refuse("target-mismatch", "%s is about the skill %s, and this one is named %s", run.Run, c.Skill, edited.Name).
			WithHint("`evolve init --skill UNCHANGED-DIR --by ACTOR@LINEAGE` opens a run about it; "+
				"if it is the same skill under another name, add --name %s", c.Skill)
	}
	return run, err
}

// Propose registers an edited skill, as a candidate of which c need give only the proposer.
// It cites the given patterns, or else the leading eligible failures, and claims what they
// show. With none to cite it claims nothing, and its decision asks for a pattern.
func (s Session) Propose(runID string, edited skill.Identity, c trials.Candidate) (RegisterReply, error) {
	run, err := s.runAbout(runID, edited)
	if err != nil {
		return RegisterReply{}, err
	}
	c.SchemaVersion = schemas.Version
	if _, c.Digest, err = s.VersionsOf(skill.Identity{Digest: run.Contract.Baseline}, edited); err != nil {
		return RegisterReply{}, err
	}
	c.ID = cmp.Or(c.ID, c.DefaultID())
	var again bool // it was proposed so before, when there were other patterns to cite
	cited, err := query(s, func(st *state.State) ([]patterns.Pattern, error) {
		old, _ := st.Candidate(run.Run, c.ID)
		again = !c.Cites() && old.Digest == c.Digest && old.Proposer == c.Proposer && old.Applicability == c.Applicability
		return toCite(st, run, c.PatternIDs)
	})
	if err != nil {
		return RegisterReply{}, err
	} else if again {
		return s.registerReply(Target{Run: run.Run, Candidate: c.ID}, false)
	}
	c.Skill = run.Contract.Skill
	if err := claim(&c, cited); err != nil {
		return RegisterReply{}, err
	}
	return s.Register(run.Run, schemas.Canonical(c))
}
