package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/schemas"
)

type initOptions struct {
	contract, skill             string
	by                          actorFlag
	runID, fromRun              string
	name, project               string
	alpha                       alphaFlag
	baseline                    skill.Identity // what --skill holds
	planning, governance, graph string
}

func initCommand(env *cli.Env) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init (--skill DIR --by ACTOR@LINEAGE | --contract FILE)",
		Short: "Open a run, freezing the baseline and the terms",
		Long: `Open a run: one round of asking whether a change to one skill helps.

The contract freezes the digest of the unchanged skill and the limit on false
acceptance. The skill's content is not stored. A run draws on the receipts of every
other run about the same version of the skill, and copies none.`,
		Example: `  evolve init --skill skills/release-notes --by me@laptop
  evolve init --skill skills/release-notes --by me@laptop --from-run run-release-notes-1
  evolve init --contract contract.json`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	f := cmd.Flags()
	f.StringVar(&o.contract, "contract", "", "`file` with the whole contract, as JSON")
	f.StringVar(&o.skill, "skill", "", "`folder` of the unchanged skill")
	o.by.register(cmd, "who opens the run")
	f.StringVar(&o.runID, "run-id", "", "`id` of the new run (default run-SKILL-N)")
	f.StringVar(&o.fromRun, "from-run", "", "`id` of an earlier run whose receipts count too, even if they are of another version")
	f.StringVar(&o.name, "name", "", "`name` of the skill (default: the one in SKILL.md)")
	f.StringVar(&o.project, "project", "", "`name` of the project (default: the skill's)")
	o.alpha.register(cmd, "pass a useless change")
	f.StringVar(&o.planning, "planning", "", "`file` of planning terms, to freeze its digest")
	f.StringVar(&o.governance, "governance", "", "`file` of governance terms, to freeze its digest")
	f.StringVar(&o.graph, "graph", "", "`file` of the agent graph, to freeze its digest")
	cmd.MarkFlagsOneRequired("contract", "skill")
	cli.Excludes(cmd, "contract", "skill", "by", "run-id", "name", "project", "max-false-accept", "planning", "governance", "graph")
	return cmd
}

func (o *initOptions) run(ctx context.Context, env *cli.Env) error {
	file, contract, err := o.read(env)
	if err != nil {
		return file.locate(err)
	}
	contract.FromRun = cmp.Or(o.fromRun, contract.FromRun)
	reply, err := ask(ctx, env, store.Create, func(s service.Session) (service.InitReply, error) {
		if file.path != "" && o.fromRun == "" {
			return s.Init(file.text)
		}
		if file.path == "" {
			if contract.Baseline, err = s.VersionOf(o.baseline); err != nil {
				return service.InitReply{}, err
			}
		}
		return s.Open(contract)
	})
	if err != nil {
		return file.locate(err)
	}
	noteLineEnds(env, o.skill, o.baseline, reply.Baseline)
	return show(env, reply, reply.Footer, func() {
		env.Printf("Opened %s for the skill %s, in shadow only.\n", reply.RunID, reply.Skill)
		env.Printf("  contract  %s\n", reply.Contract)
		if reply.Baseline != "" {
			env.Printf("  baseline  %s\n", reply.Baseline)
		}
		if reply.Carried > 0 {
			env.Printf("  draws on  %s of earlier runs\n", plain.Count(reply.Carried, "receipt"))
		}
	})
}

// read gets the contract before the store is opened, so that a bad one creates nothing.
func (o *initOptions) read(env *cli.Env) (file recordFile, c contracts.Contract, err error) {
	if o.contract == "" {
		c, err = o.build(env)
		return file, c, err
	}
	if file, err = readRecord(env, o.contract); err == nil {
		err = schemas.Get("contract").Admit(file.text, &c)
	}
	return file, c, err
}

func (o *initOptions) build(env *cli.Env) (c contracts.Contract, err error) {
	by, err := o.by.parse()
	if err != nil {
		return c, err
	}
	baseline, err := skill.Read(o.skill)
	if err != nil {
		return c, err
	}
	o.baseline = baseline
	own := baseline.Name
	if o.name != "" {
		baseline.Name = skill.Slug(o.name)
	}
	if baseline.Name == "" {
		return c, errNoSkillName()
	}
	c = service.NewContract(baseline, by)
	if baseline.Declared && own != c.Skill {
		c.DeclaredName = own
	}
	c.RunID, c.Project = o.runID, cmp.Or(o.project, c.Project)
	if c.MaxFalseAccept, err = o.alpha.parseIfGiven(); err != nil {
		return c, err
	}
	for digest, path := range map[*contracts.Digest]string{&c.Planning: o.planning, &c.Governance: o.governance, &c.Graph: o.graph} {
		if path == "" {
			continue
		}
		if *digest, err = files.Digest(path); err != nil {
			return c, err
		}
	}
	return c, nil
}

func errNoSkillName() error {
	return cli.Usage("the skill's name has no form in lower-case letters, digits and hyphens").WithHint("give it one with --name")
}
