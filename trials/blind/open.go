package blind

import (
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
)

// opening gathers what the two files claim, right or wrong.
func (s *Sealed) opening(p *Packet) (Opening, error) {
	opening := Opening{Salt: strings.ToLower(s.Salt), Content: p.content()}
	for _, c := range p.Cases {
		mapping, ok := s.Mappings[c.ID]
		switch {
		case !ok:
			return Opening{}, notOneSealing("missing-case-mapping", "the sealed file has no mapping for the packet's case %s", c.ID)
		case mapping.A == mapping.B:
			return Opening{}, notOneSealing("invalid-case-mapping", "the sealed file gives both answers of case %s to one arm", c.ID)
		}
		frozen := s.Artifacts[c.ID]
		a := Assignment{Candidate: VariantB, BaselineArtifact: lower(frozen.Baseline), CandidateArtifact: lower(frozen.Candidate)}
		if mapping.A == trials.CandidateArm {
			a.Candidate = VariantA
		}
		a.Identical = c.AnswerA == c.AnswerB && a.BaselineArtifact == a.CandidateArtifact
		opening.Cases = append(opening.Cases, a)
	}
	return opening, nil
}

func lower(d contracts.Digest) contracts.Digest { return contracts.Digest(strings.ToLower(string(d))) }

const restoreHint = "use the packet and the sealed file exactly as one `evolve trial create-packet` wrote them"

func notOneSealing(code, format string, args ...any) error {
	return fault.Refuse(code, format, args...).WithHint(restoreHint)
}

// open returns the opening of the packet's commitment, and refuses two files
// that are not the untouched halves of one sealing.
func (s *Sealed) open(p *Packet) (Opening, error) {
	switch {
	case s.TrialID != p.TrialID:
		return Opening{}, notOneSealing("trial-mismatch", "the packet is of trial %s and the sealed file of trial %s", p.TrialID, s.TrialID)
	case s.Condition != p.Condition || s.OutcomeTrial != p.OutcomeTrial:
		return Opening{}, notOneSealing("condition-mismatch", "the packet and the sealed file differ in condition_sha256 or outcome_trial")
	case s.Commitment != p.Commitment:
		return Opening{}, notOneSealing("packet-mismatch", "the sealed file is for packet %s, and this is packet %s", s.Commitment.Short(), p.Commitment.Short())
	}
	opening, err := s.opening(p)
	if err == nil && (len(s.Mappings) != len(p.Cases) || !p.checksFit(opening) || Commit(s.Terms, opening) != p.Commitment) {
		err = notOneSealing("commitment-mismatch", "the packet or the sealed file has changed since sealing: together they no longer give packet_sha256")
	}
	return opening, err
}

// checksFit reports whether the packet's checks, where it has any, are those of the frozen artifacts.
func (p *Packet) checksFit(opening Opening) bool {
	for i, c := range p.Cases {
		a := opening.Cases[i]
		frozen := hide(Arms[contracts.Digest]{a.BaselineArtifact, a.CandidateArtifact}, a.Candidate)
		if c.CheckA+c.CheckB != "" && (c.CheckA != artifactCheck(frozen.A) || c.CheckB != artifactCheck(frozen.B)) {
			return false
		}
	}
	return true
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
