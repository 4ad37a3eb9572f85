package state

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/schemas"
)

// ReceiptKind is the kind of a receipt's entry, whose payload is the receipt itself.
const ReceiptKind = "receipt"

// A Key is 96 bits of the SHA-256 of something that may occur once in a run: an
// evidence id or an artifact digest.
type Key [12]byte

// A Receipt is a valid receipt for one run, ready to be judged. Making one needs
// no State, so any number can be made in parallel.
type Receipt struct {
	Canonical []byte
	patterns.Sighting
	// The two keys are each stored with half of a hash of the whole receipt,
	// which tells a retry from a conflict.
	keys    [2]Key
	content [2]uint32
}

type receiptLayout struct {
	*schemas.Scanner
	signature, evidence, sourceRun, actor, lineage, artifact schemas.Part
}

var layout = sync.OnceValue(func() *receiptLayout {
	sc := schemas.Get(ReceiptKind).Scanner()
	return &receiptLayout{
		Scanner: sc, signature: sc.Part("signature"), evidence: sc.Part("evidence_id"), sourceRun: sc.Part("source_run_id"),
		actor: sc.Part("producer.actor_id"), lineage: sc.Part("producer.provider_lineage"), artifact: sc.Part("source_artifact_sha256"),
	}
})

// Read sets r from JSON text from outside, checking it against the schema and
// screening every string. It appends the canonical form to buf, which r then
// points into, and returns that.
func (r *Receipt) Read(buf []byte, run string, text []byte) ([]byte, error) {
	var at schemas.Spans
	out, ok := layout().Admit(buf, text, &at)
	if !ok {
		canonical, err := schemas.Get(ReceiptKind).Read(text)
		if err != nil {
			return buf, err
		}
		if out, ok = layout().Admit(buf, canonical, &at); !ok {
			return buf, fault.New(fault.System, "internal", "the receipt schema and its scanner disagree")
		}
	}
	r.set(run, out[len(buf):], &at)
	return out, nil
}

// Reread sets r from a receipt's entry, checking it against the schema again.
func (r *Receipt) Reread(e *ledger.Entry) error {
	var at schemas.Spans
	if e.Rules < 1 || e.Rules > Rules {
		return unknownRules(e)
	}
	if !layout().Verify(e.Payload, &at) {
		return breach(e, "it is not a valid receipt")
	}
	r.set(e.Run, e.Payload, &at)
	return nil
}

func (r *Receipt) set(run string, canonical []byte, at *schemas.Spans) {
	l := layout()
	r.Canonical = canonical
	r.Sighting = patterns.Sighting{
		Signature: l.signature.Of(canonical, at), EvidenceID: l.evidence.Of(canonical, at), SourceRun: l.sourceRun.Of(canonical, at),
		Actor: l.actor.Of(canonical, at), Lineage: l.lineage.Of(canonical, at),
	}
	var space [256]byte
	prefix := append(append(space[:0], run...), ' ')
	for i, name := range [...][]byte{r.EvidenceID, l.artifact.Of(canonical, at)} {
		sum := sha256.Sum256(append(prefix, name...))
		r.keys[i] = Key(sum[:len(Key{})])
	}
	content := xxhash.Sum64(canonical)
	r.content = [2]uint32{uint32(content), uint32(content >> 32)}
}

// A gate is what judging a receipt needs to know of its run, kept from one
// receipt to the next.
type gate struct {
	run      Run
	name     string
	receipts Topic
}

func (s *State) receipts(run string) Topic { return s.topic(ReceiptKind + "/" + run) }

func (s *State) gateOf(run string) (*gate, error) {
	if s.gate == nil || s.gate.run.Run != run {
		r, err := s.Run(run)
		if err != nil {
			return nil, err
		}
		receipts := s.receipts(run)
		receipts.Refs = slices.Clone(receipts.Refs) // ApplyReceipt writes in place
		s.gate = &gate{r, ReceiptKind + "/" + run, receipts}
	}
	return s.gate, nil
}

// JudgeReceipt applies the rules to a receipt. fresh is false if the run holds
// this very receipt already.
func (s *State) JudgeReceipt(run string, r *Receipt) (fresh bool, err error) {
	g, err := s.gateOf(run)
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
	case g.run.Closed:
		return false, about(run, fault.Refuse("decision-final", "%s has a final decision and takes no more receipts", run))
	case g.receipts.Count >= g.run.Contract.MaxEvidence:
		return false, about(run, fault.Refuse("evidence-limit", "the contract of %s allows %d receipts", run, g.run.Contract.MaxEvidence))
	case found[0]:
		return false, fault.Refuse("duplicate-evidence", conflict).In("evidence_id").WithHint("a second producer needs runs of its own")
	case found[1]:
		return false, fault.Refuse("duplicate-evidence", conflict).In("source_artifact_sha256").WithHint("each artifact yields one receipt")
	}
	return true, nil
}

// ReceiptRules returns the version that admitted the receipt that JudgeReceipt
// has just found fresh.
func (s *State) ReceiptRules() int { return s.gate.run.Rules }

// ApplyReceipt adds a receipt that JudgeReceipt has just found fresh.
func (s *State) ApplyReceipt(r *Receipt, ref ledger.Ref) {
	t := &s.gate.receipts
	t.Count++
	if t.Count == 1 {
		t.Refs = []ledger.Ref{ref, ref}
	}
	t.Refs[1] = ref
	s.index.SetTopic(s.gate.name, *t)
	for i, key := range r.keys {
		s.index.Insert(key, r.content[i])
	}
}

// ReplayReceipt judges a stored receipt again, and adds it.
func (s *State) ReplayReceipt(e *ledger.Entry, r *Receipt) error {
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

// ReceiptSpan returns the first and last receipt of a run that has any.
func (s *State) ReceiptSpan(run string) (first, last ledger.Ref, ok bool) {
	if t := s.receipts(run); t.Count > 0 {
		return t.Refs[0], t.Refs[1], true
	}
	return first, last, false
}
