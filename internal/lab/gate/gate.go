// Package gate checks and tries every skill that a branch has changed, side by side
// and under one budget.
//
// Call Prepare, which spends and records nothing, and then Run. What goes wrong
// with one skill is kept with that skill, and stops no other.
package gate

import (
	"cmp"
	"context"

	"golang.org/x/sync/semaphore"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/check"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run/try"
)

// Ledgers calls a test's own Preview and Run, with the ledger that it belongs in.
type Ledgers interface {
	Preview(context.Context, *try.Test) (try.Outlook, error)
	Run(context.Context, *try.Test, func(try.Progress)) (try.Summary, error)
}

// A Gate is the changed skills of a repository. Call Close.
type Gate struct {
	BaseName, BaseCommit string
	Skills               []*Skill
	Warnings             []string

	options try.Options
	ledgers Ledgers
	repo    *git.Repo
}

// A Skill is a change, and what has come of it.
type Skill struct {
	Change
	Check   *check.Result // nil if it was deleted
	Skipped string        // why it needs no test, or can have none
	Err     error         // why its test could not be made, or finished

	Test    *try.Test // nil if there is none to make
	Outlook try.Outlook
	Result  *try.Summary // once it has been run

	latest try.Progress
}

// Prepare finds and checks the changed skills, and prepares a test of each.
// In o, Skill is the folder to look in and Against the branch that this one left.
// Jobs, MaxRuns and MaxCost are for all the tests together.
func Prepare(ctx context.Context, o try.Options, ledgers Ledgers) (*Gate, error) {
	repo, err := git.Open(ctx, cmp.Or(o.Skill, "."))
	if err != nil {
		return nil, err
	}
	o.Slots = semaphore.NewWeighted(int64(o.Jobs))
	g := &Gate{options: o, ledgers: ledgers, repo: repo}
	if err := g.prepare(ctx); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Close removes the tests' snapshots.
func (g *Gate) Close() {
	for _, s := range g.Skills {
		if s.Test != nil {
			s.Test.Close()
		}
	}
}

func (g *Gate) prepare(ctx context.Context) error {
	if err := g.findBase(ctx, g.options.Against); err != nil {
		return err
	}
	changes, err := changesSince(ctx, g.repo, g.BaseCommit)
	if err != nil {
		return err
	}
	for _, c := range changes {
		if _, inside := skill.Within(cmp.Or(g.options.Skill, g.repo.Root), g.dir(c)); inside {
			g.Skills = append(g.Skills, &Skill{Change: c})
		}
	}
	if err := g.check(ctx); err != nil {
		return err
	}
	edits := map[contracts.Digest]*Skill{}
	for _, s := range g.Skills {
		g.prepareTest(ctx, s, edits)
	}
	return cmp.Or(ctx.Err(), g.plan(ctx))
}

// dir returns a skill's folder, as the user would name it.
func (g *Gate) dir(c Change) string {
	return try.FromHere(g.repo.Path(c.Path))
}

// prepareTest gives a skill its test, or the reason why it has none. edits holds the skills that have one.
func (g *Gate) prepareTest(ctx context.Context, s *Skill, edits map[contracts.Digest]*Skill) {
	if s.Kind == Deleted {
		s.Skipped = "it was deleted"
		return
	}
	o := g.options
	o.Skill, o.Against = g.dir(s.Change), ""
	o.Base = &try.Base{Commit: g.BaseCommit, Name: g.BaseName, Path: cmp.Or(s.Was, s.Path)}
	test, err := try.Prepare(ctx, o)
	switch {
	case fault.Is(err, "no-suite"):
		s.Skipped = "it has no suite, so it gets check alone"
	case fault.Is(err, "unchanged-candidate"):
		s.Skipped = "what an agent reads of it has not changed"
	case fault.Is(err, "unseen-change"):
		s.Skipped = fault.From(err).Message
	case err != nil:
		s.Err = err
	default:
		edit := contracts.DigestOf([]any{test.Name(), test.Runner.Arms[0].Digest(), test.Candidate.Digest})
		if twin := edits[edit]; twin != nil { // as when a skill is kept once for each harness
			s.Skipped = "it is the same edit as " + twin.Path
			test.Close()
			return
		}
		s.Test, edits[edit] = test, s
	}
}
