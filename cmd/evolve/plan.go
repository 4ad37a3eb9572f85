package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/schemas"
	"evolve/trials"
)

type planOptions struct {
	target        service.Target
	catalog, seed string
	tables        []string
	todo          bool
	request       trials.PlanRequest
	arm           armFlags
}

func planCommand(env *cli.Env) *cobra.Command {
	var o planOptions
	cmd := &cobra.Command{
		Use:     "plan (--results PATH... | --catalog FILE | --todo)",
		Aliases: []string{"plan-verification"},
		Short:   "Freeze the cases, the repeats and the bar, before any result exists",
		Long: `Freeze the cases, the repeats and the bar, before any result exists.

With --results, runs of the unchanged skill choose the cases: the three best must be
preserved, and a recorded random draw splits those with room to improve between the
initial and the confirmation phase. Those runs can never count as results.

Every READY plan is an attempt, and each further attempt on a skill must clear a
higher bar. --todo prints the runs still owed as CSV: add a score column, and
"evolve record" takes the file back.`,
		Example: `  evolve plan --results baseline.csv
  evolve plan --results baseline.csv --cases 12 --repeats 5
  evolve plan --catalog catalog.json
  evolve plan --todo > todo.csv`,
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(args) > 0 && len(o.tables) == 0:
				return cli.Usage("put --results before the path of the baseline's runs")
			case c.Flags().Changed("cases") && o.request.Cases < 1, c.Flags().Changed("repeats") && o.request.Repeats < 1:
				return cli.Usage("--cases and --repeats are at least 1")
			}
			o.tables = append(o.tables, args...)
			return o.run(c.Context(), env)
		},
	}
	f := cmd.Flags()
	targetFlags(cmd, &o.target)
	f.StringVar(&o.catalog, "catalog", "", "`file` of tests whose kinds you chose, as JSON")
	f.StringArrayVar(&o.tables, "results", nil, "`path` of baseline runs; with --todo, where to find the cases' own names")
	f.IntVar(&o.request.Cases, "cases", 0, "`number` of targeted cases, and of confirmation cases (default: 5 to 20 from results, 5 from a catalog)")
	f.IntVar(&o.request.Repeats, "repeats", 0, "`number` of runs of each case on each arm (default: 3 from results, 1 from a catalog)")
	f.StringVar(&o.seed, "seed", "", "`word` that fixes the draw, for tests (default: random)")
	f.BoolVar(&o.todo, "todo", false, "print the runs that the plan is still owed")
	o.arm.register(cmd)
	cmd.MarkFlagsOneRequired("catalog", "results", "todo")
	cmd.MarkFlagsMutuallyExclusive("catalog", "results")
	for _, flag := range []string{"catalog", "cases", "repeats", "seed"} {
		cmd.MarkFlagsMutuallyExclusive("todo", flag)
	}
	return cmd
}

func (o *planOptions) run(ctx context.Context, env *cli.Env) (err error) {
	rows := evals.Rows(evals.List{})
	var file recordFile
	if len(o.tables) > 0 {
		rows, err = o.arm.load(ctx, env, o.tables)
	} else if !o.todo {
		if file, err = readRecord(env, o.catalog); err == nil {
			err = schemas.Get("catalog").Admit(file.text, &o.request.Catalog)
		}
	}
	if err != nil {
		return file.locate(err)
	}
	labels := labelsOf(rows.All())
	if o.todo {
		return printTodo(ctx, env, o.target, labels)
	}
	var survey evidence.Survey
	var candidate trials.Candidate
	reply, err := ask(ctx, env, store.Write, func(s service.Session) (reply service.PlanReply, err error) {
		c, err := s.Candidate(o.target)
		if candidate, o.request.CandidateID = c.Candidate, c.ID; err == nil && rows.Len() > 0 {
			survey, err = evidence.NewSurvey(rows, c.Run.Contract.Baseline)
			o.request.Baseline = &trials.Baseline{Seed: cmp.Or(o.seed, rand.Text()), Cases: survey.Cases}
		}
		if err != nil {
			return reply, err
		}
		reply, err = s.Plan(c.Run.Run, schemas.Canonical(o.request), survey.Noise)
		return reply, recordFile{}.locate(err)
	})
	if err != nil {
		return file.locate(err)
	}
	if slices.ContainsFunc(reply.Plan.Tests, func(t trials.Test) bool { return labels.of(t.ID) != t.ID }) {
		o.nameCasesIn(reply.NextSteps)
	}
	return show(env, reply, reply.Footer, func() {
		if reply.Plan.Ready() {
			printPlan(env, reply, survey, labels)
		} else {
			printShortfall(env, reply.Plan, o.request, candidate, survey)
		}
	})
}

// nameCasesIn points a suggested --todo at the results, since the ledger does not
// hold the cases' own names and nobody can run a digest.
func (o *planOptions) nameCasesIn(steps []string) {
	todo := " --todo"
	for _, path := range o.tables {
		todo += " --results " + plain.Quote(path)
	}
	if o.arm.arm != "" {
		todo += " --arm " + plain.Quote(o.arm.arm)
	}
	for i, step := range steps {
		if !slices.Contains(o.tables, "-") {
			steps[i] = strings.Replace(step, " --todo", todo, 1)
		}
	}
}

// labels maps stored case ids to the names in the user's own file.
type labels map[string]string

func labelsOf(rows iter.Seq[evals.Row]) labels {
	l := labels{}
	for row := range rows {
		l[row.Case] = row.Label
	}
	return l
}

func (l labels) of(id string) string { return cmp.Or(l[id], id) }
