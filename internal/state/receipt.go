package state

import (
	"crypto/sha256"
	"sync"

	"github.com/cespare/xxhash/v2"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/schemas"
)

// ReceiptKind is the kind of a receipt's entry, whose payload is the receipt itself.
const ReceiptKind = "receipt"

// A Key is 96 bits of the SHA-256 of something that may occur only once: an evidence
// id or an artifact digest in a run, or a row of results for a skill.
type Key [12]byte

func keyOf(name []byte) Key {
	sum := sha256.Sum256(name)
	return Key(sum[:len(Key{})])
}

// A Receipt is a valid receipt for one run, ready to be judged. Making one needs
// no State, so any number can be made in parallel.
type Receipt struct {
	Canonical []byte
	patterns.Sighting
	// The two keys are each stored with half of a hash of the whole receipt,
	// which tells a retry from a conflict.
	keys    [2]Key
	content [2]uint32
	hasCase bool
	refines bool // it has a field that says more of a case
}

type receiptLayout struct {
	*schemas.Scanner
	signature, evidence, sourceRun, actor, lineage, artifact schemas.Part
	caseID, content, check, failedChecks, score              schemas.Part
}

var layout = sync.OnceValue(func() *receiptLayout {
	sc := schemas.Get(ReceiptKind).Scanner()
	return &receiptLayout{
		Scanner: sc, signature: sc.Part("signature"), evidence: sc.Part("evidence_id"), sourceRun: sc.Part("source_run_id"),
		actor: sc.Part("producer.actor_id"), lineage: sc.Part("producer.provider_lineage"), artifact: sc.Part("source_artifact_sha256"),
		caseID: sc.Part("signature.case"), content: sc.Part("signature.case_sha256"), check: sc.Part("signature.check"),
		failedChecks: sc.Part("failed_checks"), score: sc.Part("score"),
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
	r.Seq, r.Origin = e.Seq, patterns.OriginOf(r.EvidenceID, layout().artifact.Of(e.Payload, &at))
	return nil
}

func (r *Receipt) set(run string, canonical []byte, at *schemas.Spans) {
	l := layout()
	r.Canonical = canonical
	r.Sighting = patterns.Sighting{
		Signature: l.signature.Of(canonical, at), EvidenceID: l.evidence.Of(canonical, at), SourceRun: l.sourceRun.Of(canonical, at),
		Actor: l.actor.Of(canonical, at), Lineage: l.lineage.Of(canonical, at),
		Score: l.score.Of(canonical, at), FailedChecks: l.failedChecks.Of(canonical, at),
	}
	r.hasCase = l.caseID.Of(canonical, at) != nil
	r.refines = r.Score != nil || r.FailedChecks != nil || l.content.Of(canonical, at) != nil || l.check.Of(canonical, at) != nil
	var space [256]byte
	prefix := append(append(space[:0], run...), ' ')
	for i, name := range [...][]byte{r.EvidenceID, l.artifact.Of(canonical, at)} {
		r.keys[i] = keyOf(append(prefix, name...))
	}
	content := xxhash.Sum64(canonical)
	r.content = [2]uint32{uint32(content), uint32(content >> 32)}
}
