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
	// NamesIn, if set, are the flags that lead a command to the user's own names for
	// cases. They go in any suggestion to list what is owed.
	NamesIn []string
}

// A Target names a run and a candidate. Either may be empty if only one fits.
type Target = state.Target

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

// footer says where the ledger stands, and what to run next for the target.
func (s Session) footer(t Target, added bool) (Footer, error) {
	if t.Run == "" {
		return s.newFooter("", added), nil
	}
	steps, err := s.steps(t)
	return s.newFooter(t.Run, added, steps...), err
}

// footerOf is footer for one of a candidate's plans.
func (s Session) footerOf(st *state.State, c state.Candidate, p state.Plan, added bool) Footer {
	return s.newFooter(c.Run.Run, added, s.guide(st).forPlan(c, p)...)
}

func (s Session) newFooter(run string, added bool, next ...Step) Footer {
	head := s.Store.Head()
	return Footer{RunID: run, Retry: !added, NextSteps: s.commands(next...), Head: head.Hash, Entries: head.Seq}
}

// query returns what answer makes of the state. It may call answer twice, as [store.Store.Read] does.
func query[T any](s Session, answer func(*state.State) (T, error)) (value T, err error) {
	err = s.Store.Read(func(st *state.State) (err error) {
		value, err = answer(st)
		return err
	})
	return value, err
}

// Run returns the run that id names, or the one that fits if it is empty.
func (s Session) Run(id string) (state.Run, error) {
	return query(s, func(st *state.State) (state.Run, error) { return st.PickRun(id) })
}

// Candidate returns the candidate that t names.
func (s Session) Candidate(t Target) (state.Candidate, error) {
	return query(s, func(st *state.State) (state.Candidate, error) { return st.PickCandidate(t.Run, t.Candidate) })
}

// withCandidate reads the state, with the candidate that t names.
func (s Session) withCandidate(t Target, read func(*state.State, state.Candidate) error) error {
	return s.Store.Read(func(st *state.State) error {
		c, err := st.PickCandidate(t.Run, t.Candidate)
		if err != nil {
			return err
		}
		return read(st, c)
	})
}

// requestAbout makes a request of JSON text about a candidate, in the run that holds the
// candidate if t names none. It returns the target in full.
func (s Session) requestAbout(parse func(run string, text []byte) (state.Request, error), t Target, text []byte) (state.Request, Target, error) {
	req, err := parse(t.Run, text)
	if err != nil {
		return req, t, err
	}
	var about state.DecisionRequest
	if err := json.Unmarshal(req.Body, &about); err != nil {
		return req, t, err
	}
	if t.Candidate != "" && t.Candidate != about.CandidateID {
		return req, t, fault.Refuse("target-mismatch", "is %s, not the candidate that was asked for", about.CandidateID).In("candidate_id")
	}
	c, err := s.Candidate(Target{Run: t.Run, Candidate: about.CandidateID})
	req.Run = c.Run.Run
	return req, c.Target(), err
}

// submit reads such a request, and puts it to the state machine.
func submit[Req, Out any](s Session, kind state.Kind[Req, Out], t Target, text []byte) (r state.Record[Req, Out], full Target, added bool, err error) {
	req, full, err := s.requestAbout(kind.Read, t, text)
	if err == nil {
		r, added, err = store.Submit(s.Store, kind, req)
	}
	return r, full, added, err
}
