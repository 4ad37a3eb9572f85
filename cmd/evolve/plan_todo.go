package main

import (
	"context"
	"encoding/csv"
	"slices"
	"strconv"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials"
)

// printTodo writes the next batch as a plain table that lacks only its scores.
func (o *planOptions) printTodo(ctx context.Context, env *cli.Env) error {
	by, err := o.by.parseIfGiven()
	if err != nil {
		return err
	}
	names := labels{}
	if len(o.results) > 0 {
		rows, err := o.arm.everyArm(ctx, env, o.results)
		if err != nil {
			return err
		}
		names = labelsOf(rows)
	}
	reply, err := ask(ctx, env, store.Read, func(s service.Session) (service.TodoReply, error) {
		s.NamesIn = names.namesIn(o.results)
		return s.Todo(o.target, by, o.budget)
	})
	if err != nil {
		return err
	}
	if env.JSON {
		return env.PrintJSON(reply)
	}
	named := slices.ContainsFunc(reply.Runs, func(r service.TodoRun) bool { return names.of(r.TestID) != r.TestID })
	if err := csv.NewWriter(env.Stdout).WriteAll(todoTable(reply.Runs, names, named)); err != nil {
		return err
	}
	if !named && slices.ContainsFunc(reply.Runs, func(r service.TodoRun) bool { return evals.IsDigest(r.TestID) }) {
		env.Notef("some names are stored only as digests; add --results BASELINE-RUNS to see them")
	}
	if reply.Assessment.Plan.Sequential && len(reply.Runs) > 0 {
		env.Notef("%s", evals.WhatATableNeeds)
	}
	env.Notef("%s; next: %s", todoSummary(reply), reply.NextSteps[0])
	return nil
}

func todoTable(runs []service.TodoRun, names labels, named bool) [][]string {
	table := [][]string{{"phase", "case", "arm", "repeat", "skill_sha256"}}
	if named {
		table[0] = append(table[0], "shown_as")
	}
	for _, r := range runs {
		row := []string{string(r.Phase), r.TestID, string(r.Arm), strconv.Itoa(r.Repeat), string(r.Skill)}
		if named {
			row = append(row, strconv.Quote(names.of(r.TestID))) // in quotes it is no formula, and has no control characters
		}
		table = append(table, row)
	}
	return table
}

func todoSummary(reply service.TodoReply) string {
	owed := plain.Count(len(reply.Runs), "run") + " owed"
	switch {
	case reply.Finding == "":
		return owed
	case reply.Finding == trials.Open && len(reply.Runs) == 0:
		return "OPEN, and the budget is spent: " + owed
	}
	return string(reply.Finding) + ": " + owed
}
