package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/report/reviewpage"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

type trialCreateOptions struct {
	spec     specFlags
	out      service.TrialFiles
	reviewer string
	panel    []string
	target   service.Target
}

func trialCreateCommand(env *cli.Env) *cobra.Command {
	var opts trialCreateOptions
	cmd := &cobra.Command{
		Use:   "create-packet --packet-out FILE --sealed-out FILE",
		Short: "Seal a trial, and write the reviewer's packet",
		Long: `Seal a trial: write a packet that shows each pair of answers as A and B, and a
sealed file that says which is whose. Send the packet or its page to the reviewer.
Keep the sealed file to yourself, and keep it safe: nothing else can resolve the trial.

The cases come from a JSON spec, or from folders with one text file for each case.
With --run-id or --candidate-id the trial is bound to that candidate: decide waits for
it, it resolves once, and it cannot be withdrawn. With --panel, the seal opens only
when every reviewer named has marked. No existing file is ever replaced.`,
		Example: `  evolve trial create-packet --spec spec.json --packet-out packet.json --sealed-out sealed.json

  evolve trial create-packet --prompts prompts --baseline old --candidate new \
      --target-skill deploy --candidate-proposer me@laptop --reviewer judge@other-vendor \
      --packet-out packet.json --sealed-out sealed.json --html review.html`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			// An unset shell variable must not quietly make an unbound trial.
			if (c.Flags().Changed("run-id") || c.Flags().Changed("candidate-id")) && opts.target == (service.Target{}) {
				return cli.Usage("--run-id or --candidate-id is empty; leave both out for a trial that is just its files")
			}
			if c.Flags().Changed("panel") && len(opts.panel) == 0 {
				return cli.Usage("--panel is empty; leave it out for a trial with one reviewer")
			}
			return runTrialCreate(c.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.out.Packet, "packet-out", "", "write the reviewer's packet to this new `file`")
	flags.StringVar(&opts.out.Sealed, "sealed-out", "", "write the secret mapping to this new `file`")
	flags.StringVar(&opts.out.Page, "html", "", "write the reviewer's page to this new `file`")
	flags.StringVar(&opts.reviewer, "reviewer", "", "check now that this `ACTOR@LINEAGE` may review the trial")
	flags.StringSliceVar(&opts.panel, "panel", nil, "the reviewers who must all mark it, as `ACTOR@LINEAGE,...`")
	flags.StringVar(&opts.target.Run, "run-id", "", "bind the trial to a candidate of the run with this `id`")
	flags.StringVar(&opts.target.Candidate, "candidate-id", "", "bind the trial to the candidate with this `id`")
	opts.spec.register(flags)
	flags.StringVar(&opts.out.Artifacts, "artifacts-out", "", "copy the artifacts to this new `folder`, under blind names")
	return cmd
}

func runTrialCreate(ctx context.Context, env *cli.Env, opts trialCreateOptions) error {
	cli.AllowGarbage(pageGarbage)
	sealing, err := opts.read(ctx, env)
	if err != nil {
		return err
	}
	reply, err := service.SealTrial(lender(ctx, env, store.Write), sealing)
	if err != nil {
		return err
	}
	return printSealing(env, opts.out, reply)
}

func (o trialCreateOptions) read(ctx context.Context, env *cli.Env) (s service.Sealing, err error) {
	s = service.Sealing{Out: o.out}
	switch {
	case o.out.Packet == "" || o.out.Sealed == "":
		return s, cli.Usage("--packet-out and --sealed-out are both needed")
	case o.out.Artifacts != "" && o.spec.folders.Artifacts.Baseline == "":
		return s, cli.Usage("--artifacts-out needs --baseline-artifacts and --candidate-artifacts")
	}
	if err := o.out.Check(); err != nil {
		return s, err
	}
	if s.Reviewer, err = actorOr("--reviewer", o.reviewer, contracts.Actor{}); err != nil {
		return s, err
	}
	if o.target != (service.Target{}) {
		s.Terms, err = ask(ctx, env, store.Read, func(s service.Session) (service.TrialTerms, error) { return s.TrialTerms(o.target) })
		if err != nil {
			return s, err
		}
	}
	if s.Spec, err = o.spec.read(s.Terms.Known); err != nil {
		return s, err
	}
	if s.Spec.Panel, err = o.readPanel(s.Spec.Panel); err != nil {
		return s, err
	}
	s.Artifacts, err = o.spec.folders.FindArtifacts()
	return s, err
}

// readPanel returns the panel that the flag or the spec names, if either does.
func (o trialCreateOptions) readPanel(inSpec blind.Reviewers) (blind.Reviewers, error) {
	switch {
	case inSpec != nil && o.panel != nil:
		return nil, cli.Usage("the spec names a panel, and so does --panel; keep one of them")
	case o.reviewer != "" && (inSpec != nil || o.panel != nil):
		return nil, cli.Usage("--reviewer is for a trial without a panel; name every reviewer in the panel")
	case inSpec != nil:
		return inSpec, nil
	}
	return readReviewers("--panel", o.panel)
}

func printSealing(env *cli.Env, out service.TrialFiles, reply service.SealReply) error {
	if env.JSON {
		return env.PrintJSON(reply)
	}
	for _, warning := range reply.Warnings {
		env.Notef("%s", warning)
	}
	env.Printf("Sealed %s: %s, packet %s.\n", reply.TrialID, plain.Count(reply.Cases, "case"), reply.Commitment.Short())
	if b := reply.Binding; b != nil {
		env.Printf("It is bound to %s in %s, whose decision now waits for it.\n", b.CandidateID, b.RunID)
	}
	send, reviewers := "send to the reviewer", reply.Panel
	if reviewers != nil {
		send = "send to each reviewer"
		env.Printf("It opens when these have all marked: %s.\n", reviewers)
	} else {
		reviewers = blind.Reviewers{{}}
	}
	rows := [][]string{{out.Packet, send}}
	if out.Page != "" {
		rows = [][]string{{out.Page, send + "; it opens in any browser"}, {out.Packet, "keep; a reviewer that is a program reads this instead"}}
	}
	if out.Artifacts != "" {
		rows = append(rows, []string{out.Artifacts, send + ": the artifacts, named by case and answer"})
	}
	env.Printf("\n")
	plain.Table(env.Stdout, "  ", append(rows, []string{out.Sealed, "keep, and keep secret: it says which answer is whose"}))
	env.Next(resolveCommand(env, out, reply.TrialID, reply.Commitment, reviewers))
	return nil
}

// resolveCommand spells the command that takes the files which these reviewers will send.
func resolveCommand(env *cli.Env, files service.TrialFiles, trialID string, packet contracts.Digest, reviewers blind.Reviewers) string {
	words := "evolve trial resolve --packet " + plain.Quote(files.Packet) + " --sealed " + plain.Quote(files.Sealed)
	for _, reviewer := range reviewers {
		words += " --evaluation " + reviewpage.EvaluationName(trialID, packet, reviewer)
	}
	return env.Command(words)
}
