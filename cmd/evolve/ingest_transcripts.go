package main

import (
	"context"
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
		own, others, err := transcripts.OfVersion(runs, transcripts.Version{Digest: run.Contract.Baseline, Dir: o.skillDir})
		if err != nil {
			return err
		}
		if others > 0 && !env.JSON {
			env.Notef("left out %s that loaded another version of %s", plain.Count(others, "conversation"), skill)
		}
		err = producer.Conversations(ctx, own)(job, run)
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
