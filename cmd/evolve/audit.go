package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/service/audit"
)

func auditCommand(env *cli.Env) *cobra.Command {
	var req audit.Request
	var pins pinFlags
	var skillDir string
	cmd := &cobra.Command{
		Use:   "audit BUNDLE",
		Short: "Verify a bundle offline, and print its decisions with their evidence",
		Long: `Verify a bundle: its chain, tree and signature, and every rule, by replaying them. Then
print each decision with its evidence. It needs no store and writes nothing. - reads the
standard input.

--skill answers for one exact folder. It exits 1 unless that content was SHADOW_ACCEPTED
and has not been rejected or vetoed since. It also says which version is current.
A checkout whose line ends git has converted gets the answer of the version that it is of.
A bundle that does not verify exits 4.`,
		Example: `  evolve audit ledger.bundle --key evolve.pub
  evolve audit ledger.bundle --key evolve.pub --checkpoint evolve.checkpoint --skill skills/deploy`,
		Args: oneBundle,
		RunE: func(c *cobra.Command, args []string) (err error) {
			if req.Pins, err = pins.read(); err != nil {
				return err
			}
			if c.Flags().Changed("skill") { // an empty value must not pass a merge check
				if req.Skill, err = skill.Read(skillDir); err != nil {
					return hintAtFolder(err)
				}
			}
			report, err := auditFile(c.Context(), env, args[0], req)
			if err == nil {
				err = show(env, report, service.Footer{}, func() { printAudit(env, report) })
			}
			if err == nil && report.Skill != nil && !report.Skill.Accepted {
				return cli.Silent(fault.Negative)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&skillDir, "skill", "", "`folder` of a skill: was this exact content accepted?")
	chainOnlyFlag(cmd, &req.ChainOnly)
	pins.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("skill", "chain-only")
	return cmd
}

func oneBundle(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("one BUNDLE is needed, as `evolve export --out BUNDLE` writes it")
	}
	return nil
}

func auditFile(ctx context.Context, env *cli.Env, path string, req audit.Request) (*audit.Report, error) {
	bar := passBar{env: env, label: "auditing"}
	defer bar.stop()
	req.Name, req.Progress = path, bar.start
	if path == "-" {
		req.Name = stdinName
		return audit.Audit(ctx, env.Stdin, req)
	}
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return audit.Audit(ctx, file, req)
}

// hintAtFolder is for whoever gives a skill's name, which `history --skill` takes.
func hintAtFolder(err error) error {
	if f := fault.From(err); f.Code == "input-not-found" {
		return f.WithHint("--skill takes the path of the skill's folder, since the answer is for its exact files")
	}
	return err
}
