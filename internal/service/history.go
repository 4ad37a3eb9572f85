package service

import (
	"cmp"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/evals"
	"evolve/internal/report"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
)

// HistoryReply answers History.
type HistoryReply struct {
	Document string `json:"document"`
	Status   string `json:"status"`
	lineage.Line
	Shadow
	Footer
}

// History returns the line of versions of the skill that has this name or content.
func (s Session) History(id skill.Identity) (HistoryReply, error) {
	reply := HistoryReply{Document: report.Mark, Status: "REPORTED", Footer: s.newFooter("", true)}
	err := s.Store.Read(func(st *state.State) error {
		name, err := knownSkill(st, id)
		if err == nil {
			reply.Line = lineage.Of(st, name)
		}
		return err
	})
	return reply, err
}

// knownSkill returns the ledger's name for the skill that has this name or content.
func knownSkill(st *state.State, id skill.Identity) (string, error) {
	name := lineage.SkillOf(st, id)
	if len(st.RunsOf(name)) == 0 {
		return "", fault.Refuse("skill-not-found", "the ledger has no run about that skill").
			WithHint("it knows %s", cmp.Or(evals.Choices(lineage.Skills(st)), "none yet"))
	}
	return name, nil
}

// VersionOf returns the digest by which the ledger knows a folder, whatever its line ends.
func (s Session) VersionOf(id skill.Identity) (contracts.Digest, error) {
	return query(s, func(st *state.State) (contracts.Digest, error) { return lineage.VersionOf(st, id), nil })
}

// VersionsOf is VersionOf for a baseline and an edit of it. An edit of nothing but line ends is still an edit.
func (s Session) VersionsOf(baseline, edit skill.Identity) (before, after contracts.Digest, err error) {
	if before, err = s.VersionOf(baseline); err != nil {
		return "", "", err
	}
	after, err = s.VersionOf(edit)
	if before == after {
		return baseline.Digest, edit.Digest, err
	}
	return before, after, err
}
