package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials"
)

type registerOptions struct {
	runID, file, skill string
	by                 actorFlag
	name               string
	edited             skill.Identity
	candidate          trials.Candidate
}

func registerCommand(env *cli.Env) *cobra.Command {
	var o registerOptions
	cmd := &cobra.Command{
		Use:     "register (--skill DIR --by ACTOR@LINEAGE | --candidate FILE)",
		Aliases: []string{"register-candidate"},
		Short:   "Name the edited skill as a candidate",
		Long: `Name the edited skill as a candidate. Only its digest is kept.

A candidate cites the eligible patterns that it means to fix, and its report says of
each whether it did. It claims no model or runtime that they were not seen on. It can
be tested before there is one, but not accepted. Any further edit makes it another
candidate.`,
		Example: "  evolve register --skill edited/release-notes --by me@laptop\n  evolve register --candidate candidate.json",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return o.run(c.Context(), env) },
	}
	f := cmd.Flags()
	runFlag(cmd, &o.runID)
	f.StringVar(&o.file, "candidate", "", "`file` with the whole candidate record, as JSON")
	f.StringVar(&o.skill, "skill", "", "`folder` of the edited skill")
	f.StringVar(&o.name, "name", "", "`name` by which the run knows the skill (default: the one in SKILL.md)")
	o.by.register(cmd, "who proposes the change")
	f.StringVar(&o.candidate.ID, "candidate-id", "", "`id` of the new candidate (default: from its digest)")
	f.StringSliceVar(&o.candidate.PatternIDs, "pattern", nil, "`id` of a pattern that it means to fix (repeatable; default: the leading eligible failures)")
	f.StringVar(&o.candidate.Applicability, "applicability", "task-specific", "`claim`: task-specific, runtime-specific, model-family or universal")
	cmd.MarkFlagsOneRequired("candidate", "skill")
	cli.Excludes(cmd, "candidate", "skill", "name", "by", "candidate-id", "pattern", "applicability")
	return cmd
}

func (o *registerOptions) run(ctx context.Context, env *cli.Env) error {
	file, err := o.read(env)
	if err != nil {
		return err
	}
	reply, err := ask(ctx, env, store.Write, func(s service.Session) (service.RegisterReply, error) {
		if file.path != "" {
			return s.Register(o.runID, file.text)
		}
		return s.Propose(o.runID, o.edited, o.candidate)
	})
	if err != nil {
		return file.locate(err)
	}
	noteLineEnds(env, o.skill, o.edited, reply.Digest)
	return show(env, reply, reply.Footer, func() {
		env.Printf("Registered %s in %s.\n  digest   %s\n  answers  %s\n",
			reply.CandidateID, reply.RunID, reply.Digest, cmp.Or(plain.Few(reply.PatternIDs), "no pattern yet"))
		printRejectedIn(env, reply.RejectedIn)
	})
}

func (o *registerOptions) read(env *cli.Env) (file recordFile, err error) {
	if o.file != "" {
		return readRecord(env, o.file)
	}
	if o.candidate.Proposer, err = o.by.parse(); err != nil {
		return file, err
	}
	if o.edited, err = skill.Read(o.skill); err != nil {
		return file, err
	}
	if o.name != "" {
		o.edited.Name, o.edited.Declared = skill.Slug(o.name), true
		if o.edited.Name == "" {
			return file, errNoSkillName()
		}
	}
	return file, nil
}

func printRejectedIn(env *cli.Env, runs []string) {
	if len(runs) > 0 {
		env.Printf("This very content was REJECTED in %s.\n", strings.Join(runs, ", "))
	}
}
