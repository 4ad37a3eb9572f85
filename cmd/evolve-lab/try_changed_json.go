package main

import (
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/check"
	"evolve/internal/lab/gate"
	"evolve/internal/report"
	"evolve/internal/service"
)

type changedJSON struct {
	Status     string             `json:"status"`
	Against    string             `json:"against"`
	BaseCommit string             `json:"base_commit"`
	Runs       int                `json:"runs"`
	Cost       float64            `json:"cost_usd,omitzero"`
	Skills     []changedSkillJSON `json:"skills"`
	Warnings   []string           `json:"warnings"`
	service.Shadow
}

type changedSkillJSON struct {
	gate.Change
	Status  report.GateStatus `json:"status,omitzero"`
	Skipped string            `json:"not_tested,omitzero"`
	Error   *fault.Wire       `json:"error,omitzero"`
	Plan    *dryRunJSON       `json:"plan,omitzero"`
	Test    *tryJSON          `json:"test,omitzero"`
	Check   *check.Result     `json:"check,omitzero"`
}

func (o *tryOptions) newChangedJSON(g *gate.Gate, status string) changedJSON {
	reply := changedJSON{Status: status, Against: g.BaseName, BaseCommit: g.BaseCommit, Warnings: g.Warnings}
	reply.Runs, reply.Cost = g.Spent()
	for _, s := range g.Skills {
		one := changedSkillJSON{Change: s.Change, Skipped: s.Skipped, Check: s.Check}
		if !o.dryRun {
			one.Status = o.statusOf(s)
		}
		switch {
		case s.Err != nil:
			one.Error = new(cli.Shown(fault.From(s.Err)))
		case s.Result != nil:
			one.Test = new(newTryJSON(s.Test, *s.Result, s.Test.Explain(*s.Result)))
			one.Test.Out = o.outFor(s)
		case s.Test != nil:
			one.Plan = new(newDryRunJSON(s.Test, s.Outlook))
		}
		reply.Skills = append(reply.Skills, one)
	}
	return reply
}
