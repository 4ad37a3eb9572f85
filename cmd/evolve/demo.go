package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/demo"
	"evolve/internal/files"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

func demoCommand(env *cli.Env) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run five stories on synthetic data, in a scratch store",
		Long: `Run the real commands through five stories on synthetic data: an improvement on three
cases, a shorter skill that is just as good, an improvement with a blind trial, a change
that breaks a case, and a placebo whose mean is higher. Your own store is never touched.`,
		Example: "  evolve demo\n  evolve demo --out playground",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return runDemo(c.Context(), env, out) },
	}
	cmd.Flags().StringVar(&out, "out", "", "keep the inputs, the store and both pages in this new `folder`")
	return cmd
}

type demoReply struct {
	Status    string                    `json:"status"`
	Synthetic bool                      `json:"synthetic"`
	Decisions map[string]trials.Verdict `json:"decisions"`
	StateRoot string                    `json:"state_root,omitzero"`
	service.Shadow
}

func runDemo(ctx context.Context, env *cli.Env, out string) (err error) {
	dir := out
	if out == "" {
		if dir, err = os.MkdirTemp("", "evolve-demo-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if err := files.CheckEmptyFolder(dir); err != nil {
		return err
	}
	dir = skill.Resolve(dir)
	p := player{ctx: ctx, env: env, dir: dir, root: filepath.Join(dir, "store"), err: demo.Write(dir)}
	reply := demoReply{Status: "VALID", Synthetic: true, Decisions: map[string]trials.Verdict{}}
	p.say("All the data here is synthetic. The commands are real.\n")
	for i, story := range demo.Stories {
		p.say("\n%s\n\n", env.Paint(terminal.Bold, fmt.Sprintf("%d. %s", i+1, story.Title)))
		reply.Decisions[story.Skill] = p.tell(story)
	}
	p.say("\n%s\n\n", env.Paint(terminal.Bold, "Anyone can replay all of it"))
	p.show("validate")
	if p.err != nil {
		return p.err
	}
	next := []string{"evolve demo --out playground", "evolve compare YOUR-OLD-RESULTS YOUR-NEW-RESULTS"}
	if out != "" {
		reply.StateRoot, next = p.root, []string{"evolve status --state-root " + plain.Quote(p.root)}
	}
	return show(env, reply, service.Footer{NextSteps: next}, func() {
		if out != "" {
			env.Printf("\nOpen %s and %s in a browser.\n", plain.Safe(filepath.Join(out, "report.html")), plain.Safe(filepath.Join(out, "review.html")))
		}
	})
}
