package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

func printPlan(env *cli.Env, reply service.PlanReply, survey evidence.Survey, labels labels) {
	env.Printf("Froze %s for %s: READY, attempt %d on this skill.\n", reply.PlanID, reply.CandidateID, reply.Attempt)
	row := func(kind trials.Kind, ids []string) []string {
		names := make([]string, len(ids))
		for i, id := range ids {
			names[i] = labels.of(id)
		}
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) // so that 2 comes before 10
		return []string{string(kind), strconv.Itoa(len(ids)), few(names)}
	}
	plain.Table(env.Stdout, "  ", [][]string{
		row(trials.Targeted, reply.Targeted), row(trials.Preservation, reply.Preservation), row(trials.Confirmation, reply.Confirmation),
	})
	env.Printf("It costs %d runs: %s of each case on each arm, and preservation in both phases.\n", reply.Runs, plain.Count(reply.Repeats, "repeat"))
	basis := "if each run passes or fails like a coin"
	if survey.Noise > 0 {
		basis = "at the noise in these runs"
	}
	env.Printf("It would find a gain of about %s on every case four times in five, %s.\n", plain.Count(int(math.Ceil(100*reply.DetectableGain)), "point"), basis)
	env.Printf("The vote must reach p <= %s.\n", reply.VoteBar)
}

// printShortfall says why a plan is deficient, and what would mend it.
func printShortfall(env *cli.Env, p trials.Plan, req trials.PlanRequest, c trials.Candidate, survey evidence.Survey) {
	env.Printf("The plan for %s is NEEDS_EVIDENCE (%s). Nothing is locked and no attempt is spent.\n", c.ID, strings.Join(p.Reasons, ", "))
	env.Printf("It found %d of %d targeted, %d of %d preservation and %d of %d fresh confirmation cases.\n",
		len(p.Targeted), p.Cases, len(p.Preservation), trials.PreservationCases, len(p.Confirmation), p.Cases)
	var offered []trials.Test
	perfect := 0
	for _, b := range survey.Cases {
		if offered = append(offered, b.Test); b.Mean.Equal(stats.NewRatio(1, 1)) {
			perfect++
		}
	}
	if req.Catalog != nil {
		for _, t := range req.Catalog.Tests {
			offered = append(offered, t.Test)
		}
		env.Printf("- Targeted and confirmation tests must expect %s.\n", c.ExpectedBehavior)
	}
	if unclaimed := slices.DeleteFunc(offered, c.Claims); len(unclaimed) > 0 {
		env.Printf("- %s ran on what the candidate does not claim, such as model %s in runtime %s; it claims %s in %s.\n",
			plain.Count(len(unclaimed), "case"), unclaimed[0].ModelFamily, unclaimed[0].Runtime, few(c.ModelFamilies), few(c.Runtimes))
		if req.Catalog == nil {
			env.Printf("  If the results do not name theirs, say it with --model and --runtime.\n")
		}
	}
	if perfect > trials.PreservationCases {
		env.Printf("- %d cases never failed, so they have no room to improve. Add harder cases, or more baseline runs.\n", perfect)
	}
	if survey.Unscored > 0 {
		env.Printf("- %s had no score at all.\n", plain.Count(survey.Unscored, "case"))
	}
	if c.Universal() {
		env.Printf("- A universal candidate needs two model families and two runtimes in each phase.\n")
	}
	if p.Attempt > 1 {
		env.Printf("- A case that was planned before for this content cannot confirm it.\n")
	}
}

// printTodo writes the runs owed as a plain table that lacks only its scores.
func printTodo(ctx context.Context, env *cli.Env, t service.Target, labels labels) error {
	reply, err := ask(ctx, env, store.Read, func(s service.Session) (service.TodoReply, error) { return s.Todo(t) })
	if err != nil {
		return err
	}
	if env.JSON {
		return env.PrintJSON(reply)
	}
	named := slices.ContainsFunc(reply.Runs, func(r service.TodoRun) bool { return labels.of(r.TestID) != r.TestID })
	table := [][]string{{"phase", "case", "arm", "repeat", "skill_sha256"}}
	if named {
		table[0] = append(table[0], "shown_as")
	}
	for _, r := range reply.Runs {
		row := []string{string(r.Phase), r.TestID, string(r.Arm), strconv.Itoa(r.Repeat), string(r.Skill)}
		if named {
			row = append(row, strconv.Quote(labels.of(r.TestID))) // in quotes it is no formula, and has no control characters
		}
		table = append(table, row)
	}
	if err := csv.NewWriter(env.Stdout).WriteAll(table); err != nil {
		return err
	}
	digested := regexp.MustCompile(`^case-[0-9a-f]{24}$`)
	if !named && slices.ContainsFunc(reply.Runs, func(r service.TodoRun) bool { return digested.MatchString(r.TestID) }) {
		env.Notef("some names are stored only as digests; add --results BASELINE-RUNS to see them")
	}
	env.Notef("%s owed; next: %s", plain.Count(len(reply.Runs), "run"), reply.NextSteps[len(reply.NextSteps)-1])
	return nil
}
