package scenarios

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
	"golang.org/x/sync/errgroup"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// A Round is one run of a scenario on every arm.
type Round struct {
	Scenario string
	Repeat   int
	Phase    trials.Phase
}

// Rounds returns n rounds of every scenario.
func (c *Catalog) Rounds(n int) (rounds []Round) {
	for _, s := range c.Scenarios {
		for repeat := range n {
			rounds = append(rounds, Round{Scenario: s.ID, Repeat: repeat + 1})
		}
	}
	return rounds
}

// A Design is everything that defines a live run.
type Design struct {
	Skill   string // its name
	Catalog *Catalog
	Arms    []Arm // the skill under test comes last
	Rounds  []Round
	Plan    contracts.Digest // if the rounds are a plan's
	Harness *Harness
	Timeout time.Duration
}

// A Run is a Design being carried out. Call Open, Execute, and once the results
// are safe, Finish. After Close instead, the same Design resumes.
type Run struct {
	Design
	ID string

	byID    map[string]*Scenario
	journal *journal

	mu       sync.Mutex
	outcomes map[Trial]Outcome
	outages  int      // infrastructure failures in a row
	halt     *Outcome // the failure that stopped the run
}

// maxOutages is how many infrastructure failures in a row stop a run.
const maxOutages = 3

// Open starts a run, or resumes the one whose journal is in dir unless fresh.
func Open(d Design, dir string, fresh bool) (*Run, error) {
	r := &Run{Design: d, ID: strings.ToLower(ulid.Make().String()), byID: map[string]*Scenario{}, outcomes: map[Trial]Outcome{}}
	key := []any{d.Harness.identity(), d.Timeout.String(), d.Rounds, d.Plan}
	for _, s := range d.Catalog.Scenarios {
		r.byID[s.ID] = s
		key = append(key, s.Digest())
	}
	for _, arm := range d.Arms {
		key = append(key, arm.Name, arm.Digest)
	}
	j, done, err := openJournal(dir, contracts.DigestOf(key), fresh)
	if err != nil {
		return nil, err
	}
	r.journal = j
	for _, o := range done {
		r.ID, r.outcomes[o.Trial] = o.Run, o
	}
	return r, nil
}

// Calls returns how many trials the run has in all, and how many are done.
func (r *Run) Calls() (total, done int) { return len(r.Rounds) * len(r.Arms), len(r.outcomes) }

// pending returns the trials still to run. Rounds come in random order, and so
// do the arms within each, so that drift in the model falls on all arms alike.
func (r *Run) pending() (list []Trial) {
	for _, i := range rand.Perm(len(r.Rounds)) {
		for _, j := range rand.Perm(len(r.Arms)) {
			t := r.Rounds[i].on(r.Arms[j])
			if _, done := r.outcomes[t]; !done {
				list = append(list, t)
			}
		}
	}
	return list
}

func (round Round) on(arm Arm) Trial {
	return Trial{round.Scenario, arm.Name, round.Repeat, round.Phase}
}

// Execute runs the pending trials, jobs at a time, and calls finished after
// each. When the infrastructure is down it stops early, but lets the trials
// that are under way, and so already paid for, finish.
func (r *Run) Execute(ctx context.Context, jobs int, finished func()) error {
	r.sweep()
	dir, err := os.MkdirTemp("", r.scratchPrefix())
	if err != nil {
		return err
	}
	defer removeAll(dir)
	frozen, keys := map[string]string{}, answerKeys(r.Catalog, r.Arms)
	for _, arm := range r.Arms {
		if arm.Dir != "" {
			frozen[arm.Name] = filepath.Join(dir, arm.Name)
			if err := arm.freeze(frozen[arm.Name], keys); err != nil {
				return err
			}
		}
	}
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for _, t := range r.pending() {
		group.Go(func() error {
			if failed.Err() != nil || r.halted() {
				return ctx.Err()
			}
			o, err := r.try(ctx, t, frozen[t.Arm])
			if err != nil {
				return err
			}
			defer finished()
			return r.keep(o)
		})
	}
	if err := group.Wait(); err != nil || !r.halted() {
		return err
	}
	return r.outage()
}

func (r *Run) halted() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.halt != nil
}

// keep notes an outcome. One lost to the infrastructure stays out of the
// journal, so that a resumed run tries it again.
func (r *Run) keep(o Outcome) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes[o.Trial] = o
	if !o.Error.Infrastructure() {
		r.outages = 0
		return r.journal.add(o)
	}
	if r.outages++; r.outages >= maxOutages || o.Error == trials.Auth {
		r.halt = cmp.Or(r.halt, &o)
	}
	return nil
}

func (r *Run) outage() error {
	hint := "finished trials are kept; the same command resumes the run"
	if r.halt.Error == trials.Auth {
		hint = r.Harness.signIn + "; " + hint
	}
	return fault.New(fault.System, "harness-"+string(r.halt.Error), "the run was stopped, because %s cannot reach its model: %s", r.Harness.Name, r.halt.Detail).
		WithHint("%s", hint)
}

// Outcomes returns the finished trials in the order of the design.
func (r *Run) Outcomes() (list []Outcome) {
	for _, round := range r.Rounds {
		for _, arm := range r.Arms {
			if o, done := r.outcomes[round.on(arm)]; done {
				list = append(list, o)
			}
		}
	}
	return list
}

// Close keeps the journal for a later attempt.
func (r *Run) Close() { r.journal.close() }

// Finish discards the journal, so that the same command makes a new run.
func (r *Run) Finish() error { return r.journal.remove() }

// folderName is what the skill's folder is called in every arm.
func (r *Run) folderName() string {
	if !filepath.IsLocal(r.Skill) || strings.ContainsAny(r.Skill, `/\`) || strings.HasPrefix(r.Skill, ".") || len(r.Skill) > 200 {
		return "skill"
	}
	return r.Skill
}
