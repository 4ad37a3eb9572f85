package service

import (
	"evolve/contracts/fault"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/trials/blind"
)

// ResolveReply answers ResolveTrial.
type ResolveReply struct {
	*blind.Result
	Ledger Footer `json:"ledger,omitzero"` // if the trial is bound
}

// ResolveTrial opens a seal and judges an evaluation. Nobody sees a bound trial's
// verdict before its ledger has it. A refusal with a line is about the evaluation.
func ResolveTrial(lend Lender, packet *blind.Packet, sealed *blind.Sealed, evaluation *blind.Evaluation) (ResolveReply, error) {
	result, disclosure, err := blind.Resolve(packet, sealed, evaluation)
	if err != nil || result.Binding == nil {
		return ResolveReply{Result: result}, err
	}
	footer, err := submitTrial(lend, state.TrialResult, result.Binding, *disclosure)
	if fault.Is(err, store.ErrNoStore) {
		err = state.ErrNoTrial(disclosure.Commitment)
	}
	if err != nil {
		return ResolveReply{}, err
	}
	return ResolveReply{result, footer}, nil
}

func submitTrial[Req, Out any](lend Lender, kind state.Kind[Req, Out], b *blind.Binding, request Req) (Footer, error) {
	return Ask(lend, func(s Session) (Footer, error) {
		_, added, err := store.SubmitValue(s.Store, kind, b.RunID, request)
		if err != nil {
			return Footer{}, err
		}
		footer, err := s.Footer(Target{Run: b.RunID, Candidate: b.CandidateID}, added)
		if err != nil { // the entry is written, so this must not pass for a refusal
			return footer, fault.New(fault.System, "system", "%w", err)
		}
		return footer, nil
	})
}
