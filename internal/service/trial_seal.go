package service

import (
	"crypto/rand"
	"io"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/files/trialspec"
	"evolve/internal/report/reviewpage"
	"evolve/internal/state"
	"evolve/trials/blind"
)

// TrialTerms are what a new trial takes from the candidate it is bound to. The
// zero value is for a trial that is just its files.
type TrialTerms struct {
	Known blind.Spec // the skill and the proposers

	contract contracts.Contract
	binding  *blind.Binding
}

// TrialTerms returns the terms of a trial that is bound to the target.
func (s Session) TrialTerms(t Target) (TrialTerms, error) {
	c, err := s.Candidate(t)
	if err != nil {
		return TrialTerms{}, err
	}
	known := blind.Spec{Skill: c.Skill, BaselineProposer: c.Run.Contract.CreatedBy, CandidateProposer: c.Proposer}
	return TrialTerms{Known: known, contract: c.Run.Contract, binding: new(c.Binding())}, nil
}

// TrialFiles are the paths that sealing writes to. The last two may be empty.
type TrialFiles struct{ Packet, Sealed, Page, Artifacts string }

// Check refuses early what could only fail after the work, or with a worse message.
func (f TrialFiles) Check() error {
	taken := map[string]bool{}
	for _, path := range []string{f.Packet, f.Sealed, f.Page, f.Artifacts} {
		if path == "" {
			continue
		}
		if err := skill.CheckOutside(path); err != nil {
			return err
		}
		resolved := skill.Resolve(path)
		if taken[resolved] {
			return fault.Refuse("output-conflict", "two outputs have the same path, and one would replace the other")
		}
		taken[resolved] = true
	}
	return nil
}

// A Sealing asks for a blind trial.
type Sealing struct {
	Spec      *blind.Spec
	Terms     TrialTerms
	Reviewer  contracts.Actor     // if known already; checked for independence
	Artifacts trialspec.Artifacts // if the spec was read from folders
	Out       TrialFiles
}

// SealReply answers SealTrial.
type SealReply struct {
	Status     string           `json:"status"`
	TrialID    string           `json:"trial_id"`
	Commitment contracts.Digest `json:"packet_sha256"`
	Cases      int              `json:"cases"`
	Panel      blind.Reviewers  `json:"panel,omitempty"`
	Binding    *blind.Binding   `json:"binding,omitzero"`
	Warnings   []string         `json:"warnings"`
	Tells      []blind.Tell     `json:"tells"`
	Shadow
}

// SealTrial writes a trial's files and, if it is bound, puts its seal in the ledger.
// A seal cannot be withdrawn, so the files go to stable storage first: a crash may
// leave files without a seal, which ResolveTrial refuses, but never a seal that
// nothing can open. A trial that is not bound borrows no store.
func SealTrial(lend Lender, req Sealing) (SealReply, error) {
	if err := req.check(); err != nil {
		return SealReply{}, err
	}
	tells := make(chan []blind.Tell, 1) // sought meanwhile, on another core
	go func() { tells <- req.Spec.Tells() }()
	var salt blind.Salt
	_, _ = rand.Read(salt[:]) // it never fails
	packet, sealed, err := blind.Seal(req.Spec, salt, req.Terms.contract.Alpha(), req.Terms.binding)
	if err != nil {
		return SealReply{}, err
	}
	written, err := req.write(packet, sealed)
	if err == nil && sealed.Binding != nil {
		err = recordSeal(lend, sealed, written)
	}
	if err != nil {
		return SealReply{}, err
	}
	reply := SealReply{
		Status: "PACKET_CREATED", TrialID: req.Spec.TrialID, Commitment: sealed.Commitment,
		Cases: len(req.Spec.Cases), Panel: req.Spec.Panel, Binding: sealed.Binding, Tells: append(<-tells, req.Artifacts.Tells()...),
	}
	reply.Warnings = sealingWarnings(req.Spec, reply.Tells, sealed.Alpha)
	return reply, nil
}

// Proposers returns those of whom a reviewer must be independent.
func (req Sealing) Proposers() []contracts.Actor {
	proposers := []contracts.Actor{req.Spec.BaselineProposer, req.Spec.CandidateProposer}
	if req.Terms.binding != nil {
		proposers = append(proposers, req.Terms.Known.CandidateProposer)
	}
	return proposers
}

// check refuses a spec, or a reviewer or panel if there is one, that does not fit the terms.
func (req Sealing) check() error {
	if t := req.Terms; t.binding != nil && !strings.EqualFold(req.Spec.Skill, t.Known.Skill) {
		return fault.Refuse("target-mismatch", "%s is about the skill %s, and this trial is about another", t.binding.RunID, t.Known.Skill).
			In("target_skill")
	}
	switch {
	case req.Spec.Panel != nil:
		return req.Spec.Panel.Check(req.Proposers()...)
	case req.Reviewer != contracts.Actor{}:
		return blind.CheckReviewer(req.Reviewer, req.Proposers()...)
	}
	return nil
}

// write makes all of a trial's files, or none.
func (req Sealing) write(packet *blind.Packet, sealed *blind.Sealed) (*files.Group, error) {
	group := new(files.Group)
	group.Create(req.Out.Sealed, 0o600, files.Indented(sealed))
	group.Create(req.Out.Packet, 0o644, files.Indented(packet))
	if req.Out.Page != "" {
		group.Create(req.Out.Page, 0o644, func(w io.Writer) error { return reviewpage.Write(w, packet, req.Reviewer) })
	}
	if req.Out.Artifacts != "" {
		group.CopyInto(req.Out.Artifacts, req.Artifacts.BlindNames(sealed))
	}
	return group, group.Finish()
}

func recordSeal(lend Lender, sealed *blind.Sealed, written *files.Group) error {
	_, err := Ask(lend, func(s Session) (Footer, error) {
		return submitTrial(s, state.TrialSeal, sealed.Binding, sealed.Pledge())
	})
	if err == nil {
		return nil
	}
	f := fault.From(err)
	if f.Exit == fault.Refused { // so the ledger certainly did not take it
		written.Remove()
		return f
	}
	return f.WithHint("the files are kept, since the ledger may have taken the seal; if `evolve log` does not show it, delete them and seal again")
}
