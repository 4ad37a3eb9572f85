package cli

import (
	"github.com/spf13/pflag"

	"evolve/trials"
	"evolve/trials/seqplan"
)

// GoalFlags say what a sequential test is to show: --goal, --margin and --must-keep.
type GoalFlags struct {
	goal, margin string
	mustKeep     []string
}

// Register adds the flags to a command's.
func (f *GoalFlags) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.goal, "goal", "better", "`goal` of the edit: better, or no-worse for one that should only do no harm")
	flags.StringVar(&f.margin, "margin", "", "fall of the mean score to rule out, in `points` (5) or as a share (0.05) (default 10)")
	flags.StringArrayVar(&f.mustKeep, "must-keep", nil, "id or name of a `case` in which any fall counts (repeatable)")
}

// Terms returns what the flags say. MustKeep names the cases as the user does.
func (f *GoalFlags) Terms() (terms seqplan.Terms, err error) {
	terms.MustKeep = f.mustKeep
	if terms.Goal, err = trials.ParseGoal(f.goal); err != nil {
		return terms, Usage("--goal: %w", err)
	}
	if f.margin == "" {
		return terms, nil
	}
	margin, err := seqplan.ParseMargin(f.margin)
	if err != nil {
		return terms, Usage("--margin: %w", err)
	}
	terms.Margin = &margin
	return terms, nil
}
