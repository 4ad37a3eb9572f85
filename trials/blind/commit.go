package blind

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/schemas"
	"evolve/trials/stats"
)

// Terms are the rules that a trial was sealed under. They say nothing of which
// answer is whose, so a ledger can hold them while the trial is still blind.
type Terms struct {
	TrialID           string           `json:"trial_id"`
	Condition         contracts.Digest `json:"condition_sha256"`
	BaselineProposer  contracts.Actor  `json:"baseline_proposer"`
	CandidateProposer contracts.Actor  `json:"candidate_proposer"`
	Alpha             stats.Ratio      `json:"max_false_accept"`
	OutcomeTrial      bool             `json:"outcome_trial,omitzero"`
	Panel             *Panel           `json:"panel,omitzero"`
	Binding           *Binding         `json:"binding,omitzero"`
}

// A Binding ties a trial to one candidate in one ledger.
type Binding struct {
	RunID       string           `json:"run_id"`
	CandidateID string           `json:"candidate_id"`
	Candidate   contracts.Digest `json:"candidate_sha256"`
	// Entry is the hash of the line that registered the candidate. Through the
	// chain it names the ledger too.
	Entry contracts.Digest `json:"entry_sha256"`
}

// An Opening is the secret that a commitment hides. The packet enters it as a
// digest, so it can be checked by someone who may not read the packet.
type Opening struct {
	Salt    string           `json:"salt"`
	Content contracts.Digest `json:"content_sha256"`
	Cases   []Assignment     `json:"cases"` // in the packet's order
}

// An Assignment is the secret of one case.
type Assignment struct {
	Candidate         Variant          `json:"candidate"`
	Identical         bool             `json:"identical,omitzero"` // the arms gave the same answer and artifact
	BaselineArtifact  contracts.Digest `json:"baseline_artifact_sha256,omitzero"`
	CandidateArtifact contracts.Digest `json:"candidate_artifact_sha256,omitzero"`
}

// A Pledge is what a ledger takes at sealing.
type Pledge struct {
	SchemaVersion int              `json:"schema_version"`
	Commitment    contracts.Digest `json:"packet_sha256"`
	Terms         Terms            `json:"terms"`
}

// Commit returns a trial's packet_sha256, the SHA-256 of these lines:
//
//	evolve/trial/commitment/v1
//	the terms
//	the opening
//
// The salt keeps the mapping from being found by trying every one.
func Commit(terms Terms, opening Opening) contracts.Digest {
	return digestLines("evolve/trial/commitment/v1", terms, opening)
}

// content returns an Opening's content_sha256, the SHA-256 of these lines:
//
//	evolve/trial/packet/v1
//	the packet without packet_sha256 and cases
//	the first case
//	...
func (p *Packet) content() contracts.Digest {
	heading := *p
	heading.Commitment, heading.Cases = "", nil
	lines := []any{heading}
	for _, c := range p.Cases {
		lines = append(lines, sortedCase{
			ID: c.ID, Type: c.Type, Expected: c.Expected, Prompt: c.Prompt, AnswerA: c.AnswerA, AnswerB: c.AnswerB,
		})
	}
	return digestLines("evolve/trial/packet/v1", lines...)
}

// A sortedCase is a BlindCase whose plain JSON is canonical already, which
// spares the answers a second pass.
type sortedCase struct {
	ID       string `json:"case_id"`
	Type     string `json:"case_type"`
	Expected string `json:"expected_behavior"`
	Prompt   string `json:"prompt"`
	AnswerA  string `json:"variant_a_answer"`
	AnswerB  string `json:"variant_b_answer"`
}

// artifactCheck returns the SHA-256 of these lines:
//
//	evolve/trial/artifact/v1
//	the artifact's digest
//
// With it a reviewer can tell that they hold the right file, and still cannot
// report its digest without having the file. It follows from the opening, so
// content_sha256 leaves it out.
func artifactCheck(artifact contracts.Digest) contracts.Digest {
	return contracts.Sum([]byte("evolve/trial/artifact/v1\n" + lower(artifact) + "\n"))
}

// digestLines hashes the label and then each value in canonical JSON, every one
// followed by a newline. The label stops one kind of digest from passing as another.
func digestLines(label string, values ...any) contracts.Digest {
	h := sha256.New()
	h.Write([]byte(label + "\n"))
	for _, v := range values {
		if _, sorted := v.(sortedCase); !sorted {
			h.Write(schemas.Canonical(v))
		} else if err := json.MarshalWrite(h, v); err != nil {
			panic("blind: " + err.Error()) // as Canonical does
		}
		h.Write([]byte{'\n'})
	}
	return contracts.Digest(hex.EncodeToString(h.Sum(nil)))
}
