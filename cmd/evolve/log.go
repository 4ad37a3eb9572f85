package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/service/audit"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/ledger"
)

func logCommand(env *cli.Env) *cobra.Command {
	var runID string
	var receipts bool
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the ledger's entries, oldest first",
		Long: `List the ledger's entries, oldest first, checking the chain on the way. A stretch of
receipts takes one line. With --json, every entry is printed whole.`,
		Example: "  evolve log\n  evolve log --run-id run-release-notes-1 --json | jq '.entries[].kind'",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			root, err := store.Root(env.StateRoot)
			if err != nil {
				return err
			}
			log, err := store.OpenLog(c.Context(), root)
			if err != nil {
				return err
			}
			defer log.Close()
			if env.JSON {
				return audit.WriteLog(c.Context(), env.Stdout, log, runID)
			}
			return printLog(c.Context(), env, log, runID, receipts)
		},
	}
	cmd.Flags().StringVar(&runID, "run-id", "", "`id` of the run (default: all)")
	cmd.Flags().BoolVar(&receipts, "receipts", false, "give each receipt a line of its own")
	return cmd
}

func printLog(ctx context.Context, env *cli.Env, log *ledger.Reader, run string, eachReceipt bool) error {
	out, width := bufio.NewWriter(env.Stdout), len(fmt.Sprint(log.Head().Seq))
	line := func(e *ledger.Entry, about string) {
		text := fmt.Sprintf("%*d  %s  %s  %-15s  %s  %s", width, e.Seq, e.Time().Format(time.RFC3339), e.Hash.Short(), e.Kind, e.Run, plain.Safe(about))
		fmt.Fprintln(out, strings.TrimRight(text, " "))
	}
	var last ledger.Entry // of a stretch of receipts
	var stretch int64
	endStretch := func() {
		if stretch > 0 {
			line(&last, plain.Count(stretch, "receipt")+", ending here")
		}
		stretch = 0
	}
	err := audit.EachEntry(ctx, log, run, func(e *ledger.Entry) error {
		collapse := e.Kind == state.ReceiptKind && !eachReceipt
		if !collapse || e.Run != last.Run {
			endStretch()
		}
		if collapse {
			last, stretch = *e, stretch+1
		} else {
			line(e, gist(e))
		}
		return nil
	})
	endStretch()
	return cmp.Or(err, out.Flush())
}

// gist picks out the few values that say what an entry is about.
func gist(e *ledger.Entry) string {
	type values struct {
		Evidence  string `json:"evidence_id"`
		Skill     string `json:"target_skill"`
		LabSkill  string `json:"skill"`
		Candidate string `json:"candidate_id"`
		Trial     string `json:"trial_id"`
		Terms     struct {
			Trial string `json:"trial_id"`
		} `json:"terms"`
		Evaluator struct {
			ID string `json:"actor_id"`
		} `json:"evaluator"`
		Phase    string `json:"phase"`
		Status   string `json:"status"`
		Verdict  string `json:"verdict"`
		Decision string `json:"decision"`
	}
	var p struct {
		values
		Request values `json:"request"`
		Outcome values `json:"outcome"`
	}
	_ = json.Unmarshal(e.Payload, &p) // judging the payload is validate's job
	r, o := p.Request, p.Outcome
	subject := cmp.Or(p.Evidence, r.Trial, r.Terms.Trial, r.Candidate, r.Skill, r.LabSkill, r.Evaluator.ID)
	return subject + " " + cmp.Or(o.Decision, o.Status, r.Verdict, r.Phase)
}
