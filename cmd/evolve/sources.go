package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/formats"
)

// sourceFlags say how to read results. Every command that reads them has these.
type sourceFlags struct {
	opt     formats.Options
	where   []string
	columns []string

	warnings []string // that load found, for commands that show them
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.opt.From, "from", "", "`format` of the results, if it is not recognised: "+strings.Join(formats.Names(), ", "))
	flags.StringArrayVar(&f.where, "where", nil, "keep the rows with `COLUMN=VALUES`, such as repeat=12..14 or case=a,b (repeatable)")
	flags.StringVar(&f.opt.Scorer, "scorer", "", "`name` of the score to use, where a row has several")
	flags.StringArrayVar(&f.columns, "column", nil, "what a table calls a column, as `COLUMN=NAME`, such as case=test_id or score=grade.value (repeatable)")
	flags.Var(&f.opt.Scale, "scale", "the worst and the best score, as `LOW..HIGH`, such as 0..10, or 5..1 where lower is better (default 0..1)")
	flags.StringVar(&f.opt.Model, "model", "", "`name` of the model, for results that name none")
	flags.StringVar(&f.opt.Runtime, "runtime", "", "`name` of the runtime, for results that name none")
}

// passAtFlag adds --pass-at. Ask row.Passes(mark) whether a row passed.
func passAtFlag(cmd *cobra.Command, mark *evals.PassMark) {
	cmd.Flags().Var(mark, "pass-at", "`score` at which a row passes (default: the tool's own verdict where it gives one, else 1)")
}

// choice parses --where and a side's own slices. Call it before read, which
// keeps only the columns that some slice asks for.
func (f *sourceFlags) choice(arm string, where []string) (evals.Choice, error) {
	choice := evals.Choice{Arm: arm}
	for _, text := range slices.Concat(f.where, where) {
		filter, err := evals.ParseFilter(text)
		if err != nil {
			return choice, err
		}
		choice.Where = append(choice.Where, filter)
		f.opt.Columns = append(f.opt.Columns, filter.Column)
	}
	return choice, nil
}

func (f *sourceFlags) read(ctx context.Context, env *cli.Env, paths []string) (*evals.Set, error) {
	for _, text := range f.columns {
		if err := f.opt.OwnNames.Set(text); err != nil {
			return nil, cli.Usage("--column: %v", err)
		}
	}
	size := totalSize(paths)
	bar := env.Progress("reading", size)
	defer bar.Stop()
	f.opt.Stdin, f.opt.Progress = env.Stdin, bar.Add
	return formats.Load(ctx, paths, f.opt)
}

// totalSize returns the bytes in paths, or 0 if one is not a regular file.
func totalSize(paths []string) (total int64) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return 0
		}
		total += info.Size()
	}
	return total
}

// note prints the sets' warnings.
func (f *sourceFlags) note(env *cli.Env, sets ...*evals.Set) {
	const most = 12
	for _, set := range slices.Compact(sets) {
		f.warnings = append(f.warnings, set.Warnings...)
	}
	for _, warning := range f.warnings[:min(len(f.warnings), most)] {
		env.Notef("%s", warning)
	}
	if len(f.warnings) > most {
		env.Notef("and %d more like these; `evolve results PATH --json` lists them all", len(f.warnings)-most)
	}
}

// everyArm returns the rows that --where keeps, of whatever arm.
func (f *sourceFlags) everyArm(ctx context.Context, env *cli.Env, paths []string) (iter.Seq[evals.Row], error) {
	choice, err := f.choice("", nil)
	if err != nil {
		return nil, err
	}
	set, err := f.read(ctx, env, paths)
	if err != nil {
		return nil, err
	}
	return set.Kept(choice.Where)
}

// armFlags choose one arm.
type armFlags struct {
	sourceFlags
	arm string
}

func (f *armFlags) register(cmd *cobra.Command) {
	f.sourceFlags.register(cmd)
	cmd.Flags().StringVar(&f.arm, "arm", "", "`name` of the arm to use (default: the only one, else the baseline)")
}

// load returns the rows of one arm, and prints any warnings.
func (f *armFlags) load(ctx context.Context, env *cli.Env, paths []string) (evals.Arm, error) {
	choice, err := f.choice(f.arm, nil)
	if err != nil {
		return evals.Arm{}, err
	}
	set, err := f.read(ctx, env, paths)
	if err != nil {
		return evals.Arm{}, err
	}
	rows, err := set.One(choice)
	if err == nil {
		f.note(env, set)
	}
	return rows, err
}

// pairFlags choose a baseline and a candidate, from BASELINE [CANDIDATE].
type pairFlags struct {
	sourceFlags
	baseline, candidate sideFlags
}

type sideFlags struct {
	paths, where []string
	arm          string
}

func (f *pairFlags) register(cmd *cobra.Command) {
	f.sourceFlags.register(cmd)
	for name, side := range map[string]*sideFlags{"baseline": &f.baseline, "candidate": &f.candidate} {
		cmd.Flags().StringArrayVar(&side.paths, name, nil, "`path` of "+name+" results; give it again for each further repeat")
		cmd.Flags().StringVar(&side.arm, name+"-arm", "", "`name` of the "+name+" arm (default: from well-known names)")
		cmd.Flags().StringArrayVar(&side.where, name+"-where", nil, "keep the "+name+"'s rows with `COLUMN=VALUES` (repeatable)")
	}
}

// paths returns each side's files. They are the same if one source holds both arms.
func (f *pairFlags) paths(args []string) (baseline, candidate []string, err error) {
	baseline, candidate = slices.Sorted(slices.Values(f.baseline.paths)), slices.Sorted(slices.Values(f.candidate.paths))
	switch flagged := len(baseline)+len(candidate) > 0; {
	case !flagged && len(args) == 1:
		return args, args, nil
	case !flagged && len(args) == 2:
		return args[:1], args[1:], nil
	case len(args) == 0 && len(baseline) > 0 && len(candidate) > 0:
		return baseline, candidate, nil
	}
	return nil, nil, cli.Usage("give one path that holds both arms, or the baseline's path and then the candidate's").
		WithHint("for several files an arm, give a folder, or put --baseline or --candidate before every file")
}

// load returns the rows of both arms, and prints any warnings. If only the candidate
// has no rows, the baseline comes with the error.
func (f *pairFlags) load(ctx context.Context, env *cli.Env, args []string) (baseline, candidate evals.Arm, err error) {
	fromPaths, toPaths, err := f.paths(args)
	if err != nil {
		return baseline, candidate, err
	}
	first, err := f.choice(f.baseline.arm, f.baseline.where)
	if err != nil {
		return baseline, candidate, err
	}
	second, err := f.choice(f.candidate.arm, f.candidate.where)
	if err != nil {
		return baseline, candidate, err
	}
	first.Deliberate = len(f.baseline.paths) > 0
	from, err := f.read(ctx, env, fromPaths)
	if err != nil {
		return baseline, candidate, err
	}
	to := from
	if !slices.Equal(fromPaths, toPaths) {
		to, err = f.read(ctx, env, toPaths)
	}
	if err == nil {
		baseline, candidate, err = evals.Pair(from, to, first, second)
	}
	if errors.Is(err, evals.ErrNoRows) {
		baseline, _ = from.One(first) // if that fails too, the first fault stands alone
	} else if err == nil {
		f.note(env, from, to)
	}
	return baseline, candidate, err
}
