package main

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files/trialspec"
	"evolve/internal/service"
	"evolve/internal/store"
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
		Use:   "create-packet REPORT | [flags]",
		Short: "Seal a trial, and write the reviewer's packet",
		Long: `Seal a trial: write a packet that shows each pair of answers as A and B, and a
sealed file that says which is whose. Send the packet or its page to the reviewer.
Keep the sealed file to yourself, and keep it safe: nothing else can resolve the trial.

REPORT is a folder that evolve-lab try --out wrote. It needs no flags, and the trial's
files are written into it. The cases can also come from folders of your own, with one
text file for each case, or from a JSON spec.

With --run-id or --candidate-id the trial is bound to that candidate: decide waits for
it, it resolves once, and it cannot be withdrawn. With --panel, the seal opens only
when every reviewer named has marked. No existing file is ever replaced.`,
		Example: `  evolve trial create-packet report

  evolve trial create-packet --prompts prompts --baseline old --candidate new \
      --target-skill deploy --candidate-proposer me@laptop --reviewer judge@other-vendor \
      --packet-out packet.json --sealed-out sealed.json --html review.html

  evolve trial create-packet --spec spec.json --packet-out packet.json --sealed-out sealed.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 1 {
				if err := opts.takeReport(args[0]); err != nil {
					return err
				}
			}
			// An unset shell variable must not quietly make an unbound trial.
			if (c.Flags().Changed("run-id") || c.Flags().Changed("candidate-id")) && !opts.bound() {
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
	return printSealing(env, sealing, reply)
}

// takeReport fills in what the flags leave out from a report of try.
func (o *trialCreateOptions) takeReport(dir string) error {
	spec := &o.spec
	if spec.file+spec.folders.Prompts+spec.folders.Answers.Baseline+spec.folders.Answers.Candidate != "" {
		return cli.Usage("a report holds the cases, so it cannot be combined with --spec, --prompts, --baseline or --candidate")
	}
	report, err := trialspec.OpenReport(dir)
	if err != nil {
		return err
	}
	report.Fill(&spec.folders)
	if !o.bound() { // or else the ledger knows better
		spec.skill = cmp.Or(spec.skill, report.Skill)
		spec.proposers.Candidate = cmp.Or(spec.proposers.Candidate, report.Proposer.String())
	}
	spec.trialID = cmp.Or(spec.trialID, newTrialID())
	stem := filepath.Join(report.Dir, spec.trialID)
	o.out.Packet = cmp.Or(o.out.Packet, stem+trialspec.PacketSuffix)
	o.out.Sealed = cmp.Or(o.out.Sealed, stem+trialspec.SealedSuffix)
	o.out.Page = cmp.Or(o.out.Page, stem+trialspec.PageSuffix)
	return nil
}

func (o trialCreateOptions) bound() bool { return o.target != service.Target{} }

// checkComplete names at once every flag that is needed and was not given.
func (o trialCreateOptions) checkComplete() error {
	var needs cli.Needs
	folders := o.spec.folders
	if o.spec.file == "" {
		needs.Add("--prompts DIR", folders.Prompts)
		needs.Add("--baseline DIR", folders.Answers.Baseline)
		needs.Add("--candidate DIR", folders.Answers.Candidate)
		if !o.bound() {
			needs.Add("--target-skill NAME", o.spec.skill)
			needs.Add("--candidate-proposer ACTOR@LINEAGE", o.spec.proposers.Candidate)
		}
	}
	if o.out.Artifacts+folders.Artifacts.Baseline+folders.Artifacts.Candidate != "" {
		needs.Add("--baseline-artifacts DIR", folders.Artifacts.Baseline)
		needs.Add("--candidate-artifacts DIR", folders.Artifacts.Candidate)
	}
	needs.Add("--packet-out FILE", o.out.Packet)
	needs.Add("--sealed-out FILE", o.out.Sealed)
	err := needs.Check()
	if err != nil && o.spec.file+folders.Prompts == "" {
		return fault.From(err).WithHint("or give only the folder that `evolve-lab try --out report` wrote: evolve trial create-packet report")
	}
	return err
}

func (o trialCreateOptions) read(ctx context.Context, env *cli.Env) (s service.Sealing, err error) {
	s = service.Sealing{Out: o.out}
	if err := o.checkComplete(); err != nil {
		return s, err
	}
	if err := o.out.Check(); err != nil {
		return s, err
	}
	if s.Reviewer, err = actorOr("--reviewer", o.reviewer, contracts.Actor{}); err != nil {
		return s, err
	}
	if o.bound() {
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
