// Package try takes an edit of a skill to a finding. It snapshots both versions,
// has the ledger open a sequential test, makes the runs that the test asks for and
// records them, until there is a finding or the budget is spent.
//
// Call Prepare, which spends nothing and writes nothing; then Preview, to show the
// user what is to come; then Run. The ledger is reached only through a
// service.Lender, one request at a time, and any request may be made twice.
package try

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"golang.org/x/sync/semaphore"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/evals/words"
	"evolve/internal/lab/git"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
	"evolve/internal/service"
	"evolve/trials/seqplan"
)

// Options are the user's choices. What is empty has a default.
type Options struct {
	Skill   string // its folder
	Against string // a commit, a folder or None
	Base    *Base  // in place of Against
	Evals   string

	// Terms name cases as the user does, and need not name the Runner.
	seqplan.Terms
	Proposer contracts.Actor

	Agent                agents.Options
	Model, BaselineModel string
	Judge                graders.JudgeOptions
	Command              string // the user's own harness, in place of an agent and a judge
	Timeout              time.Duration

	Store   string   // names the ledger, to tell the runs that a Command made for one from another's
	Outputs []string // the paths that the caller writes reports to, which are no part of a suite
	Jobs    int
	MaxRuns int
	MaxCost float64 // in dollars, over the whole test
	Resume  bool    // go on after NO_GAIN
	// Slots, if set, bounds the runs of this test and of others together.
	Slots *semaphore.Weighted
}

// A Test is an edit that is ready to be tried. Call Close.
type Test struct {
	Options
	Title               string // the skill's
	Baseline, Candidate Version
	Changes             string // what differs between them, for people
	Warnings            []string
	// Runner has only its arms and scratch folder if there is a Command.
	Runner *run.Runner
	// Deferring may be set if Run's lender is slow. It takes an agent's pairs as they
	// finish, and must have passed them on before that lender next answers.
	Deferring service.Lender

	name    string                  // the skill's, in the ledger
	labels  words.Book              // of the cases, by their stored ids
	cases   map[string]*suites.Case // likewise
	journal *run.Journal            // once Run has opened it

	commandFiles commandFiles
}

// Prepare takes the snapshots, reads the suite and finds the harness. It refuses
// whatever would make the runs worthless.
func Prepare(ctx context.Context, o Options) (*Test, error) {
	scratch, err := run.NewScratch()
	if err != nil {
		return nil, err
	}
	t := &Test{Options: o, Runner: &run.Runner{Scratch: scratch, Timeout: o.Timeout}, labels: words.Book{}, cases: map[string]*suites.Case{}}
	if err := t.prepare(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close removes the snapshots. The finished runs stay in the cache.
func (t *Test) Close() {
	if t.journal != nil {
		t.journal.Close()
	}
	t.Runner.Scratch.Remove()
}

func (t *Test) prepare(ctx context.Context) (err error) {
	if t.Skill == "" {
		if t.Skill, err = findSkill(ctx); err != nil {
			return err
		}
	}
	opened, err := skilldir.OpenSkill(t.Skill)
	if err != nil {
		return err
	}
	t.Skill, t.Title, t.Runner.Name = opened.Dir, opened.Title, run.FolderName(opened.Title)
	t.name = cmp.Or(skill.Slug(t.Title), skill.Slug(filepath.Base(skill.Resolve(t.Skill))), "skill-"+contracts.Sum([]byte(t.Title)).Short())
	from, err := openSource(ctx, t.Skill, t.Runner.Scratch)
	if err != nil {
		return err
	}
	if err := t.loadSuite(from.files); err != nil {
		return err
	}
	if t.Terms.Runner == (contracts.Actor{}) {
		by, proposer := from.actors(ctx)
		t.Terms.Runner, t.Proposer = by, cmp.Or(t.Proposer, proposer)
	}
	changed, err := t.takeVersions(ctx, from)
	if err != nil {
		return err
	}
	if t.Command != "" {
		t.commandFiles, err = t.findCommandFiles(ctx)
		return err
	}
	if err := t.findHarness(); err != nil {
		return err
	}
	for id, c := range t.cases {
		t.labels[id] = c.Blanked(t.Runner.Agent.Blank).Label
	}
	if t.commandFiles, err = t.findScripts(ctx); err != nil {
		return err
	}
	return t.checkWorthRunning(changed)
}

func (t *Test) loadSuite(skill git.Checkout) (err error) {
	if t.Command != "" { // it has a suite of its own, which we only hide
		t.Runner.Suite = new(suites.Suite)
		if t.Evals != "" {
			t.Runner.Suite.Files = []string{t.Evals}
		}
		return nil
	}
	path := cmp.Or(t.Evals, suites.Own(t.Skill))
	if path == "" {
		return fault.Refuse("no-suite", "has no %s to be tested on", suites.EvalsFile).At(t.Skill, 0).
			WithHint(`write one, as {"evals": [{"id": 1, "prompt": "...", "expectations": ["..."]}]}, or give --evals PATH or --run CMD`)
	}
	t.Runner.Suite, err = suites.Load(path, skill)
	for _, c := range t.Runner.Suite.Cases {
		t.cases[c.StoredID()] = c
	}
	return err
}

// Name returns what ledgers call the skill.
func (t *Test) Name() string { return t.name }

// ShownLabel is Label with no credential.
func (t *Test) ShownLabel(id string) string { return cmp.Or(t.labels.Case(id), id) }

// Label returns what the user calls the case with this stored id.
func (t *Test) Label(id string) string { return cmp.Or(t.labels[id], id) }
