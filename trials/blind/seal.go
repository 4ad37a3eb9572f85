package blind

import (
	"encoding/hex"
	"math/rand/v2"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Packet is what the reviewer sees. Apart from the two answers' places and
// the salted commitment, it is the same whichever way the arms fall.
type Packet struct {
	SchemaVersion int              `json:"schema_version"`
	TrialID       string           `json:"trial_id"`
	Skill         string           `json:"target_skill"`
	Condition     contracts.Digest `json:"condition_sha256"`
	Commitment    contracts.Digest `json:"packet_sha256,omitzero"`
	Blind         bool             `json:"blind"`
	Cases         []BlindCase      `json:"cases,omitzero"`
	OutcomeTrial  bool             `json:"outcome_trial,omitzero"`
	Panel         Reviewers        `json:"panel,omitempty"`
}

// A BlindCase is a task with its two answers, unnamed.
type BlindCase struct {
	Task
	AnswerA string `json:"variant_a_answer"`
	AnswerB string `json:"variant_b_answer"`
	// In an outcome trial, these recognise each answer's artifact.
	CheckA contracts.Digest `json:"variant_a_check,omitzero"`
	CheckB contracts.Digest `json:"variant_b_check,omitzero"`
}

// Sealed is what the maker keeps from the reviewer.
type Sealed struct {
	SchemaVersion int `json:"schema_version"`
	Terms
	Commitment contracts.Digest                  `json:"packet_sha256"`
	Salt       string                            `json:"salt"`
	Mappings   map[string]Variants[trials.Arm]   `json:"case_mappings"`
	Artifacts  map[string]Arms[contracts.Digest] `json:"artifact_hashes,omitempty"`
}

// A Salt decides a trial's assignment and hides it. It must be fresh from a
// secure source, and stay secret until the trial is resolved.
type Salt [32]byte

// Seal blinds a valid spec. The trial will be held to alpha, and belongs to
// binding unless that is nil.
func Seal(spec *Spec, salt Salt, alpha stats.Ratio, binding *Binding) (*Packet, *Sealed, error) {
	if err := contracts.CheckAlpha(alpha); err != nil {
		return nil, nil, err
	}
	if spec.Distinct() == 0 {
		return nil, nil, fault.Refuse("identical-answers", "the two arms gave the same answer in every case, so there is nothing to judge").
			WithHint("check that the candidate's answers were made with the changed skill")
	}
	packet := &Packet{
		SchemaVersion: schemas.Version, TrialID: spec.TrialID, Skill: spec.Skill,
		Condition: spec.Condition, Blind: true, OutcomeTrial: spec.IsOutcomeTrial(), Panel: spec.Panel,
	}
	sealed := &Sealed{
		SchemaVersion: schemas.Version,
		Terms: Terms{
			TrialID: spec.TrialID, Condition: spec.Condition, BaselineProposer: spec.BaselineProposer,
			CandidateProposer: spec.CandidateProposer, Alpha: alpha, OutcomeTrial: spec.IsOutcomeTrial(), Binding: binding,
		},
		Salt:      hex.EncodeToString(salt[:]),
		Mappings:  map[string]Variants[trials.Arm]{},
		Artifacts: map[string]Arms[contracts.Digest]{},
	}
	if spec.Panel != nil {
		if err := spec.Panel.Check(spec.BaselineProposer, spec.CandidateProposer); err != nil {
			return nil, nil, err
		}
		sealed.Panel = &Panel{spec.Panel, len(spec.Cases)}
	}
	for i, candidate := range assign(salt, len(spec.Cases)) {
		c := spec.Cases[i]
		answers := hide(c.answers(), candidate)
		shown := BlindCase{Task: c.Task, AnswerA: answers.A, AnswerB: answers.B}
		sealed.Mappings[c.ID] = hide(Arms[trials.Arm]{trials.BaselineArm, trials.CandidateArm}, candidate)
		if spec.IsOutcomeTrial() {
			sealed.Artifacts[c.ID] = Arms[contracts.Digest]{c.BaselineArtifact, c.CandidateArtifact}
			artifacts := hide(sealed.Artifacts[c.ID], candidate)
			shown.CheckA, shown.CheckB = artifactCheck(artifacts.A), artifactCheck(artifacts.B)
		}
		packet.Cases = append(packet.Cases, shown)
	}
	opening, err := sealed.opening(packet)
	if err != nil {
		return nil, nil, err
	}
	packet.Commitment = Commit(sealed.Terms, opening)
	sealed.Commitment = packet.Commitment
	return packet, sealed, nil
}

// assign draws the candidate's place in each of n cases, uniformly from the
// balanced assignments. Balance keeps a reviewer who favours one side from
// favouring an arm.
func assign(salt Salt, n int) []Variant {
	places := make([]Variant, n+n%2) // an odd case out gets the luck of the draw
	for i := range places {
		places[i] = [2]Variant{VariantA, VariantB}[i%2]
	}
	rand.New(rand.NewChaCha8(salt)).Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	return places[:n]
}

// Pledge returns what a ledger is told of the seal.
func (s *Sealed) Pledge() Pledge { return Pledge{schemas.Version, s.Commitment, s.Terms} }
