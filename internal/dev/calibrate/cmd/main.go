// Command calibrate prints how often the decision rule accepts a change in
// worlds where the truth is known: the table in docs/decision.md.
package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/dev/calibrate"
)

func main() { cli.Main(program) }

func program(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "calibrate",
		Short:   "Measure how often the decision rule accepts good and bad changes",
		Example: "  go run ./internal/dev/calibrate/cmd --draws 500",
		Args:    cobra.NoArgs,
	}
	var sample string
	if shared := os.Getenv("EVOLVE_SHARED"); shared != "" {
		sample = filepath.Join(shared, "samples", "reruns", "gke.tsv")
	}
	reruns := cmd.Flags().String("reruns", sample, "`file` of real reruns of both arms")
	draws := cmd.Flags().Int("draws", 10_000, "draws for each cell")
	seed := cmd.Flags().Uint64("seed", 1, "fixes every draw")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), env, *reruns, *draws, *seed) }
	return cmd
}

func run(ctx context.Context, env *cli.Env, reruns string, draws int, seed uint64) error {
	if draws < 1 {
		return cli.Usage("--draws must be at least 1")
	}
	debug.SetGCPercent(1600) // the live heap is tiny, and exact arithmetic makes much garbage
	rules, worlds := calibrate.Rules(), calibrate.Synthetic()
	if reruns == "" {
		env.Notef("the real columns are left out: set EVOLVE_SHARED or --reruns")
	} else {
		same, better, err := calibrate.Real(ctx, reruns)
		if err != nil {
			return err
		}
		worlds = slices.Concat([]calibrate.World{same}, worlds, []calibrate.World{better})
	}
	bar := env.Progress("drawing", int64(len(rules)*len(worlds)))
	table, err := calibrate.Table(ctx, rules, worlds, draws, seed, func() { bar.Add(1) })
	bar.Stop()
	if err == nil {
		env.Printf("Percent accepted, %d draws a cell, seed %d.\n\n%s", draws, seed, table)
	}
	return err
}
