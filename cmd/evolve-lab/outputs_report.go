package main

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/outputs"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/ledger"
)

type outputsReportOptions struct {
	skills []string
	last   int
	format string
}

func outputsReportCommand(env *cli.Env) *cobra.Command {
	var o outputsReportOptions
	cmd := &cobra.Command{
		Use:   "report [NAME...]",
		Short: "Show past evaluations and baseline changes; runs nothing",
		Example: `  evolve-lab outputs report --skill triage
  evolve-lab outputs report --last 30 --format markdown > history.md`,
		RunE: func(c *cobra.Command, args []string) error {
			o.skills = append(o.skills, args...)
			return runOutputsReport(c.Context(), env, o)
		},
	}
	cmd.Flags().StringArrayVar(&o.skills, "skill", nil, "only the skill of this `name`")
	cmd.Flags().IntVar(&o.last, "last", 10, "show the last `N` evaluations of each skill")
	cmd.Flags().StringVar(&o.format, "format", "text", "text, json or markdown")
	return cmd
}

func runOutputsReport(ctx context.Context, env *cli.Env, o outputsReportOptions) error {
	started := time.Now()
	format, err := settleFormat(env, o.format, "markdown")
	if err != nil {
		return err
	}
	if o.last < 1 {
		return cli.Usage("--last must be at least 1")
	}
	root, err := store.Root(env.StateRoot)
	if err != nil {
		return err
	}
	project, err := outputs.LoadProject(outputs.FindProject())
	if err != nil {
		return err
	}
	id := project.ID(ctx)
	var history outputs.History
	err = store.View(ctx, root, func(st *state.State, _ ledger.Head) error {
		history = outputs.Recall(st, id, o.skills, o.last)
		return nil
	})
	if err != nil && !fault.Is(err, store.ErrNoStore) {
		return err
	}
	for _, name := range o.skills {
		if history[name] == nil {
			env.Notef("%s was never evaluated; `evolve-lab outputs report` lists the skills that were", name)
		}
	}
	summary := "the history of " + plain.Count(len(history), "skill")
	switch {
	case env.JSON:
		type data struct {
			Skills outputs.History `json:"skills"`
		}
		return env.PrintJSON(struct {
			outputs.Envelope[data]
			data
		}{outputs.Wrap("success", summary, data{history}, nil, started), data{history}})
	case format == "markdown":
		env.Printf("%s", history.Markdown())
	case len(history) == 0:
		env.Printf("No evaluation is on record.\n")
		env.Next(env.Command("evolve-lab outputs eval --all --update-baseline"))
	default:
		for _, name := range slices.Sorted(maps.Keys(history)) {
			env.Printf("%s\n", env.Paint(terminal.Bold, name))
			plain.Table(env.Stdout, "  ", history.Table(name))
		}
	}
	return nil
}
