package main

import (
	"cmp"
	"fmt"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

func reviewedBy(r *blind.Resolution) string {
	if r.Panel == nil {
		return r.Evaluator.String()
	}
	return fmt.Sprint("a panel of ", len(r.Panel.Reviewers)+len(r.Panel.Absent))
}

// printPanel shows each member's own vote, and how far they agree.
func printPanel(env *cli.Env, p *blind.PanelVerdict) {
	if p == nil {
		return
	}
	rows := [][]string{{"reviewer", "won", "lost", "tied", ""}}
	for _, r := range p.Reviewers {
		remark := ""
		if r.Veto {
			remark = "found a critical failure"
		}
		rows = append(rows, []string{r.Reviewer.String(), fmt.Sprint(r.Wins), fmt.Sprint(r.Losses), fmt.Sprint(r.Ties), remark})
	}
	for _, reviewer := range p.Absent {
		rows = append(rows, []string{reviewer.String(), "-", "-", "-", "absent"})
	}
	plain.Table(env.Stdout, "  ", rows)
	env.Printf("\nAgreement: %s.\n\n", p.Agreement)
}

// printWaiting says whose marks the seal waits for. It is no verdict, so it must not exit as an acceptance does.
func printWaiting(env *cli.Env, opts trialResolveOptions, r *service.MarksReply) error {
	trial := service.TrialFiles{Packet: opts.packet, Sealed: opts.sealed}
	r.Ledger.NextSteps = []string{resolveCommand(env, trial, r.TrialID, r.Commitment, r.Waiting)}
	err := show(env, r, r.Ledger, func() {
		env.Printf("The marks of %d of %d reviewers are on record, unopened. %s waits for %s.\n", r.Marked, r.Marked+len(r.Waiting), r.TrialID, r.Waiting)
	})
	return cmp.Or[error](err, cli.Silent(fault.Negative))
}
