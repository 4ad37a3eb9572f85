package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/cli/version"
	"evolve/internal/daemon"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/ledger"
)

type doctorReply struct {
	Status    string `json:"status"`
	Version   string `json:"runtime_version"`
	Platform  string `json:"platform"`
	Format    int    `json:"format_version"`
	Rules     int    `json:"rules_version"`
	Mode      string `json:"mode"`
	StateRoot string `json:"state_root"`
	Entries   int64  `json:"entries"`
	Socket    string `json:"socket"`
	Serving   bool   `json:"daemon_running"`
	Writes    int    `json:"writes_performed"`
	service.Shadow
}

func doctorCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the state root, creating nothing",
		Example: "  evolve doctor\n  evolve doctor --state-root /var/lib/evolve",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			r := doctorReply{
				Status: "READY", Version: version.String(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
				Format: ledger.FormatVersion, Rules: state.Rules, Mode: contracts.ShadowOnly,
			}
			if r.StateRoot, err = store.Root(env.StateRoot); err != nil {
				return err
			}
			if r.Entries, err = audit.CountEntries(c.Context(), r.StateRoot); err != nil {
				return err
			}
			serving := "not running; evolve serve would listen on "
			if r.Socket, r.Serving = daemon.Find(r.StateRoot); r.Serving {
				serving = "listening on "
			}
			st, next := "none yet", "evolve init --skill DIR --by ACTOR@LINEAGE"
			if r.Entries > 0 {
				st, next = plain.Count(r.Entries, "entry")+"; the latest match the head", "evolve status"
			}
			return show(env, r, service.Footer{NextSteps: []string{env.Command(next)}}, func() {
				env.Printf("%s\n", env.Paint(terminal.Green, r.Status))
				plain.Table(env.Stdout, "  ", [][]string{
					{"version", fmt.Sprintf("%s on %s; ledger format %d, rules %d", r.Version, r.Platform, r.Format, r.Rules)},
					{"mode", r.Mode + ", release_authority=false"}, {"state root", r.StateRoot}, {"ledger", st}, {"daemon", serving + r.Socket},
				})
			})
		},
	}
}
