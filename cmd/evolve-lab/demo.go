package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/demo"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

func demoCommand(env *cli.Env) *cobra.Command {
	var out string
	var asAgent bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch try judge four edits, with a scripted agent and no account",
		Long: `Make a sample repository, edit its skill in four ways, and run try on each: a real
gain, a placebo, a shorter skill and one that breaks a case. The agent is a script,
so its answers are synthetic, and nothing is spent. Your own store is never touched.`,
		Example: "  evolve-lab demo\n  evolve-lab demo --out playground",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if asAgent {
				return demo.Agent(env.Stdout)
			}
			return runDemo(c.Context(), env, out)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "keep the repository, the store and each test's report in this new `folder`")
	cmd.Flags().BoolVar(&asAgent, "agent", false, "play the scripted agent, for --harness command")
	return cmd
}

type demoReply struct {
	Status    string                    `json:"status"`
	Synthetic bool                      `json:"synthetic"`
	Findings  map[string]trials.Finding `json:"findings"`
	Decisions map[string]trials.Verdict `json:"decisions"`
	service.Shadow
}

// A demoPlayer runs this very program in the sample repository, as a user would.
type demoPlayer struct {
	env       *cli.Env
	dir, repo string
	reply     demoReply
}

func runDemo(ctx context.Context, env *cli.Env, out string) (err error) {
	dir := out
	if out == "" {
		if dir, err = os.MkdirTemp("", "evolve-demo-"); err != nil {
			return err
		}
		defer agents.RemoveAll(dir)
	}
	if err := files.CheckEmptyFolder(dir); err != nil {
		return err
	}
	p := demoPlayer{env: env, dir: skill.Resolve(dir), repo: filepath.Join(skill.Resolve(dir), "repo")}
	p.reply = demoReply{Status: "DEMO", Synthetic: true, Findings: map[string]trials.Finding{}, Decisions: map[string]trials.Verdict{}}
	if err := p.play(ctx); err != nil {
		return err
	}
	if env.JSON {
		return env.PrintJSON(p.reply)
	}
	if out == "" {
		env.Next("evolve-lab demo --out playground   # to read each pair's replies", "evolve-lab try --dry-run            # in your own skill")
	} else {
		env.Next("open "+plain.Quote(filepath.Join(out, "broken", sidebyside.Index)), "evolve validate --state-root "+plain.Quote(filepath.Join(p.dir, "store")))
	}
	return nil
}

func (p *demoPlayer) play(ctx context.Context) error {
	if err := p.commitSample(ctx); err != nil {
		return err
	}
	p.say("A script plays the agent, so the replies are synthetic. The commands, the runs and the ledger are real.\n")
	for i, story := range demo.Stories {
		p.say("\n%s\n", p.env.Paint(terminal.Bold, fmt.Sprintf("%d. %s", i+1, story.Title)))
		if err := story.Edit(p.repo); err != nil {
			return err
		}
		var flags []string
		if story.Goal != trials.GoalBetter {
			flags = []string{"--goal", string(story.Goal)}
		}
		if err := p.try(ctx, story.Name, "kim@laptop", flags...); err != nil {
			return err
		}
		if story.Want != trials.Better {
			continue
		}
		p.say("\n%s\n", p.env.Paint(terminal.Bold, "   CI tries the same edit, and that completes the process"))
		if err := p.try(ctx, "gain-in-ci", "nightly@ci"); err != nil {
			return err
		}
	}
	return nil
}

func (p *demoPlayer) commitSample(ctx context.Context) error {
	if err := demo.Write(p.repo); err != nil {
		return err
	}
	return git.Init(ctx, p.repo, "Add the skill")
}

// try runs the command, and shows the lines that open with its finding and its decision.
func (p *demoPlayer) try(ctx context.Context, name, by string, flags ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	shown := slices.Concat([]string{"try", "--by", by}, flags)
	p.say("\n$ evolve-lab %s\n", strings.Join(shown, " "))
	rest := []string{"--json", "--yes", "--out", filepath.Join(p.dir, name), "--harness", "command", "--", self, "demo", "--agent"}
	cmd := exec.CommandContext(ctx, self, append(shown, rest...)...)
	cmd.Dir = p.repo
	cmd.Env = append(git.Unbound(cmd.Environ()), store.RootVariable+"="+filepath.Join(p.dir, "store"), run.CacheVariable+"="+filepath.Join(p.dir, "cache"))
	out, err := cmd.Output()
	var reply struct {
		Finding  trials.Finding `json:"finding"`
		Decision trials.Verdict `json:"decision"`
		Summary  string         `json:"summary"`
		Meaning  string         `json:"decision_summary"`
	}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode() != int(fault.Negative) {
		return cmp.Or(ctx.Err(), fmt.Errorf("try failed: %s", exit.Stderr))
	} else if !ran && err != nil {
		return err
	}
	if err := json.Unmarshal(out, &reply); err != nil {
		return err
	}
	p.reply.Findings[name], p.reply.Decisions[name] = reply.Finding, reply.Decision
	p.say("%s  %s\n", paintFinding(p.env, reply.Finding), reply.Summary)
	if reply.Finding == trials.Better {
		p.say("%s  %s\n", p.env.Paint(terminal.Bold, string(reply.Decision)), reply.Meaning)
	}
	return nil
}

func (p *demoPlayer) say(format string, args ...any) {
	if !p.env.JSON {
		p.env.Printf(format, args...)
	}
}

func paintFinding(env *cli.Env, f trials.Finding) string {
	if !f.Final() {
		return env.Paint(terminal.Yellow, string(f))
	}
	return paintVerdict(env, string(f), f.Good())
}
