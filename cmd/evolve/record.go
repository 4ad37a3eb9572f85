package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals/evidence"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials"
)

type recordOptions struct {
	target      service.Target
	file, phase string
	by          actorFlag
	arms        pairFlags
}

func recordCommand(env *cli.Env) *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use:     "record (--phase PHASE --by ACTOR@LINEAGE BASELINE [CANDIDATE] | --result FILE)",
		Aliases: []string{"record-verification"},
		Short:   "Record paired results against the plan",
		Long: `Record paired results against the plan, one phase at a time.

Give each arm's results, or one source that holds both. The planned cases are taken
and the rest left out. Refused are: rows that chose the cases, rows counted before,
cached rows, rows dated before the plan, rows of another skill digest, and arms that
differ in case content, model or runtime.

The reviewer must differ from the candidate's proposer in both actor and lineage.`,
		Example: `  evolve record --phase initial --by nightly@ci old.csv new.csv
  evolve record --phase confirmation --by nightly@ci both-arms.csv
  evolve record --result result-initial.json`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			reply, err := o.run(c.Context(), env, args)
			if err != nil {
				return err
			}
			return show(env, reply, reply.Footer, func() {
				if printRecorded(env, reply); reply.Retry && o.file == "" {
					env.Notef("if these are new runs with the same scores, give the table a `run` column with a new value")
				}
			})
		},
	}
	targetFlags(cmd, &o.target)
	cmd.Flags().StringVar(&o.file, "result", "", "`file` with a phase as a reviewer states it, as JSON")
	cmd.Flags().StringVar(&o.phase, "phase", "", "`phase` of the results: initial, then confirmation")
	o.by.register(cmd, "who ran or judged them")
	o.arms.register(cmd)
	cmd.MarkFlagsOneRequired("result", "phase")
	cmd.MarkFlagsMutuallyExclusive("result", "phase")
	cmd.MarkFlagsMutuallyExclusive("result", "by")
	return cmd
}

func (o *recordOptions) run(ctx context.Context, env *cli.Env, args []string) (reply service.RecordReply, err error) {
	if o.file != "" {
		if len(args) > 0 {
			return reply, cli.Usage("--result takes one file, and no other arguments")
		}
		file, err := readRecord(env, o.file)
		if err == nil {
			reply, err = ask(ctx, env, store.Write, func(s service.Session) (service.RecordReply, error) { return s.Record(o.target, file.text) })
		}
		return reply, file.locate(err)
	}
	offer := evidence.Offer{Phase: trials.Phase(strings.ToLower(o.phase))}
	if offer.Phase != trials.InitialPhase && offer.Phase != trials.ConfirmationPhase {
		return reply, cli.Usage("--phase is initial or confirmation")
	}
	if offer.Reviewer, err = o.by.parse(); err != nil {
		return reply, err
	}
	if offer.Baseline, offer.Candidate, err = o.arms.load(ctx, env, args); err != nil {
		return reply, err
	}
	return ask(ctx, env, store.Write, func(s service.Session) (service.RecordReply, error) { return s.RecordRows(o.target, offer) })
}

func printRecorded(env *cli.Env, reply service.RecordReply) {
	env.Printf("Recorded %s of the %s phase for %s, as %s.\n", plain.Count(reply.Pairs, "pair"), reply.Phase, reply.CandidateID, reply.ResultID)
	left := reply.LeftOut
	if left == nil {
		return
	}
	var reasons []string
	for _, r := range []struct {
		rows int
		why  string
	}{
		{left.Unplanned, "of unplanned cases"}, {left.OtherPhase, "of the other phase"}, {left.OtherModel, "on another model or runtime"},
		{left.Recorded, "recorded before"}, {left.Surplus, "beyond the planned repeats"}, {left.Unpaired, "with no run on the other arm"},
	} {
		if r.rows > 0 {
			reasons = append(reasons, fmt.Sprintf("%s %s", plain.Count(r.rows, "row"), r.why))
		}
	}
	if len(reasons) > 0 {
		env.Printf("Left out: %s.\n", strings.Join(reasons, ", "))
	}
}
