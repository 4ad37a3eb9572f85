package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
	"evolve/internal/store"
)

type checkFlags struct {
	check.Options
	targetScore           int
	disable               []string
	format                string
	scorecard, receiptDir string
	strict, verbose       bool
	baseline, changed     string
	repair                string
	root                  string // of the store, if recording
}

func checkCommand(env *cli.Env) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Audit skills: what loads, what is broken, what can be repaired",
		Long: `Audit a skill, a plugin or a whole repository (default: this folder).

For each skill, check says whether it loads under the Agent Skills specification,
Claude Code and Codex; lists findings with their remedies; and gives a static quality
score and a verdict. An error breaches the specification or really breaks something;
house policy is only a warning. Safe repairs are verified on a scratch copy and shown
as a diff. Nothing in a skill changes without --apply.

Turn a rule off with --disable, in .evolve-lab.yaml (disable: [TOKEN-001]), or in a file
with a comment: <!-- evolve-lab-disable-next-line LINK-001 -->.

Exit status 1 if there is an error; with --strict, unless every verdict is ACCEPT.`,
		Example: `  evolve-lab check skills/pdf-tools
  evolve-lab check . --strict --format github
  evolve-lab check --json > baseline.json
  evolve-lab check --baseline baseline.json --changed origin/main
  evolve-lab check skills/pdf-tools --apply
  evolve-lab check skills/pdf-tools --scorecard=scorecard.md --receipt-dir receipts
  evolve-lab check baseline/pdf-tools candidate/pdf-tools --record`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("target-score") {
				f.TargetScore = &f.targetScore
			}
			return f.run(cmd.Context(), env, paths)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "text", "text, json, markdown, sarif or github")
	flags.BoolVar(&f.strict, "strict", false, "exit 1 on any verdict but ACCEPT")
	flags.StringVar(&f.baseline, "baseline", "", "count only the findings that this `file`, an earlier check --json, does not hold")
	flags.StringVar(&f.changed, "changed", "", "check only the skills that changed since the branch left this git `ref`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also show notes, and skills without findings")
	flags.IntVar(&f.targetScore, "target-score", check.DefaultTargetScore, "lowest `score` that is accepted")
	flags.IntVar(&f.MaxIterations, "max-iterations", check.DefaultMaxIterations, "most `rounds` of repair")
	flags.BoolVar(&f.Apply, "apply", false, "write the verified repairs, keeping a snapshot of the originals")
	flags.StringVar(&f.repair, "repair", "", "also make a `repair` that is not made by default: ALIGN_NAME, which renames a skill after its folder")
	flags.StringVar(&f.SnapshotDir, "snapshot-dir", "", "`folder` for snapshots (default: beside the skill)")
	flags.BoolVar(&f.Profile, "profile", false, "size every file, in five tiers")
	flags.BoolVar(&f.Publish, "publish", false, "also apply Codex's checks for publishing a plugin")
	flags.StringVar(&f.scorecard, "scorecard", "", "print the six-pillar scorecard as Markdown, or write it to a `file`")
	flags.Lookup("scorecard").NoOptDefVal = toStdout
	flags.StringVar(&f.receiptDir, "receipt-dir", "", "write a sealed receipt for each skill in this `folder`")
	flags.BoolVar(&f.Record, "record", false, "record rule ids and counts in the ledger, where a new safety error vetoes the candidate")
	flags.StringSliceVar(&f.disable, "disable", nil, "turn these `rules` off")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out folders that match a `pattern`, such as tests/fixtures")
	flags.StringVar(&f.Config, "config", "", "configuration `file` (default: the nearest "+check.ConfigFile+")")
	flags.DurationVar(&f.Timeout, "timeout", check.DefaultTimeout, "time allowed to each evaluator on each skill")
	return cmd
}

func (f *checkFlags) run(ctx context.Context, env *cli.Env, args []string) error {
	paths := f.takeScorecard(args)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	if err := f.complete(env); err != nil {
		return err
	}
	cli.AllowGarbage(80 << 20) // each skill's text is dropped once it is judged
	scope, err := check.Discover(ctx, paths, f.Options)
	if err != nil {
		return err
	}
	if err := f.checkDestinations(scope); err != nil {
		return err
	}
	if err := f.keepChanged(ctx, env, scope); err != nil {
		return err
	}
	for _, dir := range scope.Excluded {
		env.Notef("%s is excluded", dir)
	}
	progress := env.Progress("checking", int64(len(scope.Targets)))
	results, err := check.Run(ctx, scope.Targets, f.Options, func() { progress.Add(1) })
	progress.Stop()
	if err == nil {
		err = f.save(ctx, env, results)
	}
	// What --apply has written must be told even if the rest failed.
	if err == nil || slices.ContainsFunc(results, func(r *check.Result) bool { return r.Status == check.Mutated }) {
		err = errors.Join(err, f.print(env, paths, results))
	}
	if err == nil && slices.ContainsFunc(results, func(r *check.Result) bool { return r.Fails(f.strict) }) {
		return cli.Silent(fault.Negative)
	}
	return err
}

func (f *checkFlags) keepChanged(ctx context.Context, env *cli.Env, scope *check.Scope) error {
	if f.changed == "" {
		return nil
	}
	found := len(scope.Targets)
	exact, err := scope.KeepChanged(ctx, f.changed)
	if err != nil {
		return err
	}
	if !exact {
		env.Notef("this clone does not show where the branch left %s, so whatever differs from it is checked", f.changed)
	}
	env.Notef("left out, as unchanged since %s: %d of %d", f.changed, found-len(scope.Targets), found)
	return nil
}

// complete checks the flags and derives the remaining options from them.
func (f *checkFlags) complete(env *cli.Env) (err error) {
	if f.format, err = settleFormat(env, f.format, "markdown", "sarif", "github"); err != nil {
		return err
	}
	f.Rename = strings.EqualFold(strings.ReplaceAll(f.repair, "-", "_"), string(rules.AlignName))
	switch {
	case f.repair != "" && !f.Rename:
		return cli.Usage("--repair takes only %s; the other repairs are made by default", rules.AlignName)
	case f.scorecard == toStdout && f.format != "text" && f.format != "markdown":
		return cli.Usage("a scorecard and --format %s cannot share the output", f.format).WithHint("name a file: --scorecard=scorecard.md")
	case f.targetScore < 0 || f.targetScore > 100:
		return cli.Usage("--target-score must be from 0 to 100")
	case f.MaxIterations < 1 || f.Timeout <= 0:
		return cli.Usage("--max-iterations and --timeout must be positive")
	}
	for _, word := range f.disable {
		id, err := check.ParseRule(word)
		if err != nil {
			return cli.Usage("--disable: %w", err).WithHint("`evolve-lab explain` lists the rules")
		}
		f.Disable = append(f.Disable, id)
	}
	for _, pattern := range f.Exclude {
		if err := check.CheckPattern(pattern); err != nil {
			return cli.Usage("--exclude: %w", err)
		}
	}
	if f.baseline != "" {
		if f.Baseline, err = check.ReadBaseline(f.baseline); err != nil {
			return err
		}
	}
	f.Profile = f.Profile || f.scorecard != ""
	f.Digest = f.receiptDir != "" || f.scorecard != "" || f.Record
	if f.Record {
		f.root, err = store.Root(env.StateRoot)
	}
	return err
}
