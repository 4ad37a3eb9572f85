package blind

import (
	"encoding/hex"
	"math/rand/v2"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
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
}

// A BlindCase is a task with its two answers, unnamed.
type BlindCase struct {
	Task
	AnswerA string `json:"variant_a_answer"`
	AnswerB string `json:"variant_b_answer"`
}

// Sealed is what the maker keeps from the reviewer.
type Sealed struct {
	SchemaVersion int `json:"schema_version"`
	Terms
	Commitment contracts.Digest                  `json:"packet_sha256"`
	Salt       string                            `json:"salt"`
	Mappings   map[string]Variants[Arm]          `json:"case_mappings"`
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
		Condition: spec.Condition, Blind: true, OutcomeTrial: spec.outcomeTrial(),
	}
	sealed := &Sealed{
		SchemaVersion: schemas.Version,
		Terms: Terms{
			TrialID: spec.TrialID, Condition: spec.Condition, BaselineProposer: spec.BaselineProposer,
			CandidateProposer: spec.CandidateProposer, Alpha: alpha, OutcomeTrial: spec.outcomeTrial(), Binding: binding,
		},
		Salt:      hex.EncodeToString(salt[:]),
		Mappings:  map[string]Variants[Arm]{},
		Artifacts: map[string]Arms[contracts.Digest]{},
	}
	for i, candidate := range assign(salt, len(spec.Cases)) {
		c := spec.Cases[i]
		answers := hide(c.answers(), candidate)
		packet.Cases = append(packet.Cases, BlindCase{c.Task, answers.A, answers.B})
		sealed.Mappings[c.ID] = hide(Arms[Arm]{Baseline, Candidate}, candidate)
		if spec.outcomeTrial() {
			sealed.Artifacts[c.ID] = Arms[contracts.Digest]{c.BaselineArtifact, c.CandidateArtifact}
		}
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

// opening gathers what the two files claim, right or wrong.
func (s *Sealed) opening(p *Packet) (Opening, error) {
	opening := Opening{Salt: strings.ToLower(s.Salt), Content: p.content()}
	for _, c := range p.Cases {
		mapping, ok := s.Mappings[c.ID]
		switch {
		case !ok:
			return Opening{}, fault.Refuse("missing-case-mapping", "the sealed file has no mapping for the packet's case %s", c.ID).WithHint(restoreHint)
		case mapping.A == mapping.B:
			return Opening{}, fault.Refuse("invalid-case-mapping", "the sealed file gives both answers of case %s to one arm", c.ID).WithHint(restoreHint)
		}
		frozen := s.Artifacts[c.ID]
		a := Assignment{Candidate: VariantB, BaselineArtifact: lower(frozen.Baseline), CandidateArtifact: lower(frozen.Candidate)}
		if mapping.A == Candidate {
			a.Candidate = VariantA
		}
		a.Identical = c.AnswerA == c.AnswerB && a.BaselineArtifact == a.CandidateArtifact
		opening.Cases = append(opening.Cases, a)
	}
	return opening, nil
}

func lower(d contracts.Digest) contracts.Digest { return contracts.Digest(strings.ToLower(string(d))) }

const restoreHint = "use the packet and the sealed file exactly as one `evolve trial create-packet` wrote them"

// open returns the opening of the packet's commitment, and refuses two files
// that are not the untouched halves of one sealing.
func (s *Sealed) open(p *Packet) (Opening, error) {
	switch {
	case s.TrialID != p.TrialID:
		return Opening{}, fault.Refuse("trial-mismatch", "the packet is of trial %s and the sealed file of trial %s", p.TrialID, s.TrialID).WithHint(restoreHint)
	case s.Condition != p.Condition || s.OutcomeTrial != p.OutcomeTrial:
		return Opening{}, fault.Refuse("condition-mismatch", "the packet and the sealed file differ in condition_sha256 or outcome_trial").WithHint(restoreHint)
	case s.Commitment != p.Commitment:
		return Opening{}, fault.Refuse("packet-mismatch", "the sealed file is for packet %s, and this is packet %s", s.Commitment.Short(), p.Commitment.Short()).WithHint(restoreHint)
	}
	opening, err := s.opening(p)
	if err == nil && (len(s.Mappings) != len(p.Cases) || Commit(s.Terms, opening) != p.Commitment) {
		err = fault.Refuse("commitment-mismatch", "the packet or the sealed file has changed since sealing: together they no longer give packet_sha256").WithHint(restoreHint)
	}
	return opening, err
}

// ReadPacket reads a packet.
func ReadPacket(text []byte) (*Packet, error) { return readOwn[Packet]("trial-packet", text) }

// ReadSealed reads a sealed file.
func ReadSealed(text []byte) (*Sealed, error) { return readOwn[Sealed]("trial-sealed", text) }

// readOwn reads a file that evolve wrote, which nobody should mend by hand.
func readOwn[T any](schema string, text []byte) (*T, error) {
	v := new(T)
	if err := schemas.Get(schema).Decode(text, v); err != nil {
		return nil, fault.From(err).WithHint(restoreHint)
	}
	return v, nil
}
