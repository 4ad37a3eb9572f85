package gate

import (
	"context"
	"slices"
	"sync"

	"evolve/contracts/fault"
	"evolve/internal/lab/run/try"
	"evolve/trials"
)

// Tests returns the skills that have a test, with which nothing has gone wrong.
func (g *Gate) Tests() []*Skill {
	return slices.DeleteFunc(slices.Clone(g.Skills), func(s *Skill) bool { return s.Test == nil || s.Err != nil })
}

// plan shares out the budget, and says what each test is to do with its share.
func (g *Gate) plan(ctx context.Context) error {
	preview := func() {
		for _, s := range g.Tests() {
			s.Outlook, s.Err = g.ledgers.Preview(ctx, s.Test)
		}
	}
	preview() // for what each has spent already
	open := slices.DeleteFunc(g.Tests(), func(s *Skill) bool { return s.Outlook.Over })
	if !g.limited() {
		return nil
	}
	funded := g.share(open)
	for _, s := range open {
		if s.runs() == 0 && !slices.Contains(funded, s) {
			return fault.Refuse("budget-too-small", "the budget leaves not one pair of runs for %s", s.Path).
				WithHint("raise --max-runs or --max-cost: they are for all the changed skills, and count earlier runs of the same tests")
		}
	}
	preview()
	return nil
}

func (g *Gate) limited() bool { return g.options.MaxRuns > 0 || g.options.MaxCost > 0 }

// share divides what is left of the budget evenly among some tests, by setting their
// limits. It returns those that get a share; the others are held to the runs that they have.
func (g *Gate) share(among []*Skill) (funded []*Skill) {
	runs, dollars := g.Spent()
	pairs, dollars := max(0, g.options.MaxRuns-runs)/2, g.options.MaxCost-dollars
	for i, s := range among {
		others := len(among) - i - 1
		own := (pairs + others) / (others + 1) // rounded up
		pairs -= own
		if g.options.MaxRuns > 0 && own == 0 || g.options.MaxCost > 0 && dollars <= 0 {
			s.Test.MaxRuns = s.runs()
			continue
		}
		if g.options.MaxRuns > 0 {
			s.Test.MaxRuns = s.runs() + 2*own
		}
		if g.options.MaxCost > 0 {
			s.Test.MaxCost = s.dollars() + dollars/float64(len(among))
		}
		funded = append(funded, s)
	}
	return funded
}

// Spent returns the runs that the tests have on record, and what they cost as far as that is known.
func (g *Gate) Spent() (runs int, dollars float64) {
	for _, s := range g.Skills {
		runs, dollars = runs+s.runs(), dollars+s.dollars()
	}
	return runs, dollars
}

func (s *Skill) runs() int { return max(s.Outlook.Runs, s.latest.Runs) }

func (s *Skill) dollars() float64 {
	if s.latest.Cost != nil {
		return *s.latest.Cost
	}
	return s.Outlook.Price * float64(s.Outlook.Runs)
}

// RunsLeft returns the most runs that are still to be made, besides reruns.
func (g *Gate) RunsLeft() (runs int) {
	for _, s := range g.Tests() {
		if !s.Outlook.Over {
			runs += s.Outlook.RunsLeft()
		}
	}
	if g.options.MaxRuns > 0 {
		return min(runs, g.options.MaxRuns)
	}
	return runs
}

// Run runs all the tests at once. What some leave of the budget then goes to those
// that are still open. watch is told the runs so far, and how many are under way.
func (g *Gate) Run(ctx context.Context, watch func(runs, running int)) {
	for tests := g.Tests(); len(tests) > 0 && ctx.Err() == nil; {
		first := tests[0].Result == nil
		before, _ := g.Spent()
		g.runTogether(ctx, tests, watch)
		after, _ := g.Spent()
		if !g.limited() || after == before && !first {
			return
		}
		tests = g.share(slices.DeleteFunc(g.Tests(), func(s *Skill) bool { return !g.wantsMore(*s.Result) }))
	}
}

func (g *Gate) wantsMore(r try.Summary) bool {
	return r.Capped || r.Finding == trials.Open && g.options.MaxRuns > 0
}

func (g *Gate) runTogether(ctx context.Context, tests []*Skill, watch func(runs, running int)) {
	var mu sync.Mutex
	var group sync.WaitGroup
	runs, _ := g.Spent()
	running := 0
	for _, s := range tests {
		note := func(p try.Progress) {
			mu.Lock()
			defer mu.Unlock()
			runs, running = runs+max(0, p.Runs-s.runs()), running+p.Running-s.latest.Running
			s.latest = p
			watch(runs, min(running, g.options.Jobs))
		}
		group.Go(func() {
			result, err := g.ledgers.Run(ctx, s.Test, note)
			if err != nil {
				s.Result, s.Err = nil, err
				return
			}
			note(result.Progress)
			if s.Result != nil {
				result.Made += s.Result.Made
			}
			s.Result = &result
		})
	}
	group.Wait()
}
