package main

import (
	"context"
	"errors"
	"io"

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

type trialResolveOptions struct{ packet, sealed, evaluation, output string }

func trialResolveCommand(env *cli.Env) *cobra.Command {
	var opts trialResolveOptions
	cmd := &cobra.Command{
		Use:   "resolve --packet FILE --sealed FILE --evaluation FILE",
		Short: "Open the seal, and judge the reviewer's evaluation",
		Long: `Open the seal, and judge the reviewer's evaluation.

The packet and the sealed file must be as they were written, and the evaluation must
repeat the packet's packet_sha256. A critical failure of the candidate rejects it;
otherwise each case casts one vote. A bound trial is recorded in its ledger, once.

Exit status: 0 for SHADOW_ACCEPTED, 1 for REJECTED or NEEDS_EVIDENCE.`,
		Example: "  evolve trial resolve --packet packet.json --sealed sealed.json --evaluation evaluation.json --output result.json",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return runTrialResolve(c.Context(), env, opts) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.packet, "packet", "", "the packet `file`")
	flags.StringVar(&opts.sealed, "sealed", "", "the sealed `file`")
	flags.StringVar(&opts.evaluation, "evaluation", "", "the reviewer's `file` (see: evolve schema trial-evaluation)")
	flags.StringVar(&opts.output, "output", "", "also write the result, with the reviewer's notes, to this JSON `file`")
	return cmd
}

func runTrialResolve(ctx context.Context, env *cli.Env, opts trialResolveOptions) error {
	if opts.packet == "" || opts.sealed == "" || opts.evaluation == "" {
		return cli.Usage("--packet, --sealed and --evaluation are all needed")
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
	if opts.output != "" {
		if err := files.ReplaceFile(opts.output, 0o600, files.Indented(reply.Result)); err != nil {
			return err
		}
	}
	err = show(env, reply, reply.Ledger, func() { printTrialResult(env, reply.Result) })
	if err == nil && reply.Decision != trials.ShadowAccepted {
		return cli.Silent(fault.Negative)
	}
	return err
}

func (o trialResolveOptions) resolve(lend service.Lender) (reply service.ResolveReply, err error) {
	sealed, err := readTrialFile(o.sealed, blind.MaxSpecBytes, blind.ReadSealed)
	if err != nil {
		return reply, err
	}
	evaluation, err := readTrialFile(o.evaluation, blind.MaxSpecBytes, blind.ReadEvaluation)
	if err != nil {
		return reply, err
	}
	packet, err := readTrialFile(o.packet, blind.MaxPacketBytes, blind.ReadPacket)
	if err != nil {
		return reply, err
	}
	reply, err = service.ResolveTrial(lend, packet, sealed, evaluation)
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Exit == fault.Refused && f.Line > 0 {
		f.File = o.evaluation
	}
	return reply, err
}

func isTrialResult(file io.Reader) bool {
	var result struct {
		Status string `json:"status"`
	}
	text, err := files.ReadAll(file, "", blind.MaxSpecBytes)
	return err == nil && json.Unmarshal(text, &result) == nil && result.Status == blind.Resolved
}
