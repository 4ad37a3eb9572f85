// Package service is evolve's requests and replies. The command line prints these
// replies and the daemon sends them, so the two cannot drift apart.
package service

import (
	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
)

// A Session answers requests from an open store.
type Session struct {
	Store *store.Store
	// Spell, if set, completes a suggested command for the user's shell.
	Spell func(command string) string
}

// A Target names a run and a candidate. Either may be empty if only one fits.
type Target struct{ Run, Candidate string }

// A Footer ends every reply.
type Footer struct {
	RunID     string      `json:"run_id,omitzero"`
	Retry     bool        `json:"already_recorded,omitzero"` // the request added nothing
	NextSteps []string    `json:"next_steps"`
	Head      ledger.Hash `json:"head"`
	Entries   int64       `json:"entries"`
}

// Shadow is in every reply that does not carry a decision, which has its own.
type Shadow struct {
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// Footer says where the ledger stands, and what to run next for the target.
func (s Session) Footer(t Target, added bool) (f Footer, err error) {
	head := s.Store.Head()
	f = Footer{RunID: t.Run, Retry: !added, Head: head.Hash, Entries: head.Seq}
	if t.Run == "" {
		return f, nil
	}
	err = s.Store.Read(func(st *state.State) (err error) {
		f.NextSteps, err = s.nextSteps(st, t)
		return err
	})
	return f, err
}

// Run returns the run that id names, or the one that fits if it is empty.
func (s Session) Run(id string) (run state.Run, err error) {
	err = s.Store.Read(func(st *state.State) error {
		run, err = st.PickRun(id)
		return err
	})
	return run, err
}

// Candidate returns the candidate that t names.
func (s Session) Candidate(t Target) (c state.Candidate, err error) {
	err = s.Store.Read(func(st *state.State) error {
		c, err = st.PickCandidate(t.Run, t.Candidate)
		return err
	})
	return c, err
}

// submit puts JSON text about a candidate to the machine, in the run that holds
// the candidate if t names none.
func submit[Req, Out any](s Session, kind state.Kind[Req, Out], t Target, text []byte) (r state.Record[Req, Out], f Footer, err error) {
	req, err := kind.Read(t.Run, text)
	if err != nil {
		return r, f, err
	}
	var about state.DecisionRequest
	if err := json.Unmarshal(req.Body, &about); err != nil {
		return r, f, err
	}
	if t.Candidate != "" && t.Candidate != about.CandidateID {
		return r, f, fault.Refuse("target-mismatch", "is %s, not the candidate that was asked for", about.CandidateID).In("candidate_id")
	}
	c, err := s.Candidate(Target{t.Run, about.CandidateID})
	if err != nil {
		return r, f, err
	}
	req.Run = c.Run.Run
	r, added, err := store.Submit(s.Store, kind, req)
	if err == nil {
		f, err = s.Footer(Target{req.Run, c.ID}, added)
	}
	return r, f, err
}
