package main

import (
	"context"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/state/lineage"
	"evolve/internal/store"
)

// fromLedger shows the line of the skill that --skill names.
func (o *historyOptions) fromLedger(ctx context.Context, env *cli.Env) error {
	id, err := skill.Read(o.skill)
	if err != nil && strings.ContainsAny(o.skill, `/\`) {
		return err
	} else if err != nil {
		id = skill.Identity{Name: skill.Slug(o.skill)}
	}
	reply, err := ask(ctx, env, store.Read, func(s service.Session) (service.HistoryReply, error) { return s.History(id) })
	if err != nil {
		return err
	}
	return o.output.show(env, report.Line(reply.Line), func() any { return reply })
}

// printPlace says which version of a folder's skill is current.
func printPlace(env *cli.Env, f *lineage.Folder) {
	if f.BaselineOf != "" && f.Answer == lineage.Unknown {
		env.Printf("It is the baseline of %s.\n", f.BaselineOf)
	}
	switch {
	case f.IsCurrent:
		env.Printf("It is the current version of %s: %s.\n", f.Skill, report.AcceptedVersion(f.Current))
	case f.Current != nil:
		env.Printf("The current version of %s, the last accepted, is %s.\n", f.Skill, report.AcceptedVersion(f.Current))
	case f.SkillKnown:
		env.Printf("No version of %s stands accepted.\n", f.Skill)
	default:
		env.Printf("The ledger has no run about its skill.\n")
	}
}
