package main

import (
	"context"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials/blind"
	"evolve/trials/stats"
)

// trialTerms are what a new trial takes from the candidate it is bound to. A
// trial that is just its files has only alpha.
type trialTerms struct {
	alpha   stats.Ratio
	binding *blind.Binding
	known   blind.Spec // the skill and the proposers
}

func readTrialTerms(ctx context.Context, env *cli.Env, target service.Target) (trialTerms, error) {
	if target == (service.Target{}) {
		return trialTerms{alpha: contracts.DefaultAlpha()}, nil
	}
	c, err := ask(ctx, env, store.Read, func(s service.Session) (state.Candidate, error) { return s.Candidate(target) })
	known := blind.Spec{Skill: c.Skill, BaselineProposer: c.Run.Contract.CreatedBy, CandidateProposer: c.Proposer}
	return trialTerms{c.Run.Contract.Alpha(), new(c.Binding()), known}, err
}

// check refuses a spec, or a reviewer if there is one, that does not fit.
func (t trialTerms) check(spec *blind.Spec, reviewer contracts.Actor) error {
	proposers := []contracts.Actor{spec.BaselineProposer, spec.CandidateProposer}
	if t.binding != nil {
		if !strings.EqualFold(spec.Skill, t.known.Skill) {
			return fault.Refuse("target-mismatch", "%s is about the skill %s, and this trial is about another", t.binding.RunID, t.known.Skill).In("target_skill")
		}
		proposers = append(proposers, t.known.CandidateProposer)
	}
	if reviewer == (contracts.Actor{}) {
		return nil
	}
	return blind.CheckReviewer(reviewer, proposers...)
}

// recordSeal puts a seal in the ledger. A seal cannot be withdrawn, so its
// files go to stable storage first: a crash may leave files without a seal,
// which resolve refuses, but never a seal that nothing can open.
func recordSeal(ctx context.Context, env *cli.Env, sealed *blind.Sealed, files *newFiles) error {
	if err := files.sync(); err != nil {
		files.remove()
		return err
	}
	_, err := submitTrial(ctx, env, state.TrialSeal, sealed.Binding, sealed.Pledge())
	if err == nil {
		return nil
	}
	f := fault.From(err)
	if f.Exit == fault.Refused { // so the ledger certainly did not take it
		files.remove()
		return f
	}
	return f.WithHint("the files are kept, since the ledger may have taken the seal; if `evolve log` does not show it, delete them and seal again")
}

// recordResolution puts a trial's opening and marks in its ledger.
func recordResolution(ctx context.Context, env *cli.Env, binding *blind.Binding, d *blind.Disclosure) (service.Footer, error) {
	footer, err := submitTrial(ctx, env, state.TrialResult, binding, *d)
	if fault.Is(err, store.ErrNoStore) {
		err = state.ErrNoTrial(d.Commitment)
	}
	return footer, err
}

func submitTrial[Req, Out any](ctx context.Context, env *cli.Env, kind state.Kind[Req, Out], b *blind.Binding, request Req) (service.Footer, error) {
	return ask(ctx, env, store.Write, func(s service.Session) (service.Footer, error) {
		_, added, err := store.SubmitValue(s.Store, kind, b.RunID, request)
		if err != nil {
			return service.Footer{}, err
		}
		footer, err := s.Footer(service.Target{Run: b.RunID, Candidate: b.CandidateID}, added)
		if err != nil { // the entry is written, so this must not pass for a refusal
			return footer, fault.New(fault.System, "system", "%w", err)
		}
		return footer, nil
	})
}
