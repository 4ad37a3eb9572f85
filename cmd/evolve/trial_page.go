package main

import (
	"io"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/report/reviewpage"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

func trialPageCommand(env *cli.Env) *cobra.Command {
	var packetPath, pagePath string
	cmd := &cobra.Command{
		Use:   "page --packet FILE --html FILE",
		Short: "Write the reviewer's page for a packet that is already sealed",
		Long: `Write the reviewer's page for a packet that is already sealed.

It is the page that create-packet --html writes. Only the packet is read, so a
reviewer who was sent the packet can run this too.`,
		Example: "  evolve trial page --packet packet.json --html review.html",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			var needs cli.Needs
			needs.Add("--packet FILE", packetPath)
			needs.Add("--html FILE", pagePath)
			if err := needs.Check(); err != nil {
				return err
			}
			if err := skill.CheckOutside(pagePath); err != nil {
				return err
			}
			packet, err := files.Parse(packetPath, blind.MaxPacketBytes, blind.ReadPacket)
			if err != nil {
				return err
			}
			cli.AllowGarbage(pageGarbage)
			page := func(w io.Writer) error { return reviewpage.Write(w, packet, contracts.Actor{}) }
			if err := files.CreateFile(pagePath, 0o644, page); err != nil {
				return err
			}
			if env.JSON {
				return env.PrintJSON(struct {
					Status     string           `json:"status"`
					TrialID    string           `json:"trial_id"`
					Commitment contracts.Digest `json:"packet_sha256"`
				}{"PAGE_WRITTEN", packet.TrialID, packet.Commitment})
			}
			env.Printf("Wrote %s, with %s. It opens in any browser.\n", plain.Safe(pagePath), plain.Count(len(packet.Cases), "case"))
			return nil
		},
	}
	cmd.Flags().StringVar(&packetPath, "packet", "", "the packet `file`")
	cmd.Flags().StringVar(&pagePath, "html", "", "write the reviewer's page to this new `file`")
	return cmd
}
