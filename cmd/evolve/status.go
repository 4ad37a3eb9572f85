package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

func statusCommand(env *cli.Env) *cobra.Command {
	var runID, skillDir string
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show where each run stands, and what to do next",
		Example: "  evolve status\n  evolve status --run-id run-release-notes-1 --json\n  evolve status --skill skills/release-notes",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			var id skill.Identity
			if c.Flags().Changed("skill") {
				if id, err = skill.Read(skillDir); err != nil {
					return err
				}
			}
			reply, err := service.Status(lender(c.Context(), env, store.Read), env.Command, runID, id)
			if err != nil {
				return err
			}
			return show(env, reply, reply.Footer, func() { printStatus(env, reply) })
		},
	}
	cmd.Flags().StringVar(&runID, "run-id", "", "`id` of the run (default: all)")
	cmd.Flags().StringVar(&skillDir, "skill", "", "`folder` of a skill: is this exact content the current version?")
	return cmd
}

func printStatus(env *cli.Env, reply service.StatusReply) {
	if len(reply.Runs) == 0 {
		env.Printf("There is no run yet.\n")
	}
	for _, run := range reply.Runs {
		state, evidence := "closed", "not compiled"
		if run.Open {
			state = "open"
		}
		if run.Compiled && run.Eligible {
			evidence = "with an eligible pattern"
		} else if run.Compiled {
			evidence = "with no eligible pattern"
		}
		if run.Receipts > 0 || len(run.Candidates) == 0 {
			state += "; " + plain.Count(run.Receipts, "receipt") + ", " + evidence
		}
		env.Printf("%s  skill %s, %s\n", env.Paint(terminal.Bold, run.RunID), run.Skill, state)
		var rows [][]string
		for _, c := range run.Candidates {
			rows = append(rows, []string{c.CandidateID, progressOf(c)})
		}
		plain.Table(env.Stdout, "  ", rows)
		if n := len(run.Candidates); n > 0 && run.Candidates[n-1].Finding != "" && !run.Candidates[n-1].Assessment.Final() {
			env.Printf("  %s\n", report.Meaning(run.Candidates[n-1].Assessment))
		}
	}
	for _, s := range reply.Skills {
		if s.Current != nil && reply.Folder == nil {
			env.Printf("The current version of %s is %s.\n", s.Skill, report.AcceptedVersion(s.Current))
		}
	}
	if reply.Entries > 0 {
		env.Printf("The ledger has %s; its head is %s.\n", plain.Count(reply.Entries, "entry"), reply.Head.Short())
	}
	if reply.Folder != nil {
		printStanding(env, reply.Folder)
	}
}

func progressOf(c service.CandidateStatus) string {
	switch {
	case c.PlanID == "":
		return "not planned"
	case c.PlanStatus != trials.Ready:
		return "its plan lacks tests"
	}
	text := fmt.Sprintf("attempt %d", c.Attempt)
	if c.Finding != "" {
		text = fmt.Sprintf("%s after %s, goal %s, %s", c.Finding, plain.Count(c.Runs, "run"), c.Goal, text)
	}
	switch a := c.Assessment; {
	case c.PairsOwed > 0 && !a.Final():
		return fmt.Sprintf("%s: %s owed", text, plain.Count(c.PairsOwed, "pair"))
	case c.Verdict == a.Verdict:
		return fmt.Sprintf("%s: last decided %s (%s)", text, c.Verdict, strings.Join(a.Reasons, ", "))
	}
	return text + ": ready to decide"
}
