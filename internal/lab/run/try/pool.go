package try

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// A pool keeps the jobs busy with the pairs that the test is owed, and records
// each as it finishes. The test is asked for more pairs than can run at once, and
// recording goes on beside the runs, so no job waits for the ledger or for the
// end of a batch. Only the goroutine in run touches a pool.
type pool struct {
	*Test
	ledger *ledger
	watch  func(Progress)

	course
	recorded  map[string]int // pairs of our journal, by case
	foreign   map[string]int // pairs that other jobs have recorded for the same test, by case
	begun     map[pair]int   // and not yet recorded, each with its number from 1
	latest    int            // the number of the pair begun last
	second    []run.Slot     // the other arm of the pair begun last, if it has yet to start
	running   map[run.Slot]bool
	recording bool
	closed    bool              // the ledger takes no more, as when the candidate has been vetoed meanwhile
	events    chan func() error // what the other goroutines have to report
	cancel    context.CancelFunc
	runs      context.Context // of the runs under way; cancel ends them

	saysOpened bool // some run has told whether it opened the skill
	outage     run.Outage
	failed     []run.Record // the runs of this command, as long as none of the test's has a score
}

func (p *pool) run(ctx context.Context) (err error) {
	p.begun, p.running, p.events = map[pair]int{}, map[run.Slot]bool{}, make(chan func() error)
	p.runs, p.cancel = context.WithCancel(ctx)
	defer func() { p.cancel() }()
	for _, o := range p.journal.Records() {
		p.count(o)
	}
	if err := p.recordEarlier(ctx); err != nil {
		return err
	}
	for {
		if err == nil && ctx.Err() == nil {
			p.record(ctx)
			p.launch()
		}
		if len(p.running) == 0 && !p.recording {
			return cmp.Or(err, ctx.Err(), p.trouble())
		}
		p.watch(p.progress(len(p.running)))
		report := <-p.events
		err = cmp.Or(err, report())
		if err != nil {
			p.cancel()
		}
	}
}

// take notes where the ledger says that the test stands. At a finding, the runs
// that are under way are stopped rather than paid for.
func (p *pool) take(ctx context.Context, a trials.Assessment) {
	p.standing, p.foreign = a, pairCounts(a)
	for id, own := range p.recorded {
		p.foreign[id] -= own
	}
	for begun := range p.begun {
		if begun.repeat <= p.recorded[begun.id] {
			delete(p.begun, begun)
		}
	}
	if a.Finding != trials.Open && len(a.Owed) == 0 {
		p.cancel()
		p.runs, p.cancel = context.WithCancel(ctx) // what has finished meanwhile may yet undo NO_GAIN
		p.second = nil
		clear(p.begun)
	}
}

// launch starts runs until the jobs are busy. The arms of a pair start one after
// the other, in random order, and the second starts whatever has happened since.
func (p *pool) launch() {
	for len(p.running) < p.Jobs {
		if len(p.second) == 0 {
			next, ok := p.next()
			if !ok {
				return
			}
			both := p.slotsOf(next)
			first := rand.IntN(2)
			p.latest++
			p.begun[next], p.second = p.latest, []run.Slot{both[first], both[1-first]}
		}
		p.start(p.second[0])
		p.second = p.second[1:]
	}
}

// next returns the first owed pair that has not been begun, if one may be.
func (p *pool) next() (pair, bool) {
	overBudget := p.MaxRuns > 0 && p.standing.Runs+2*len(p.begun)+2 > p.MaxRuns
	if overBudget || p.closed || p.farAhead() || p.trouble() != nil || !p.spend.allows(p.MaxCost, len(p.running), 2) {
		return pair{}, false
	}
	for _, owed := range p.standing.Owed {
		next := pair{owed.TestID, owed.Repeat - p.foreign[owed.TestID]}
		both := p.slotsOf(next)
		if p.begun[next] == 0 && !p.running[both[0]] && !p.running[both[1]] {
			return next, true
		}
	}
	return pair{}, false
}

// farAhead reports whether so many pairs have passed a slow one that more could be
// wasted: the test reads pairs in order, and the slow one may be the last that it needs.
func (p *pool) farAhead() bool {
	return len(p.begun) > 0 && p.latest-slices.Min(slices.Collect(maps.Values(p.begun))) >= max(len(p.cases), 2*p.Jobs)
}

func (p *pool) start(t run.Slot) {
	if _, done := p.finished(t); done {
		return
	}
	p.running[t] = true
	ctx := p.runs
	go func() {
		var o run.Record
		err := p.inSlot(ctx, func() (err error) {
			o, err = p.Runner.Do(ctx, p.journal, t)
			return err
		})
		p.events <- func() error {
			delete(p.running, t)
			if errors.Is(err, context.Canceled) {
				return nil
			}
			if err == nil {
				p.note(o)
			}
			return err
		}
	}()
}

// count takes in a run of this command, or of an earlier one.
func (p *pool) count(o run.Record) {
	p.spend.add(o)
	p.saysOpened = p.saysOpened || o.Opened != nil
}

// note takes in a run that has just been made.
func (p *pool) note(o run.Record) {
	p.count(o)
	p.outage.See(o)
	if !o.Lost() && p.spend.scored == 0 {
		p.failed = append(p.failed, o)
	}
}

// fewestToGiveUp is how many runs must all have failed for the fault to be in the setup.
const fewestToGiveUp = 6

// trouble returns why no more pairs are to be begun, if that is for an error.
func (p *pool) trouble() error {
	switch {
	case p.standing.Finding.Final():
		return nil
	case p.outage.Begun():
		return p.outage.Err(p.Runner.Agent.SignIn)
	case p.spend.scored == 0 && len(p.failed) >= fewestToGiveUp:
		return fault.New(fault.System, "harness-"+string(p.failed[0].Error), "stopped, because no run of either arm gives a score: %s", p.failed[0].Detail).
			WithHint("mend that, or raise --timeout if they need longer")
	case !p.saysOpened && p.standing.Runs >= 2*len(p.cases) && p.Runner.Suite.Only(suites.Opened) && p.spend.scored > 0:
		return fault.Refuse("trigger-unreported", "stopped, because no run has said whether it opened the skill").
			WithHint(`have the program write {"opened": true} or {"opened": false} to $EVOLVE_REPORT`)
	}
	return p.spend.check(p.MaxCost)
}
