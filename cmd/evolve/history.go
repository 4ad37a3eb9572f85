package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/history"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/store"
)

type historyOptions struct {
	sources sourceFlags
	output  outputFlags
	choice  evals.VersionChoice
	alpha   alphaFlag
	opt     history.Options
	skill   string
	names   []string
}

func historyCommand(env *cli.Env) *cobra.Command {
	var o historyOptions
	cmd := &cobra.Command{
		Use:   "history (PATH... | --skill NAME)",
		Short: "Show what has worked over a skill's versions, and what to fix next",
		Long: `Show what has worked over a skill's versions, and what to fix next.

Give a skill-creator workspace, several results oldest first, or one table with the
versions in a column. It shows each version's score with its noise, the rises and
falls that are more than noise, and the checks that always fail, are flaky, or pass
without the skill too. Where the cases or the model changed, only what is shared is
compared. It needs no store and records nothing.

--skill reads the ledger instead: each version's commit, goal, finding and decision,
who ran it, which is current, and how far no-worse edits have drifted.`,
		Example: `  evolve history my-skill-workspace
  evolve history v1.json v2.json v3.json --out history.html
  evolve history runs.csv --versions commit --last 5
  evolve history --skill release-notes`,
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, env, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.skill, "skill", "", "`name` or folder of a skill, to read its versions from the ledger")
	flags.StringVar(&o.choice.Column, "versions", "", "`column` that names each row's version (default: version, iteration, arm, or repeat if there are over ten)")
	flags.IntVar(&o.opt.Last, "last", 0, "count the checks over only the latest `N` versions (default: all, or the new one of an old and a new arm)")
	flags.StringVar(&o.choice.Arm, "arm", "", "`name` of the arm to follow (default: the only one, else the one with the skill)")
	flags.StringVar(&o.choice.Arm, "candidate-arm", "", "the same as --arm `name`")
	flags.StringVar(&o.choice.Without, "baseline-arm", "", "`name` of the arm that ran without the skill (default: from well-known names)")
	flags.StringArrayVar(&o.names, "name", nil, "another `name` by which some of the results know the skill (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("arm", "candidate-arm")
	o.sources.register(cmd)
	o.output.register(cmd)
	passAtFlag(cmd, &o.opt.PassAt)
	o.alpha.register(cmd, "show a step")
	cli.Excludes(cmd, "skill", "name", "versions", "last", "arm", "candidate-arm", "baseline-arm", "where", "pass-at", "max-false-accept")
	return cmd
}

func (o *historyOptions) run(cmd *cobra.Command, env *cli.Env, paths []string) (err error) {
	if err := o.output.settle(env); err != nil {
		return err
	}
	if (len(paths) == 0) == (o.skill == "") {
		return cli.Usage("give a workspace or results, oldest first; or else --skill NAME, to read the ledger").
			WithHint("for example `evolve history my-skill-workspace`")
	}
	if o.skill != "" {
		return o.fromLedger(cmd.Context(), env)
	}
	if cmd.Flags().Changed("last") && o.opt.Last < 1 {
		return cli.Usage("--last takes a number of versions, 1 or more")
	}
	if o.opt.Alpha, err = o.alpha.parse(); err != nil {
		return err
	}
	versions, err := o.gather(cmd.Context(), env, paths)
	if err != nil {
		return err
	}
	h, err := history.Of(versions, o.opt)
	if err != nil {
		return err
	}
	doc := report.History(h, subjectOf(paths, versions), o.output.unseen(o.sources.warnings)...)
	return o.output.show(env, doc, func() any { return report.NewHistoryJSON(h, o.sources.warnings) })
}

// gather reads the versions, and prints any warnings.
func (o *historyOptions) gather(ctx context.Context, env *cli.Env, paths []string) (_ []evals.Version, err error) {
	if o.choice.Choice, err = o.sources.choice(o.choice.Arm, nil); err != nil {
		return nil, err
	}
	columns := evals.VersionColumns()
	if o.choice.Column = evals.ColumnName(o.choice.Column); o.choice.Column != "" {
		columns = []string{o.choice.Column}
	}
	o.sources.opt.Columns = slices.Concat(o.sources.opt.Columns, columns, evals.SkillColumns())
	read := func(path string) (*evals.Set, error) { return o.sources.read(ctx, env, []string{path}) }
	versions, warnings, err := history.Gather(history.Sources{Paths: paths, Choice: o.choice, OtherNames: o.names, Read: read})
	if err != nil {
		return nil, err
	}
	o.sources.warnings = warnings
	o.sources.note(env)
	return versions, nil
}

// subjectOf says whose history it is, without the folders above it.
func subjectOf(paths []string, versions []evals.Version) string {
	whole, err := filepath.Abs(paths[0])
	if err != nil || len(paths) > 1 {
		return versions[0].Name + " to " + versions[len(versions)-1].Name
	}
	return filepath.Base(whole)
}

// fromLedger shows the line of the skill that --skill names.
func (o *historyOptions) fromLedger(ctx context.Context, env *cli.Env) error {
	id, err := skill.Read(o.skill)
	if err != nil && strings.ContainsAny(o.skill, `/\`) {
		return err
	} else if err != nil {
		id = skill.Identity{Name: skill.Slug(o.skill)}
	}
	reply, err := ask(ctx, env, store.Read, func(s service.Session) (service.HistoryReply, error) { return s.History(id) })
	if err != nil {
		return err
	}
	return o.output.show(env, report.Lineage(reply.Line), func() any { return reply })
}
