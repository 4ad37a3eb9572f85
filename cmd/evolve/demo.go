package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/demo"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

func demoCommand(env *cli.Env) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run three stories on synthetic data, in a scratch store",
		Long: `Run the real commands through three stories on synthetic data: a real improvement, a
placebo whose mean is higher, and a change that breaks a preserved case. Your own
store is never touched.`,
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
	if err := skill.CheckOutside(dir); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fault.Refuse("output-exists", "is not empty, and is left as it is").At(out, 0).WithHint("name a new folder")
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

// A player runs the demo's commands in this process. After an error it does nothing.
type player struct {
	ctx       context.Context
	env       *cli.Env
	dir, root string
	err       error
}

// tell plays one story. In its commands, ./ is the demo's folder.
func (p *player) tell(story demo.Story) trials.Verdict {
	in := " ./" + story.Skill + "/"
	p.run("init --skill" + in + "baseline --by me@laptop")
	p.run("ingest --results" + in + "laptop.csv --by me@laptop")
	p.run("ingest --results" + in + "nightly.csv --by nightly@ci")
	p.run("compile")
	p.run("register --skill" + in + "edited --by me@laptop")
	p.run("plan --results" + in + "nightly.csv --seed demo")
	p.run("record --phase initial --by nightly@ci" + in + "initial.csv")
	p.run("record --phase confirmation --by nightly@ci" + in + "confirmation.csv")
	if story.Trial {
		p.trial(story)
	}
	p.show("decide")
	if story.Trial {
		p.run("report --out ./report.html")
	}
	return p.verdict(story)
}

func (p *player) trial(story demo.Story) {
	in := " ./" + story.Skill + "/trial/"
	reviewer := contracts.Actor{ID: "judge", Lineage: "synthetic"}
	p.run("trial create-packet --prompts"+in+"prompts --baseline"+in+"baseline --candidate"+in+"edited --packet-out ./packet.json"+
		" --sealed-out ./sealed.json --html ./review.html --reviewer "+reviewer.String()+" --run-id "+story.Run()+" --expect", demo.Expected)
	if p.err == nil {
		p.err = demo.Review(filepath.Join(p.dir, "packet.json"), filepath.Join(p.dir, "evaluation.json"), reviewer)
	}
	p.run("trial resolve --packet ./packet.json --sealed ./sealed.json --evaluation ./evaluation.json")
}

// verdict reads the story's decision back from the store, and holds it to the story.
func (p *player) verdict(story demo.Story) (verdict trials.Verdict) {
	if p.err == nil {
		p.err = store.With(p.ctx, store.Options{Root: p.root}, func(s *store.Store) error {
			c, err := service.Session{Store: s}.Candidate(service.Target{Run: story.Run()})
			d, _ := c.Decision()
			if verdict = d.Outcome.Verdict; err == nil && verdict != story.Want {
				return fmt.Errorf("the demo's %s came out %s, not %s", story.Skill, verdict, story.Want)
			}
			return err
		})
	}
	return verdict
}

func (p *player) say(format string, args ...any) {
	if p.err == nil && !p.env.JSON {
		p.env.Printf(format, args...)
	}
}

// run shows a command, and the first line of what it prints.
func (p *player) run(line string, more ...string) {
	first, _, _ := strings.Cut(p.exec(line, more), "\n")
	p.say("  %s\n", p.env.Paint(terminal.Dim, first))
}

// show shows a command, and all that it prints but what to run next.
func (p *player) show(line string) {
	text, _, _ := strings.Cut(p.exec(line, nil), "\nnext:")
	p.say("\n")
	for line := range strings.Lines(text) {
		p.say("%s\n", strings.TrimRight("  "+line, " \n"))
	}
}

func (p *player) exec(line string, more []string) string {
	if p.err != nil {
		return ""
	}
	args := strings.Fields(line)
	for i, arg := range args {
		if name, ok := strings.CutPrefix(arg, "./"); ok {
			args[i] = filepath.Join(p.dir, name)
		}
	}
	for _, arg := range more {
		args, line = append(args, arg), line+" "+plain.Quote(arg)
	}
	p.say("$ evolve %s\n", strings.ReplaceAll(line, " ./", " "))
	var stdout, stderr bytes.Buffer
	if status := cli.Run(p.ctx, program, &cli.Env{Stdout: &stdout, Stderr: &stderr}, append(args, "--state-root", p.root)); status != 0 {
		if p.err = p.ctx.Err(); p.err == nil {
			p.err = fmt.Errorf("the demo's `evolve %s` exited %d: %s", args[0], status, strings.TrimSpace(stderr.String()))
		}
	}
	return strings.ReplaceAll(stdout.String(), p.dir+string(filepath.Separator), "")
}
