package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/store"
)

type startOptions struct {
	baseline, candidate string
	name                string
	alpha               alphaFlag
	by, proposer        actorFlag
	casesFrom, cases    []string
	patterns            []string
	terms               termFlags
	sources             sourceFlags

	before, after skill.Identity // what the two folders hold
}

func startCommand(env *cli.Env) *cobra.Command {
	var o startOptions
	cmd := &cobra.Command{
		Use:   "start --baseline DIR|none --candidate DIR --by ACTOR@LINEAGE (--cases-from RESULTS | --case NAME...)",
		Short: "Start a test of an edit: open, register and plan in one step",
		Long: `Start a test of an edit: open a run, register the edit and freeze the test, in one step.

The test takes any number of cases, may be looked at after every batch, and stops
when it knows. "evolve plan --todo" lists the next runs, and "evolve record" takes
their results. Only runs made after this command count.

--by makes the runs. The author's own runs give a finding; it takes the runs of a
reviewer who is independent of the proposer for SHADOW_ACCEPTED. The same command
again continues the same test. On other terms it is another attempt, with a higher bar.`,
		Example: `  evolve start --baseline old/notes --candidate skills/notes --by me@laptop --cases-from results.csv
  evolve start --baseline old/notes --candidate skills/notes --by nightly@ci --goal no-worse --case short --case long
  evolve start --baseline none --candidate skills/notes --by me@laptop --cases-from workspace`,
		RunE: func(c *cobra.Command, args []string) error {
			if len(o.casesFrom) > 0 {
				o.casesFrom = append(o.casesFrom, args...)
			} else {
				o.cases = append(o.cases, args...)
			}
			return o.run(c.Context(), env)
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.baseline, "baseline", "", "`folder` of the unchanged skill, or none to test against having no skill")
	f.StringVar(&o.candidate, "candidate", "", "`folder` of the edited skill")
	o.by.register(cmd, "who makes the runs")
	f.StringVar((*string)(&o.proposer), "proposer", "", "who made the edit, as `ACTOR@LINEAGE` (default: whoever first registered it, else --by)")
	f.StringArrayVar(&o.casesFrom, "cases-from", nil, "`path` of any earlier results, to take the cases from (repeatable)")
	f.StringArrayVar(&o.cases, "case", nil, "`name` of a case (repeatable)")
	f.StringSliceVar(&o.patterns, "pattern", nil,
		"`id` of a pattern that the edit means to fix (repeatable; default: the leading eligible failures of its cases)")
	o.terms.register(cmd)
	f.StringVar(&o.name, "name", "", "`name` of the skill (default: the one in SKILL.md)")
	o.alpha.register(cmd, "pass a useless change")
	o.sources.register(cmd)
	cmd.MarkFlagsOneRequired("baseline")
	cmd.MarkFlagsOneRequired("candidate")
	cmd.MarkFlagsOneRequired("cases-from", "case")
	cmd.MarkFlagsMutuallyExclusive("cases-from", "case")
	return cmd
}

func (o *startOptions) run(ctx context.Context, env *cli.Env) error {
	req, err := o.versions()
	if err != nil {
		return err
	}
	names, err := o.addCases(ctx, env, &req)
	if err != nil {
		return err
	}
	if err := o.addTerms(&req, names); err != nil {
		return recordFile{}.locate(err)
	}
	reply, err := ask(ctx, env, store.Create, func(s service.Session) (service.PlanReply, error) {
		s.NamesIn = names.namesIn(o.casesFrom)
		if req.Baseline, req.Candidate, err = s.VersionsOf(o.before, o.after); err != nil {
			return service.PlanReply{}, err
		}
		return s.Start(req)
	})
	if err != nil {
		return recordFile{}.locate(err)
	}
	noteLineEnds(env, o.baseline, o.before, req.Baseline)
	noteLineEnds(env, o.candidate, o.after, req.Candidate)
	for _, name := range o.cases {
		if id := evals.CaseID(name); id != name && evals.IsDigest(id) {
			env.Notef("the ledger and the to-do table know the case %q as %s; results may use either", name, id)
		}
	}
	return show(env, reply, reply.Footer, func() { printSequentialPlan(env, reply, names) })
}

// versions returns a request that names the skill and its two versions.
func (o *startOptions) versions() (req service.StartRequest, err error) {
	o.before = skill.Identity{Digest: contracts.NoSkill}
	if !strings.EqualFold(o.baseline, "none") {
		if o.before, err = skill.Read(o.baseline); err != nil {
			return req, err
		}
	}
	if o.after, err = skill.Read(o.candidate); err != nil {
		return req, err
	}
	req = service.StartRequest{Skill: skill.Slug(o.name), Baseline: o.before.Digest, Candidate: o.after.Digest}
	if o.name == "" {
		req.Skill, err = service.SkillName(o.before, o.after)
	}
	if err == nil && req.Skill == "" {
		return req, errNoSkillName()
	}
	return req, err
}

// addCases gives the request its cases, and returns the user's names for them.
func (o *startOptions) addCases(ctx context.Context, env *cli.Env, req *service.StartRequest) (labels, error) {
	if len(o.casesFrom) > 0 {
		rows, err := o.sources.everyArm(ctx, env, o.casesFrom)
		if err != nil {
			return nil, err
		}
		req.TakeCases(evidence.SurveyCases(rows))
		return labelsOf(rows), nil
	}
	names := labels{}
	for _, name := range o.cases {
		if strings.TrimSpace(name) == "" {
			return nil, cli.Usage("--case needs the name of a case")
		}
		if id := evals.CaseID(name); names[id] == "" {
			names[id], req.Cases = name, append(req.Cases, service.StartCase{ID: id})
		}
	}
	return names, nil
}

func (o *startOptions) addTerms(req *service.StartRequest, names labels) (err error) {
	if req.Terms, err = o.terms.parse(names); err != nil {
		return err
	}
	if req.Runner, err = o.by.parse(); err != nil {
		return err
	}
	if req.Proposer, err = o.proposer.parseIfGiven(); err != nil {
		return err
	}
	if req.Alpha, err = o.alpha.parseIfGiven(); err != nil {
		return err
	}
	req.Seed, req.PatternIDs = o.terms.seed, o.patterns
	return req.Check()
}
