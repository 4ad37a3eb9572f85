// Package scenarios puts a skill under pressure. Offline it measures whether the
// skill's text speaks to each scenario; live it makes a fixed number of runs
// with and without the skill, or with two versions of it.
package scenarios

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// A Round is one run of a scenario on every arm.
type Round struct {
	Scenario string
	Repeat   int
	Phase    trials.Phase
}

// Rounds returns n rounds of every scenario.
func Rounds(suite *suites.Suite, n int) (rounds []Round) {
	for _, c := range suite.Cases {
		for repeat := range n {
			rounds = append(rounds, Round{Scenario: c.ID, Repeat: repeat + 1})
		}
	}
	return rounds
}

func (round Round) on(arm run.Arm) run.Slot {
	return run.Slot{Case: round.Scenario, Arm: arm.Name, Repeat: round.Repeat, Phase: round.Phase}
}

// A Design is everything that defines a live run.
type Design struct {
	*run.Runner
	Title  string // the skill's
	Rounds []Round
	Plan   contracts.Digest // if the rounds are a plan's
}

// An Execution is a Design being carried out. Call Open, Execute, and once the results
// are safe, Discard. After Close instead, the same Design resumes.
type Execution struct {
	Design
	*run.Journal
}

// Open starts a run, or resumes an interrupted one unless fresh.
func Open(d Design, fresh bool) (*Execution, error) {
	key := []any{d.Agent.Identity(), d.Timeout.String(), d.Rounds, d.Plan}
	for _, c := range d.Suite.Cases {
		key = append(key, c.Digest)
	}
	for _, arm := range d.Arms {
		key = append(key, arm.Name, arm.Model, arm.Digest())
	}
	journal, err := run.OpenJournal(contracts.DigestOf(key))
	if err != nil {
		return nil, err
	}
	if fresh {
		if err := journal.Discard(); err != nil {
			return nil, err
		}
		return Open(d, false)
	}
	journal.RetryLost()
	return &Execution{d, journal}, nil
}

// Calls returns how many trials the run has in all, and how many are done.
func (r *Execution) Calls() (total, done int) {
	return len(r.Rounds) * len(r.Arms), len(r.Journal.Records())
}

// pending returns the slots still to run. Rounds come in random order, and so
// do the arms within each, so that drift in the model falls on all arms alike.
func (r *Execution) pending() (list []run.Slot) {
	for _, i := range rand.Perm(len(r.Rounds)) {
		for _, j := range rand.Perm(len(r.Arms)) {
			t := r.Rounds[i].on(r.Arms[j])
			if _, done := r.Find(t); !done {
				list = append(list, t)
			}
		}
	}
	return list
}

// Execute runs the pending slots, jobs at a time, and calls finished after
// each. In an outage it stops early, but lets the runs that are under way,
// and so already paid for, finish.
func (r *Execution) Execute(ctx context.Context, jobs int, finished func()) error {
	var outage run.Outage
	var mu sync.Mutex
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for _, t := range r.pending() {
		group.Go(func() error {
			mu.Lock()
			halted := outage.Begun()
			mu.Unlock()
			if halted || failed.Err() != nil {
				return ctx.Err()
			}
			o, err := r.Do(ctx, r.Journal, t)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			outage.See(o)
			finished()
			return nil
		})
	}
	return cmp.Or(group.Wait(), outage.Err(r.Agent.SignIn))
}

// Records returns the finished runs in the order of the design.
func (r *Execution) Records() (list []run.Record) {
	for _, round := range r.Rounds {
		for _, arm := range r.Arms {
			if o, done := r.Find(round.on(arm)); done {
				list = append(list, o)
			}
		}
	}
	return list
}

// Rows returns the finished runs of the named arm, or of all for "".
func (r *Execution) Rows(arm string) (rows evals.List) {
	records := r.Records()
	reported := "" // stands in where a run ended before it could name its model
	for _, o := range records {
		reported = cmp.Or(reported, o.Model)
	}
	for _, o := range records {
		if arm == "" || o.Arm == arm {
			o.Model = cmp.Or(o.Model, reported)
			rows = append(rows, r.Row(o))
		}
	}
	return rows
}
