package state

import (
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/blind"
)

// The entries that begin and end a blind trial.
type (
	TrialSealRecord   = Record[blind.Pledge, struct{}]
	TrialResultRecord = Record[blind.Disclosure, blind.Verdict]
)

// TrialSeal binds a blind trial to a candidate before it is reviewed, so that
// an unwelcome verdict cannot be left out.
var TrialSeal = Kind[blind.Pledge, struct{}]{
	Name: "trial-seal", Schema: "trial-seal",
	keys: func(r TrialSealRecord) []string {
		keys := []string{string(r.Request.Commitment)}
		if b := r.Request.Terms.Binding; b != nil { // an altered entry may have none
			keys = append(keys, candidateKey(r.Run, b.CandidateID))
		}
		return keys
	},
}

// TrialResult opens a sealed trial, once.
var TrialResult = Kind[blind.Disclosure, blind.Verdict]{
	Name: "trial-result", Schema: "trial-result",
	keys: func(r TrialResultRecord) []string { return []string{string(r.Request.Commitment)} },
}

// Binding returns what a trial of this candidate must commit to.
func (c Candidate) Binding() blind.Binding {
	return blind.Binding{RunID: c.Run.Run, CandidateID: c.ID, Candidate: c.Digest, Entry: contracts.Digest(c.Stamp.Hash.String())}
}

func judgeTrialSeal(s *State, req Request, pledge blind.Pledge) (none struct{}, err error) {
	terms := pledge.Terms
	c, err := s.Candidate(req.Run, terms.Binding.CandidateID)
	if err != nil {
		return none, err
	}
	if old, ok := TrialSeal.last(s, string(pledge.Commitment)); ok && old.Run == req.Run && old.asks(pledge) {
		return old.again()
	} else if ok {
		return none, fault.Refuse("duplicate-trial", "the packet %s is sealed already, under other terms", pledge.Commitment.Short())
	}
	if *terms.Binding != c.Binding() || !terms.Alpha.Equal(c.Run.Contract.Alpha()) {
		return none, fault.Refuse("binding-mismatch", "the trial was not sealed for %s as this ledger has it", c.ID)
	}
	for _, other := range TrialSeal.find(s, c.key()) {
		if strings.EqualFold(other.Request.Terms.TrialID, terms.TrialID) {
			return none, fault.Refuse("duplicate-trial", "%s has a trial named %s already, and a seal cannot be withdrawn", c.ID, terms.TrialID).
				WithHint("resolve that one; a further trial needs an id of its own")
		}
	}
	if terms.Panel != nil {
		if err := terms.Panel.Reviewers.Check(terms.BaselineProposer, terms.CandidateProposer, c.Proposer); err != nil {
			return none, err
		}
	}
	return none, c.checkOpen()
}

// judgeTrialResult takes a result even after the candidate's final decision:
// every seal can be opened, and a critical failure still follows the digest.
func judgeTrialResult(s *State, req Request, d blind.Disclosure) (blind.Verdict, error) {
	seal, ok := TrialSeal.last(s, string(d.Commitment))
	if !ok || seal.Run != req.Run {
		return blind.Verdict{}, ErrNoTrial(d.Commitment)
	}
	if old, ok := TrialResult.last(s, string(d.Commitment)); ok && old.asks(d) {
		return old.again()
	} else if ok {
		return blind.Verdict{}, fault.Refuse("trial-resolved", "%s was resolved in entry %d, from another evaluation, and a bound trial resolves once",
			seal.Request.Terms.TrialID, old.Seq).
			WithHint("a second opinion needs a new trial")
	}
	c, err := s.Candidate(req.Run, seal.Request.Terms.Binding.CandidateID)
	if err == nil {
		err = blind.CheckReviewer(d.Evaluator, c.Proposer) // whoever the spec named
	}
	if err != nil {
		return blind.Verdict{}, err
	}
	return blind.Judge(seal.Request, &d, s.Ballots(d.Commitment)...)
}

// ErrNoTrial is the refusal to resolve a bound trial anywhere but in its ledger.
func ErrNoTrial(packet contracts.Digest) *fault.Error {
	return fault.Refuse("trial-not-found", "the packet %s is bound to a ledger, and this store has no seal of it", packet.Short()).
		WithHint("if its sealing was cut short, seal again")
}

// A Trial is a blind trial that is bound to a candidate.
type Trial struct {
	blind.Terms
	Seal   TrialSealRecord
	Result *TrialResultRecord // nil until it is resolved
}

// Trials returns the candidate's own trials, oldest first.
func (s *State) Trials(c Candidate) (all []Trial) {
	for _, seal := range TrialSeal.find(s, c.key()) {
		t := Trial{Terms: seal.Request.Terms, Seal: seal}
		if result, ok := TrialResult.last(s, string(seal.Request.Commitment)); ok {
			t.Result = &result
		}
		all = append(all, t)
	}
	return all
}

// TrialsOf returns the trials of a digest in every run.
func (s *State) TrialsOf(digest contracts.Digest) (all []Trial) {
	for _, c := range s.CandidatesWith(digest) {
		all = append(all, s.Trials(c)...)
	}
	return all
}

// trialEvidence is what trials mean for a decision. A critical failure counts
// in every run; a regression, or a trial still open, only in its own.
func (s *State) trialEvidence(c Candidate) (outside trials.Outside) {
	all := s.TrialsOf(c.Digest)
	for _, t := range all {
		own := t.Seal.Run == c.Run.Run
		if own && !t.settled(all) {
			outside.UnresolvedTrials = append(outside.UnresolvedTrials, t.TrialID)
		}
		switch {
		case t.Result == nil:
		case t.Result.Outcome.Veto:
			outside.Vetoes = append(outside.Vetoes, trials.Veto{Reason: trials.TrialCriticalVeto, Subject: t.TrialID})
		case t.Result.Outcome.Regression && own:
			outside.Vetoes = append(outside.Vetoes, trials.Veto{Reason: trials.TrialRegression, Subject: t.TrialID})
		}
	}
	return outside
}
