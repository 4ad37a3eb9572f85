package service

import (
	"cmp"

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
		folder := lineage.Place(st, id)
		if !folder.SkillKnown {
			return fault.Refuse("skill-not-found", "the ledger has no run about that skill").
				WithHint("it knows %s", cmp.Or(evals.Choices(lineage.Skills(st)), "none yet"))
		}
		reply.Line = lineage.Of(st, folder.Skill)
		return nil
	})
	return reply, err
}

// An Overview is the status of the runs, with the current version of their skills.
type Overview struct {
	StatusReply
	Skills []SkillStatus   `json:"skills"`
	Folder *lineage.Folder `json:"skill,omitzero"`
}

// SkillStatus is one skill in brief.
type SkillStatus struct {
	Skill   string            `json:"target_skill"`
	Current *lineage.Accepted `json:"current"` // nil if no acceptance stands
}

// Overview adds to Status. It also says where a folder stands, unless that is zero.
func (s Session) Overview(runID string, folder skill.Identity) (o Overview, err error) {
	if o.StatusReply, err = s.Status(runID); err != nil {
		return o, err
	}
	err = s.Store.Read(func(st *state.State) error {
		o.Skills = nil
		seen := map[string]bool{}
		for _, run := range o.Runs {
			if !seen[run.Skill] {
				seen[run.Skill] = true
				o.Skills = append(o.Skills, SkillStatus{run.Skill, lineage.Current(st, run.Skill)})
			}
		}
		if folder.Digest != "" {
			o.Folder = lineage.Place(st, folder)
		}
		return nil
	})
	return o, err
}
