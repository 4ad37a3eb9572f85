package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/evals/transcripts"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store/ingest"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

func (o *ingestOptions) fromTranscripts(ctx context.Context, env *cli.Env, paths []string) (service.Feed, error) {
	producer, err := o.producer()
	return func(job *ingest.Job, run state.Run) error {
		skill := run.Contract.Skill
		all, err := readTranscripts(ctx, env, paths, skill)
		if err != nil {
			return err
		}
		runs, orphans := transcripts.Conversations(all)
		err = producer.Conversations(ctx, runs)(job, run)
		if err == nil && !env.JSON {
			noteTranscripts(env, all, len(runs), orphans, job.Summary.Total(), skill)
		}
		return err
	}, err
}

func noteTranscripts(env *cli.Env, all []transcripts.Transcript, runs, orphans int, used int64, skill string) {
	sum := sumUp(all)
	env.Notef("read %s of %s; %d used %s", plain.Count(len(all), "transcript"), plain.Count(runs, "independent run"), used, skill)
	if used == 0 && len(sum.Skills) > 0 {
		env.Notef("the skills that they used: %s", strings.Join(sum.Skills[:min(len(sum.Skills), 20)], ", "))
	}
	if orphans > 0 {
		env.Notef("left out %s whose own conversation is not among them", plain.Count(orphans, "subagent"))
	}
	if sum.Unreadable > 0 {
		env.Notef("passed over %s that could not be read", plain.Count(sum.Unreadable, "line"))
	}
}

// readTranscripts reads transcripts behind a progress bar, following skill if it is not "".
func readTranscripts(ctx context.Context, env *cli.Env, paths []string, skill string) ([]transcripts.Transcript, error) {
	var bar *terminal.Progress
	all, err := transcripts.Read(ctx, paths, transcripts.Options{Skill: skill, Progress: func(total int64) func(int64) {
		bar = env.Progress("reading", total)
		return bar.Add
	}})
	if bar != nil {
		bar.Stop()
	}
	return all, err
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
