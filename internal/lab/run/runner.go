// Package run makes the runs that `scenarios --live` and `try` ask for. A Runner
// stocks a fresh folder with one arm's skill and one case's files, has the agent
// work there, grades what it did, and keeps the record in a Journal, so that no
// finished run is paid for twice.
package run

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"evolve/contracts"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
)

// The names of the arms: without and with a skill, or two versions of one.
const (
	Control   = "control"
	Treatment = "treatment"
	Baseline  = "baseline"
	Candidate = "candidate"
)

// An Arm is one side of a comparison.
type Arm struct {
	Name  string
	Skill *Snapshot // nil for none
	Model string    // "" for the harness's own choice
}

// Digest returns that of the arm's skill, or "" for none.
func (a Arm) Digest() contracts.Digest {
	if a.Skill == nil {
		return ""
	}
	return a.Skill.Digest
}

// A Runner is everything that defines a run but its Slot.
type Runner struct {
	Name    string // of the skill's folder, in every arm
	Suite   *suites.Suite
	Arms    []Arm // the skill under test comes last
	Agent   *agents.Harness
	Judge   graders.Judge // needed if the suite has checks in words
	Timeout time.Duration
	Scratch *Scratch
	Hidden  []string // the paths at which an agent could read the answers; settled before the first run

	resolveHidden sync.Once
}

// keptReply bounds what is kept of a reply once all of it has been graded.
const keptReply = 64 << 10

// Do returns the record of a run, and does only what the journal lacks of it.
// The error is for a cancelled ctx or a fault of this machine.
func (r *Runner) Do(ctx context.Context, j *Journal, t Slot) (o Record, err error) {
	o, known := j.Find(t)
	if !known {
		if o, err = r.work(ctx, j, t); err != nil {
			return o, err
		}
		if err := j.add(o); err != nil {
			return o, err
		}
	}
	if !o.AwaitsJudge {
		return o, nil
	}
	o.AwaitsJudge = false
	if err := o.absorb(r.judge(ctx, j, &o)); err != nil {
		return o, err
	}
	o.blankGrading(r.Agent.Blank)
	o.Reply = graders.Cut(o.Reply, keptReply)
	return o, j.add(o)
}

// work has the agent do the case, and decides the exact checks.
func (r *Runner) work(ctx context.Context, j *Journal, t Slot) (Record, error) {
	folder, err := agents.NewFolder(r.Scratch.Dir)
	if err != nil {
		return Record{}, err
	}
	defer folder.Remove()
	task, err := r.stock(folder, j, t)
	if err != nil {
		return Record{}, err
	}
	started := time.Now()
	answer, err := r.Agent.Run(ctx, task)
	if err != nil {
		return Record{}, err
	}
	o, c := newRecord(t, j.ID, started, answer), r.Suite.Case(t.Case)
	o.settleTrigger(c)
	if err := os.RemoveAll(j.FilesOf(t)); err != nil { // of a try that never finished
		return o, err
	}
	if o.Files, err = graders.Keep(folder.Work, c.Inputs, j.FilesOf(t), r.Agent.Blank); err != nil {
		return o, err
	}
	if o.Error == "" {
		// The run is paid for, so an interrupt waits for these.
		o.Verdicts, err = graders.Exact(context.WithoutCancel(ctx), c, graders.Attempt{
			Reply: answer.Reply, Opened: o.Opened != nil && *o.Opened,
			Work: folder.Work, Env: folder.Environ(r.Agent.Env), Timeout: r.Timeout,
		})
		err = o.absorb(err)
	}
	o.blankGrading(r.Agent.Blank)
	o.Reply, o.AwaitsJudge = r.Agent.Blank(answer.Reply), o.Error == "" && len(o.Verdicts) < len(c.Checks)
	if !o.AwaitsJudge {
		o.Reply = graders.Cut(o.Reply, keptReply)
	}
	return o, err
}

// judge adds the verdicts on the checks in words.
func (r *Runner) judge(ctx context.Context, j *Journal, o *Record) error {
	folder, err := agents.NewFolder(r.Scratch.Dir)
	if err != nil {
		return err
	}
	defer folder.Remove()
	c := r.Suite.Case(o.Case)
	if err := graders.Restore(c.Inputs, o.Files, j.FilesOf(o.Slot), folder.Work); err != nil {
		return err
	}
	// The reply is blanked, so a check that names a credential can be held against it only if blanked alike.
	shown := c.Blanked(r.Agent.Blank)
	exhibit := graders.Exhibit{Prompt: shown.Prompt, Expected: shown.Expected, Reply: o.Reply, WorkDir: folder.Work, Produced: o.Files, Account: o.Account}
	if r.Arms[0].Skill == nil { // only one arm has a skill to open
		exhibit.Account = o.WithoutOpening()
	}
	var checks []suites.Check
	for i, check := range c.Checks {
		if check.Kind == suites.Words {
			checks, exhibit.Checks = append(checks, check), append(exhibit.Checks, shown.Checks[i].Text)
		}
	}
	ruling, err := r.Judge.Rule(ctx, exhibit)
	o.JudgeCost = ruling.Cost
	if err != nil {
		return err
	}
	for i, check := range checks {
		passed, why := ruling.On(i)
		o.Verdicts = append(slices.Clip(o.Verdicts), graders.NewVerdict(check, passed, why))
	}
	return nil
}

// Arm returns the arm of this name.
func (r *Runner) Arm(name string) Arm {
	return r.Arms[slices.IndexFunc(r.Arms, func(arm Arm) bool { return arm.Name == name })]
}
