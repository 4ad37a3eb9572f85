// Command calibrate prints how often the decision rule accepts a change in
// worlds where the truth is known: the tables in docs/calibration.md.
package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"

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
	draws := cmd.Flags().Int("draws", 2000, "draws for each cell")
	seed := cmd.Flags().Uint64("seed", 1, "fixes every draw")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), env, *reruns, *draws, *seed) }
	return cmd
}

func run(ctx context.Context, env *cli.Env, rerunsFile string, draws int, seed uint64) (err error) {
	if draws < 1 {
		return cli.Usage("--draws must be at least 1")
	}
	debug.SetGCPercent(1600) // the live heap is tiny, and exact arithmetic makes much garbage
	var reruns *calibrate.Reruns
	if rerunsFile == "" {
		env.Notef("the real worlds are left out: set EVOLVE_SHARED or --reruns")
	} else if reruns, err = calibrate.ReadReruns(ctx, rerunsFile); err != nil {
		return err
	}
	env.Printf("%d draws a cell, seed %d.\n", draws, seed)
	for _, table := range calibrate.Tables(reruns) {
		bar := env.Progress("drawing", int64(table.Cells()))
		text, err := table.Markdown(ctx, draws, seed, func() { bar.Add(1) })
		bar.Stop()
		if err != nil {
			return err
		}
		env.Printf("\n### %s\n\n%s", table.Title, text)
	}
	return nil
}
