package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials"
)

type recordOptions struct {
	target      service.Target
	file, phase string
	skillName   string
	by          actorFlag
	arms        pairFlags
	names       labels // of the cases in the results
}

func recordCommand(env *cli.Env) *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use:     "record (--by ACTOR@LINEAGE BASELINE [CANDIDATE] | --result FILE)",
		Aliases: []string{"record-verification"},
		Short:   "Record paired results against the plan",
		Long: `Record paired results against the plan, and say what they show so far.

Give each arm's results, or one source that holds both. Whatever the test can use is
taken, whole suites included, and the rest is left out. Rows that it has already, or
that come after a final finding, change nothing.

Refused are: rows older than the plan or dated in the future, rows counted in another
test, cached rows, rows of another skill or digest, and arms that differ in case content,
model or runtime. A run that one arm reports and the other does not is a lost run.`,
		Example: `  evolve record --by me@laptop old.csv new.csv
  evolve record --by nightly@ci both-arms.csv
  evolve record --result result-initial.json`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			reply, err := o.run(c.Context(), env, args)
			if err != nil {
				return err
			}
			return show(env, reply, reply.Footer, func() { printRecorded(env, reply, o.names) })
		},
	}
	targetFlags(cmd, &o.target)
	cmd.Flags().StringVar(&o.file, "result", "", "`file` with a phase as a reviewer states it, as JSON")
	cmd.Flags().StringVar(&o.phase, "phase", "", "`phase` of a fixed plan: initial or confirmation (default: the first that is owed)")
	o.by.register(cmd, "who made the runs")
	otherNameFlag(cmd, &o.skillName)
	o.arms.register(cmd)
	cli.Excludes(cmd, "result", "phase", "by")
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
	if offer.Phase != "" && offer.Phase != trials.InitialPhase && offer.Phase != trials.ConfirmationPhase {
		return reply, cli.Usage("--phase is initial or confirmation")
	}
	if offer.By, err = o.by.parse(); err != nil {
		return reply, err
	}
	offer.Baseline, offer.Candidate, err = o.arms.load(ctx, env, args)
	if offer.Baseline.Rows == nil {
		return reply, err
	}
	if err != nil {
		offer.Candidate, offer.NoCandidate = evals.Arm{Rows: evals.List{}, Name: string(trials.CandidateArm)}, err
	}
	offer.Baseline.Allow(o.skillName)
	o.names = labelsOf(offer.Baseline.All())
	return ask(ctx, env, store.Write, func(s service.Session) (service.RecordReply, error) {
		s.NamesIn = o.names.namesIn(args)
		return s.RecordRows(o.target, offer)
	})
}

func printRecorded(env *cli.Env, reply service.RecordReply, names labels) {
	a := reply.Assessment
	report.Finding(env, names.relabel(a))
	if a.Finding != "" {
		env.Printf("\n")
	}
	switch {
	case reply.Late:
		env.Printf("These results came after the answer was final, so they change nothing.\n")
	case reply.Pairs > 0 && a.Plan.Sequential:
		env.Printf("Recorded %s for %s, as %s.\n", plain.Count(reply.Pairs, "pair"), reply.CandidateID, reply.ResultID)
	case reply.Pairs > 0:
		env.Printf("Recorded %s of the %s phase for %s, as %s.\n", plain.Count(reply.Pairs, "pair"), reply.Phase, reply.CandidateID, reply.ResultID)
	}
	if reply.LeftOut != nil {
		printLeftOut(env, *reply.LeftOut)
	}
	if reply.LeftOut != nil && (reply.LeftOut.Replays > 0 || reply.Retry) {
		env.Notef("a run counts once; %s", evals.HowToShowRuns)
	}
	if a.Because(trials.ReviewNeeded) || a.Because(trials.PatternNeeded) || a.Because(trials.NoGainFound) {
		env.Printf("%s\n", report.Meaning(a))
	}
}

func printLeftOut(env *cli.Env, left evidence.LeftOut) {
	var reasons []string
	for _, r := range []struct {
		rows int
		why  string
	}{
		{left.Unplanned, "of unplanned cases"}, {left.OtherPhase, "of the other phase"}, {left.OtherModel, "on another model or runtime"},
		{left.Recorded, "recorded before"}, {left.Replays, "that only repeat another"}, {left.Unfilled, "not filled in"},
		{left.Later, "beyond what one batch holds, which the same command takes next"},
		{left.Surplus, "beyond the planned repeats"}, {left.Unpaired, "with no run on the other arm"},
	} {
		if r.rows > 0 {
			reasons = append(reasons, fmt.Sprintf("%s %s", plain.Count(r.rows, "row"), r.why))
		}
	}
	if len(reasons) > 0 {
		env.Printf("Left out: %s.\n", strings.Join(reasons, ", "))
	}
	if left.Checks > 0 {
		env.Printf("The scores leave out %s that only some runs have.\n", plain.Count(left.Checks, "check"))
	}
}
