package service

import (
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials/blind"
)

// ResolveReply answers ResolveTrial.
type ResolveReply struct {
	*blind.Resolution
	Ledger  Footer      `json:"ledger,omitzero"` // if the trial is bound
	Waiting *MarksReply `json:"-"`               // in place of both, if its seal is still closed
}

// ResolveTrial opens a seal and judges the marks that were counted. Nobody sees a
// bound trial's verdict before its ledger has it.
func ResolveTrial(lend Lender, count *blind.Count, absent blind.Reviewers) (ResolveReply, error) {
	pledge := count.Pledge()
	if pledge.Terms.Binding == nil {
		result, _, err := count.Resolve(absent)
		return ResolveReply{Resolution: result}, err
	}
	reply, err := Ask(lend, func(s Session) (ResolveReply, error) {
		if pledge.Terms.Panel != nil {
			return s.resolvePanel(count, absent)
		}
		result, disclosure, err := count.Resolve(absent)
		if err != nil {
			return ResolveReply{}, err
		}
		footer, err := submitTrial(s, state.TrialResult, result.Binding, *disclosure)
		return ResolveReply{Resolution: result, Ledger: footer}, err
	})
	if fault.Is(err, store.ErrNoStore) {
		err = state.ErrNoTrial(pledge.Commitment)
	}
	if err != nil {
		return ResolveReply{}, err
	}
	return reply, nil
}

func submitTrial[Req, Out any](s Session, kind state.Kind[Req, Out], b *blind.Binding, request Req) (Footer, error) {
	_, added, err := store.SubmitValue(s.Store, kind, b.RunID, request)
	if err != nil {
		return Footer{}, err
	}
	return s.trialFooter(b, added)
}

func (s Session) trialFooter(b *blind.Binding, added bool) (Footer, error) {
	footer, err := s.footer(Target{Run: b.RunID, Candidate: b.CandidateID}, added)
	if err != nil { // the entry is written, so this must not pass for a refusal
		return footer, fault.New(fault.System, "system", "%w", err)
	}
	return footer, nil
}
