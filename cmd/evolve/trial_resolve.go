package main

import (
	"context"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/trials"
	"evolve/trials/blind"
)

type trialResolveOptions struct {
	packet, sealed, output string
	evaluations, absent    []string
}

func trialResolveCommand(env *cli.Env) *cobra.Command {
	var opts trialResolveOptions
	cmd := &cobra.Command{
		Use:   "resolve --packet FILE --sealed FILE --evaluation FILE...",
		Short: "Open the seal, and judge the reviewer's evaluation",
		Long: `Open the seal, and judge the reviewer's evaluation.

The packet and the sealed file must be as they were written, and the evaluation must
repeat the packet's packet_sha256. A critical failure of the candidate rejects it;
otherwise each case casts one vote. A bound trial is recorded in its ledger, once.

A panel's seal opens when every member's evaluation is in. Give them all at once, or,
if the trial is bound, as they come: each is recorded unopened. --absent gives up on a
member who will never answer; the trial can then reject, but never accept.

Exit status: 0 for SHADOW_ACCEPTED, 1 for REJECTED or NEEDS_EVIDENCE, or while it waits.`,
		Example: "  evolve trial resolve --packet packet.json --sealed sealed.json --evaluation evaluation.json --output result.json",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return runTrialResolve(c.Context(), env, opts) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.packet, "packet", "", "the packet `file`")
	flags.StringVar(&opts.sealed, "sealed", "", "the sealed `file`")
	flags.StringArrayVar(&opts.evaluations, "evaluation", nil, "a reviewer's `file`; repeat it for a panel (see: evolve schema trial-evaluation)")
	flags.StringSliceVar(&opts.absent, "absent", nil, "open the seal without these panellists, as `ACTOR@LINEAGE,...`")
	flags.StringVar(&opts.output, "output", "", "also write the result, with the reviewer's notes, to this JSON `file`")
	return cmd
}

func runTrialResolve(ctx context.Context, env *cli.Env, opts trialResolveOptions) error {
	var needs cli.Needs
	needs.Add("--packet FILE", opts.packet)
	needs.Add("--sealed FILE", opts.sealed)
	needs.Add("--evaluation FILE", slices.Concat(opts.evaluations, opts.absent)...)
	if err := needs.Check(); err != nil {
		return err
	}
	if opts.output != "" { // a slip of the hand must not cost a seal or a reviewer's work
		if err := files.CheckReplaceable(opts.output, "a trial's result", isTrialResult); err != nil {
			return err
		}
	}
	reply, err := opts.resolve(lender(ctx, env, store.Write))
	if err != nil {
		return err
	}
	if reply.Waiting != nil {
		return printWaiting(env, opts, reply.Waiting)
	}
	if opts.output != "" {
		if err := files.ReplaceFile(opts.output, 0o600, files.Indented(reply.Resolution)); err != nil {
			return err
		}
	}
	err = show(env, reply, reply.Ledger, func() { printTrialResult(env, reply.Resolution) })
	if err == nil && reply.Decision != trials.ShadowAccepted {
		return cli.Silent(fault.Negative)
	}
	return err
}

func (o trialResolveOptions) resolve(lend service.Lender) (reply service.ResolveReply, err error) {
	absent, err := readReviewers("--absent", o.absent)
	if err != nil {
		return reply, err
	}
	count, err := o.count()
	if err != nil {
		return reply, err
	}
	reply, err = service.ResolveTrial(lend, count, absent)
	if fault.Is(err, blind.ErrWaiting) {
		err = fault.From(err).WithHint("give every member's file in one command, each with --evaluation; for one who will never answer, --absent ACTOR@LINEAGE")
	}
	return reply, err
}

// count reads every file, and refuses them all if one does not fit.
func (o trialResolveOptions) count() (*blind.Count, error) {
	sealed, err := files.Parse(o.sealed, blind.MaxSpecBytes, blind.ReadSealed)
	if err != nil {
		return nil, err
	}
	packet, err := files.Parse(o.packet, blind.MaxPacketBytes, blind.ReadPacket)
	if err != nil {
		return nil, err
	}
	count, err := blind.NewCount(packet, sealed)
	if err != nil {
		return nil, err
	}
	for _, path := range o.evaluations {
		evaluation, err := files.Parse(path, blind.MaxSpecBytes, blind.ReadEvaluation)
		if err != nil {
			return nil, err
		}
		if err := count.Add(evaluation); err != nil {
			return nil, fault.InFile(err, path)
		}
	}
	return count, nil
}

func isTrialResult(file io.Reader) bool {
	var result struct {
		Status string `json:"status"`
	}
	text, err := files.ReadAll(file, "", blind.MaxSpecBytes)
	return err == nil && json.Unmarshal(text, &result) == nil && result.Status == blind.Resolved
}
