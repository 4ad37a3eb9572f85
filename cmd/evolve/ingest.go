package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/store/ingest"
)

type ingestOptions struct {
	runID, name      string
	receipts, tables []string
	transcripts      []string
	skillDir         string
	by               actorFlag
	set              []string
	dryRun           bool
	arm              armFlags
	mark             evals.PassMark
}

func ingestCommand(env *cli.Env) *cobra.Command {
	var o ingestOptions
	cmd := &cobra.Command{
		Use:   "ingest ((--results | --transcripts) PATH... --by ACTOR@LINEAGE | FILE... | -)",
		Short: "Add receipts: what the unchanged skill was seen to do",
		Long: `Add receipts: redacted observations of what the unchanged skill did.

With --results, each row of an eval tool's results becomes a receipt, which names
its case and the checks that it failed. Results that say that they are of another
skill or version are refused. With --transcripts, each Claude Code or Codex
conversation that loaded the run's version becomes one. Otherwise the files hold
receipts as JSON: one a file, one a line, or in an array.

Sending a receipt again is safe and adds nothing. A batch keeps its good receipts,
names each refused one, and exits 2 if any was refused.`,
		Example: `  evolve ingest --results laptop.csv --by me@laptop
  evolve ingest --results ci/results.json --by nightly@ci --dry-run
  evolve ingest --transcripts ~/.claude/projects --by me@laptop
  evolve ingest receipts.jsonl
  producer | evolve ingest -`,
		RunE: func(c *cobra.Command, args []string) error { return o.run(c.Context(), env, args) },
	}
	f := cmd.Flags()
	runFlag(cmd, &o.runID)
	f.StringArrayVar(&o.receipts, "receipt", nil, "`file` of receipts, the same as giving it as an argument")
	f.StringArrayVar(&o.tables, "results", nil, "`path` of an eval tool's results; further arguments are more of them")
	f.StringArrayVar(&o.transcripts, "transcripts", nil, "`path` of Claude Code or Codex transcripts; further arguments are more of them")
	f.StringVar(&o.skillDir, "skill", "", "`folder` of the run's version of the skill, to leave out the transcripts that loaded another")
	o.by.register(cmd, "who produced the results")
	f.StringArrayVar(&o.set, "set", nil, "override one part of every signature, as `FIELD=VALUE` (repeatable)")
	f.BoolVar(&o.dryRun, "dry-run", false, "print exactly the receipts that would be stored, and store nothing")
	otherNameFlag(cmd, &o.name)
	o.arm.register(cmd)
	passAtFlag(cmd, &o.mark)
	cmd.MarkFlagsMutuallyExclusive("receipt", "results")
	cli.Excludes(cmd, "transcripts", "receipt", "results", "arm", "where", "from", "scorer", "model", "runtime", "pass-at")
	return cmd
}

func (o *ingestOptions) run(ctx context.Context, env *cli.Env, args []string) error {
	var source service.Feed
	var err error
	switch {
	case o.skillDir != "" && len(o.transcripts) == 0:
		err = cli.Usage("--skill is for --transcripts; results and receipts go to the run's own skill")
	case len(o.tables) > 0:
		source, err = o.fromResults(ctx, env, append(o.tables, args...))
	case len(o.transcripts) > 0:
		source, err = o.fromTranscripts(ctx, env, append(o.transcripts, args...))
	case o.by != "" || len(o.set) > 0:
		err = cli.Usage("--by and --set are for receipts that evolve makes; a receipt in a file names its own producer").
			WithHint("for an eval tool's results, put --results before the path")
	case len(o.receipts)+len(args) == 0:
		err = cli.Usage("there is nothing to ingest").WithHint("give --results PATH --by ACTOR@LINEAGE, or files of receipts, or - for standard input")
	default:
		source = fromFiles(ctx, env, append(o.receipts, args...))
	}
	if err != nil {
		return err
	}
	return o.ingest(ctx, env, source)
}

func fromFiles(ctx context.Context, env *cli.Env, paths []string) service.Feed {
	return func(job *ingest.Job, _ state.Run) error {
		bar := env.Progress("ingesting", totalSize(paths))
		defer bar.Stop()
		drain := func(path string) error {
			if path == "-" {
				return job.Drain(ctx, ingest.JSON(stdinName, env.Stdin, 0))
			}
			f, err := files.Open(path)
			if err != nil {
				return err
			}
			defer f.Close()
			return job.Drain(ctx, ingest.JSON(path, io.TeeReader(f, bar), int(totalSize([]string{path}))))
		}
		for _, path := range paths {
			if err := drain(path); err != nil {
				return err
			}
		}
		if job.Summary.Total() == 0 {
			return ingest.ErrEmpty()
		}
		return nil
	}
}

func (o *ingestOptions) producer() (p service.Producer, err error) {
	if p.By, err = o.by.parse(); err != nil {
		return p, err
	}
	p.Overrides, err = evidence.ParseOverrides(o.set)
	return p, err
}

// ingest runs a feed against the store, or against a rehearsal of it.
func (o *ingestOptions) ingest(ctx context.Context, env *cli.Env, feed service.Feed) error {
	opts, err := storeOptions(env, store.Write)
	if err != nil {
		return err
	}
	out := ingestOutput{env: env, dryRun: o.dryRun}
	in := service.Ingestion{Store: opts, Run: o.runID, Feed: feed, Spell: env.Command, Refuse: out.refuse}
	if o.dryRun {
		in.Store.Mode, in.Stored = store.Rehearse, out.wouldStore
	}
	summary, footer, err := service.Ingest(ctx, in)
	out.Finish(summary)
	out.Footer = footer
	return out.end(err)
}
