package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// printSequentialPlan says what was frozen, what it is likely to cost and what it can show.
func printSequentialPlan(env *cli.Env, reply service.PlanReply, names labels) {
	if reply.Retry && reply.Assessment.Runs > 0 {
		report.Finding(env, names.relabel(reply.Assessment))
		return
	}
	printFrozen(env, reply)
	goal := "better: the candidate wins more than it loses, and breaks no case"
	if reply.Goal == trials.GoalNoWorse {
		goal = fmt.Sprintf("no-worse: its mean score falls by less than %.3g points, and it breaks no case", 100*reply.Margin)
	}
	rows := [][]string{{"goal", goal}, {"cases", fmt.Sprintf("%d: %s", len(reply.Targeted), names.list(reply.Targeted))}}
	if guards := slices.Concat(reply.MustKeep, reply.BrokeBefore); len(guards) > 0 {
		slices.Sort(guards)
		rows = append(rows, []string{"guarded", names.list(slices.Compact(guards))})
	}
	rows = append(rows,
		[]string{"bar", fmt.Sprintf("evidence of %.0f, which chance reaches at most once in %.0f tests", reply.Bar, reply.Bar)},
		[]string{"runs by", runsBy(reply)})
	plain.Table(env.Stdout, "  ", rows)
	if reply.Survey.LeftOut > 0 {
		env.Printf("A test takes at most %d cases, so %d were left out at random.\n", evidence.MostCases, reply.Survey.LeftOut)
	}
	env.Printf("%s\n", strings.Join(report.Forecast(reply.Forecast, reply.Goal, reply.Survey.NoiseSeen), "\n"))
	env.Printf("%s\n", evals.WhatATableNeeds)
}

func printFrozen(env *cli.Env, reply service.PlanReply) {
	env.Printf("Froze %s for %s: READY, attempt %d on this skill.\n", reply.PlanID, reply.CandidateID, reply.Attempt)
}

func runsBy(reply service.PlanReply) string {
	runner, proposer := reply.Plan.Runner, reply.Candidate.Proposer
	switch {
	case runner.ID == "":
		return fmt.Sprintf("any reviewer who is independent of the proposer, %s", proposer)
	case reply.Independent:
		return fmt.Sprintf("%s, who is independent of the proposer, %s", runner, proposer)
	case runner == proposer:
		return fmt.Sprintf("%s, the proposer: enough for a finding, but acceptance takes a reviewer's runs", runner)
	}
	return fmt.Sprintf("%s, who is not independent of the proposer, %s: acceptance takes a reviewer's runs", runner, proposer)
}

func printFixedPlan(env *cli.Env, reply service.PlanReply) {
	printFrozen(env, reply)
	row := func(kind string, ids []string) []string {
		return []string{kind, strconv.Itoa(len(ids)), labels{}.list(ids)}
	}
	plain.Table(env.Stdout, "  ", [][]string{
		row("targeted", reply.Targeted), row("preservation", reply.Preservation), row("confirmation", reply.Confirmation),
	})
	env.Printf("It costs %d runs: %s of each case on each arm, and preservation in both phases.\n", reply.Runs, plain.Count(reply.Repeats, "repeat"))
	env.Printf("It would find a gain of about %s on every case four times in five, if each run passes or fails like a coin.\n",
		plain.Count(int(math.Ceil(100*reply.DetectableGain)), "point"))
	env.Printf("The vote must reach p <= %s.\n", reply.Limit)
}

// printShortfall says why a fixed plan is deficient, and what would mend it.
func printShortfall(env *cli.Env, reply service.PlanReply) {
	c := reply.Candidate
	env.Printf("The plan for %s is NEEDS_EVIDENCE (%s). Nothing is locked and no attempt is spent.\n", c.ID, strings.Join(reply.Reasons, ", "))
	env.Printf("It found %d of %d targeted, %d of %d preservation and %d of %d fresh confirmation cases.\n",
		len(reply.Targeted), reply.Wanted, len(reply.Preservation), reply.WantedKept, len(reply.Confirmation), reply.Wanted)
	if c.Cites() {
		env.Printf("- Targeted and confirmation tests must expect %s.\n", c.ExpectedBehavior)
	}
	if unclaimed := reply.Unclaimed; len(unclaimed) > 0 {
		env.Printf("- %s ran on what the candidate does not claim, such as model %s in runtime %s; it claims %s in %s.\n",
			plain.Count(len(unclaimed), "case"), unclaimed[0].ModelFamily, unclaimed[0].Runtime, plain.Few(c.ModelFamilies), plain.Few(c.Runtimes))
	}
	if c.Universal() {
		env.Printf("- A universal candidate needs two model families and two runtimes in each phase.\n")
	}
	if reply.Attempt > 1 {
		env.Printf("- A case that was planned before for this content cannot confirm it, and a retry needs more cases.\n")
	}
}
