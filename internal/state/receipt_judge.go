package state

import (
	"cmp"
	"slices"

	"evolve/contracts/fault"
	"evolve/ledger"
)

// A receivingRun is what judging a receipt needs to know of its run, kept from one
// receipt to the next.
type receivingRun struct {
	run      Run
	name     string
	receipts Topic
}

func (s *State) receipts(run string) Topic { return s.topic(ReceiptKind + "/" + run) }

func (s *State) receive(run string) (*receivingRun, error) {
	if s.receiving == nil || s.receiving.run.Run != run {
		r, err := s.Run(run)
		if err != nil {
			return nil, err
		}
		receipts := s.receipts(run)
		receipts.Refs = slices.Clone(receipts.Refs) // ApplyReceipt writes in place
		s.receiving = &receivingRun{r, ReceiptKind + "/" + run, receipts}
	}
	return s.receiving, nil
}

// JudgeReceipt applies the rules to a receipt. fresh is false if the run holds
// this very receipt already.
func (s *State) JudgeReceipt(run string, r *Receipt) (fresh bool, err error) {
	into, err := s.receive(run)
	if err != nil {
		return false, cmp.Or(s.err, err)
	}
	var found, same [2]bool
	for i, key := range r.keys {
		content, ok, err := s.index.Lookup(key)
		s.ok(err)
		found[i], same[i] = ok, ok && content == r.content[i]
	}
	const conflict = "this run holds a different receipt with the same value, and one observation counts once"
	switch {
	case s.err != nil:
		return false, s.err
	case same[0] && same[1]:
		return false, nil
	case r.refines && !r.hasCase:
		return false, fault.Refuse("schema-keys", "is needed beside a check, a score or a case's digest").In("signature.case")
	case r.hasCase && into.run.Rules == 1:
		return false, ErrOldRules(run, "a receipt that names its case")
	case into.run.Closed:
		return false, about(run, fault.Refuse("decision-final", "%s has a final decision and takes no more receipts", run))
	case into.receipts.Count >= into.run.Contract.MaxEvidence:
		return false, about(run, fault.Refuse("evidence-limit", "the contract of %s allows %d receipts", run, into.run.Contract.MaxEvidence))
	case found[0]:
		return false, fault.Refuse("duplicate-evidence", conflict).In("evidence_id").WithHint("a second producer needs runs of its own")
	case found[1]:
		return false, fault.Refuse("duplicate-evidence", conflict).In("source_artifact_sha256").WithHint("each artifact yields one receipt")
	}
	return true, nil
}

// ReceiptRules returns the version that admitted the receipt that JudgeReceipt
// has just found fresh.
func (s *State) ReceiptRules() int { return s.receiving.run.Rules }

// ApplyReceipt adds a receipt that JudgeReceipt has just found fresh.
func (s *State) ApplyReceipt(r *Receipt, ref ledger.Ref) {
	t := &s.receiving.receipts
	t.Count++
	if t.Count == 1 {
		t.Refs = []ledger.Ref{ref, ref}
	}
	t.Refs[1] = ref
	s.index.SetTopic(s.receiving.name, *t)
	for i, key := range r.keys {
		s.index.Insert(key, r.content[i])
	}
}

// replayReceipt judges a stored receipt again, and adds it.
func (s *State) replayReceipt(e *ledger.Entry, r *Receipt) error {
	fresh, err := s.JudgeReceipt(e.Run, r)
	switch {
	case s.err != nil:
		return s.err
	case err != nil:
		return refusedOnReplay(e, err)
	case !fresh:
		return breach(e, "it repeats an earlier receipt")
	case e.Rules != s.ReceiptRules():
		return refusedOnReplay(e, errOtherRules(e, s.ReceiptRules()))
	}
	s.ApplyReceipt(r, e.Ref)
	return nil
}
