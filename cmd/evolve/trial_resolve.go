package main

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/trials"
	"evolve/trials/blind"
)

type trialResolveOptions struct{ packet, sealed, evaluation, output string }

type trialReply struct {
	*blind.Result
	Ledger service.Footer `json:"ledger,omitzero"`
}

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
	if err := checkResultPath(opts.output); err != nil {
		return err
	}
	result, disclosure, err := opts.resolve()
	if err != nil {
		return err
	}
	reply := trialReply{Result: result}
	if result.Binding != nil { // nobody sees the verdict before the ledger has it
		if reply.Ledger, err = recordResolution(ctx, env, result.Binding, disclosure); err != nil {
			return err
		}
	}
	if opts.output != "" {
		if err := files.ReplaceFile(opts.output, 0o600, indented(result)); err != nil {
			return err
		}
	}
	err = show(env, reply, reply.Ledger, func() { printTrialResult(env, result) })
	if err == nil && result.Decision != trials.ShadowAccepted {
		return cli.Silent(fault.Negative)
	}
	return err
}

func (o trialResolveOptions) resolve() (*blind.Result, *blind.Disclosure, error) {
	sealed, err := readTrialFile(o.sealed, blind.MaxSpecBytes, blind.ReadSealed)
	if err != nil {
		return nil, nil, err
	}
	evaluation, err := readTrialFile(o.evaluation, blind.MaxSpecBytes, blind.ReadEvaluation)
	if err != nil {
		return nil, nil, err
	}
	packet, err := readTrialFile(o.packet, blind.MaxPacketBytes, blind.ReadPacket)
	if err != nil {
		return nil, nil, err
	}
	result, disclosure, err := blind.Resolve(packet, sealed, evaluation)
	if f, ok := errors.AsType[*fault.Error](err); ok && f.Line > 0 {
		f.File = o.evaluation // the only file whose lines Resolve knows
	}
	return result, disclosure, err
}

// checkResultPath lets a result replace an earlier result, and nothing else: a
// slip of the hand must not cost a seal or a reviewer's work.
func checkResultPath(path string) error {
	if path == "" {
		return nil
	}
	if err := checkOutsideSkill(path); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		var earlier struct {
			Status string `json:"status"`
		}
		text, err := files.ReadFile(path, blind.MaxSpecBytes)
		if err == nil && (len(text) == 0 || json.Unmarshal(text, &earlier) == nil && earlier.Status == blind.Resolved) {
			return nil
		}
	}
	return fault.Refuse("output-exists", "already exists, is not a trial's result, and is left as it is").At(path, 0).WithHint("choose another name for --output")
}
