package main

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/demo"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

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
	if story.StepByStep {
		p.run("init --skill" + in + "baseline --by " + demo.Author)
		p.run("ingest --results" + in + "laptop.csv --by " + demo.Author)
		p.run("ingest --results" + in + "nightly.csv --by " + demo.CI)
		p.run("compile")
		p.run("register --skill" + in + "edited --by " + demo.Author)
		p.run("plan --results" + in + "nightly.csv --seed demo")
		p.record(story, demo.CI)
	} else {
		for _, actor := range []string{demo.Author, demo.CI} {
			p.run("start --baseline" + in + "baseline --candidate" + in + "edited --by " + actor +
				" --goal " + string(story.Goal) + " --cases-from" + in + "laptop.csv --seed demo")
			p.record(story, actor)
		}
	}
	if story.Trial {
		p.trial(story)
	}
	p.show("decide")
	if story.Trial {
		p.run("report --out ./report.html")
	}
	return p.verdict(story)
}

// record gives the test an actor's batches, until it has a final finding.
func (p *player) record(story demo.Story, actor string) {
	for _, batch := range story.Batches(actor) {
		banner := strings.SplitN(p.exec("record --by "+actor+" ./"+story.Skill+"/"+batch+".csv", nil), "\n", 3)
		if p.err != nil {
			return
		}
		finding, _, _ := strings.Cut(banner[0], " ")
		p.say("  %s\n", p.env.Paint(terminal.Dim, finding+"  "+banner[1]))
		if trials.Finding(finding).Final() {
			return
		}
	}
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
