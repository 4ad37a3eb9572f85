package main

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
	"evolve/trials/stats"
)

type trialCreateOptions struct {
	spec     specFlags
	out      trialOutputs
	reviewer string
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
it, it resolves once, and it cannot be withdrawn. No existing file is ever replaced.`,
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
			return runTrialCreate(c.Context(), env, opts)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.out.packet, "packet-out", "", "write the reviewer's packet to this new `file`")
	flags.StringVar(&opts.out.sealed, "sealed-out", "", "write the secret mapping to this new `file`")
	flags.StringVar(&opts.out.page, "html", "", "write the reviewer's page to this new `file`")
	flags.StringVar(&opts.reviewer, "reviewer", "", "check now that this `ACTOR@LINEAGE` may review the trial")
	flags.StringVar(&opts.target.Run, "run-id", "", "bind the trial to a candidate of the run with this `id`")
	flags.StringVar(&opts.target.Candidate, "candidate-id", "", "bind the trial to the candidate with this `id`")
	opts.spec.register(flags)
	flags.StringVar(&opts.out.artifacts, "artifacts-out", "", "copy the artifacts to this new `folder`, under blind names")
	return cmd
}

func runTrialCreate(ctx context.Context, env *cli.Env, opts trialCreateOptions) error {
	if err := opts.out.check(opts.spec.folders); err != nil {
		return err
	}
	reviewer, err := actorOr("--reviewer", opts.reviewer, contracts.Actor{})
	if err != nil {
		return err
	}
	terms, err := readTrialTerms(ctx, env, opts.target)
	if err != nil {
		return err
	}
	spec, err := opts.spec.read(terms.known)
	if err != nil {
		return err
	}
	if err := terms.check(spec, reviewer); err != nil {
		return err
	}
	tells := make(chan []blind.Tell, 1) // sought meanwhile, on another core
	go func() { tells <- spec.Tells() }()
	var salt blind.Salt
	_, _ = rand.Read(salt[:]) // it never fails
	packet, sealed, err := blind.Seal(spec, salt, terms.alpha, terms.binding)
	if err != nil {
		return err
	}
	files, err := opts.out.write(packet, sealed, reviewer, opts.spec.folders)
	if err == nil && terms.binding != nil {
		err = recordSeal(ctx, env, sealed, files)
	}
	if err != nil {
		return err
	}
	return printSealing(env, opts.out, spec, sealed, <-tells)
}

func printSealing(env *cli.Env, out trialOutputs, spec *blind.Spec, sealed *blind.Sealed, tells []blind.Tell) error {
	warnings := sealingWarnings(spec, tells, sealed.Alpha)
	if env.JSON {
		return env.PrintJSON(struct {
			Status           string                `json:"status"`
			TrialID          string                `json:"trial_id"`
			Commitment       contracts.Digest      `json:"packet_sha256"`
			Cases            int                   `json:"cases"`
			Binding          *blind.Binding        `json:"binding,omitzero"`
			Warnings         []string              `json:"warnings"`
			Tells            []blind.Tell          `json:"tells"`
			ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
		}{"PACKET_CREATED", spec.TrialID, sealed.Commitment, len(spec.Cases), sealed.Binding, warnings, tells, contracts.NoAuthority{}})
	}
	for _, warning := range warnings {
		env.Notef("%s", warning)
	}
	env.Printf("Sealed %s: %s, packet %s.\n", spec.TrialID, plain.Count(len(spec.Cases), "case"), sealed.Commitment.Short())
	if b := sealed.Binding; b != nil {
		env.Printf("It is bound to %s in %s, whose decision now waits for it.\n", b.CandidateID, b.RunID)
	}
	rows := [][]string{{out.packet, "send to the reviewer"}}
	if out.page != "" {
		rows = [][]string{{out.page, "send to the reviewer; it opens in any browser"}, {out.packet, "keep; a reviewer that is a program reads this instead"}}
	}
	if out.artifacts != "" {
		rows = append(rows, []string{out.artifacts, "send to the reviewer: the artifacts, named by case and answer"})
	}
	env.Printf("\n")
	plain.Table(env.Stdout, "  ", append(rows, []string{out.sealed, "keep, and keep secret: it says which answer is whose"}))
	env.Next(env.Command(fmt.Sprintf("evolve trial resolve --packet %s --sealed %s --evaluation %s.evaluation.json",
		plain.Quote(out.packet), plain.Quote(out.sealed), spec.TrialID)))
	return nil
}

func sealingWarnings(spec *blind.Spec, tells []blind.Tell, alpha stats.Ratio) (warnings []string) {
	const shown = 10
	for _, tell := range tells[:min(len(tells), shown)] {
		warnings = append(warnings, fmt.Sprintf("in %s the %s's answer says %q, which may give it away", tell.CaseID, tell.Arm, tell.Word))
	}
	if len(tells) > shown {
		warnings = append(warnings, fmt.Sprintf("%d more answers name an arm or a proposer", len(tells)-shown))
	}
	distinct := spec.Distinct()
	if same := len(spec.Cases) - distinct; same > 0 {
		warnings = append(warnings, fmt.Sprintf("in %s the two answers are the same, which is a tie whatever the scores", plain.Count(same, "case")))
	}
	if fewest := stats.FewestCases(alpha); distinct < fewest {
		warnings = append(warnings, fmt.Sprintf("this trial can reject but never accept: that takes %d wins, and the answers differ in only %s", fewest, plain.Count(distinct, "case")))
	}
	return warnings
}
