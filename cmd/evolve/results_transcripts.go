package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/evals/transcripts"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// showTranscripts is what `evolve results` says of transcripts.
func showTranscripts(ctx context.Context, env *cli.Env, paths []string) error {
	all, err := readTranscripts(ctx, env, paths, "")
	if err != nil {
		return err
	}
	out := sumUp(all)
	runs, _ := transcripts.Conversations(all)
	out.Runs = len(runs)
	if env.JSON {
		return env.PrintJSON(out)
	}
	env.Printf("%s: %s of %s\n\n", env.Paint(terminal.Bold, out.Format), plain.Count(len(all), "transcript"), plain.Count(len(runs), "independent run"))
	plain.Table(env.Stdout, "  ", [][]string{
		{"lines", fmt.Sprintf("%d (%d unreadable)", out.Lines, out.Unreadable)},
		{"tool calls", fmt.Sprintf("%d (%d failed)", out.ToolCalls, out.ToolErrors)},
		{"tokens", fmt.Sprintf("%d in, %d out", out.InputTokens, out.OutputTokens)},
		{"skills used", cmp.Or(strings.Join(out.Skills, ", "), "none")},
		{"models", cmp.Or(strings.Join(out.Models, ", "), "not named")},
	})
	env.Printf("\nA transcript has no score, so there is nothing to compare. It can be a receipt for a skill that it used.\n")
	words := "evolve ingest"
	for _, path := range paths {
		words += " --transcripts " + plain.Quote(path)
	}
	env.Next(env.Command(words + " --by ACTOR@LINEAGE --dry-run"))
	return nil
}

type transcriptsOutput struct {
	Format      string `json:"format"`
	Transcripts int    `json:"transcripts"`
	Runs        int    `json:"independent_runs"`
	transcripts.Counts
	Skills []string `json:"skills"`
	Models []string `json:"models"`
}

func sumUp(all []transcripts.Transcript) transcriptsOutput {
	out := transcriptsOutput{Format: all[0].Agent, Transcripts: len(all)}
	for _, t := range all {
		out.Add(t.Counts)
		out.Skills, out.Models = append(out.Skills, t.Skills...), append(out.Models, t.Models...)
		if t.Agent != out.Format {
			out.Format = "transcripts"
		}
	}
	slices.Sort(out.Skills)
	slices.Sort(out.Models)
	out.Skills, out.Models = slices.Compact(out.Skills), slices.Compact(out.Models)
	return out
}
