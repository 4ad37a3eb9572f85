// Package check checks skills: it finds them, runs the evaluators in waves,
// joins their evidence, applies the gates, and tries the repairs.
//
// Nothing here writes to a skill unless Options.Apply is set.
package check

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"evolve/contracts"
	"evolve/contracts/fault"
	skills "evolve/contracts/skill"
	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// Defaults of Options.
const (
	DefaultTargetScore   = 95
	DefaultMaxIterations = 3
	DefaultTimeout       = 30 * time.Second
)

// Options are the choices of one run.
type Options struct {
	TargetScore   *int // nil leaves it to the configuration file
	MaxIterations int
	Timeout       time.Duration // of each evaluator on each skill
	Disable       []rules.ID
	Exclude       []string
	Baseline      *Baseline // findings that are known, and fail nothing
	Config        string    // a file to use instead of those found

	Profile, Publish bool
	Digest           bool // identify each skill's tree
	Record           bool // the results are for the ledger, so paths may be versions of one skill
	Apply            bool
	Rename           bool   // also make the repair that changes a skill's name
	SnapshotDir      string // "" puts snapshots beside the skill

	graph []evaluators.Node // nil for the seven evaluators
}

// Run audits the targets and returns a result for each skill, and for each
// other folder whose manifests have findings, in the targets' order. It calls
// done after each target. After an error, the results are those completed.
func Run(ctx context.Context, targets []*Target, o Options, done func()) ([]*Result, error) {
	results := make([]*Result, len(targets))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(runtime.GOMAXPROCS(0) + 1)
	if o.Apply {
		g.SetLimit(1) // repairing a skill changes the tree of any skill around it
	}
	for i, t := range targets {
		g.Go(func() (err error) {
			defer done()
			if err = ctx.Err(); err == nil {
				results[i], err = t.audit(ctx, o)
			}
			return err
		})
	}
	err := g.Wait()
	kept := results[:0]
	for _, r := range results {
		if r != nil && (r.Kind == Skill || len(r.Findings)+r.silenced() > 0 || len(targets) == 1) {
			kept = append(kept, r)
		}
	}
	return kept, err
}

func (t *Target) audit(ctx context.Context, o Options) (*Result, error) {
	a := &auditor{Target: t, Options: o, ctx: ctx}
	a.targetScore = *cmp.Or(o.TargetScore, t.config.targetScore, new(DefaultTargetScore))
	if t.Kind == Plugin {
		return a.plugin(), nil
	}
	set := t.set() // opens every skill of the set, so the memory can be let go afterwards
	s := t.open()
	t.open = nil
	if s.Package == nil || s.err != nil && o.Digest {
		return nil, s.err
	}
	p, digest := s.Package, s.digest
	a.neighbours, a.unlisted = set, s.unlisted

	found := a.evaluate(p)
	found.TreeDigest = digest
	plan := a.repair(p, found)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if digest != "" {
		if err := unchanged(t.Dir, digest); err != nil {
			return nil, err
		}
	}
	if !o.Apply || len(plan.repairs) == 0 || t.borrowed {
		return a.conclude(found, plan, false), nil
	}
	if s.err != nil { // without a digest, a change made meanwhile would go unnoticed
		return nil, s.err
	}
	after := plan.result
	var err error
	if after.Snapshot, err = apply(p, plan.files, o.SnapshotDir); err != nil {
		return nil, err
	}
	after.InputDigest = digest
	after.TreeDigest, err = skills.TreeDigest(t.Dir)
	return a.conclude(after, plan, true), err
}

// An opened skill is its listing and, if wanted, the digest taken just before.
type opened struct {
	*skilldir.Package
	digest   contracts.Digest
	unlisted error // the folder could not be listed, which is a finding
	err      error // there is no digest, or not even a Package
}

// opener takes the digest first and lists afresh, so that the digest covers
// no file that went unread. Without one, the search's own listing will do.
func (t *Target) opener(o Options, listed *lister) func() opened {
	return sync.OnceValue(func() (s opened) {
		readDir := listed.readDir
		if (o.Digest || o.Apply) && !t.broken {
			s.digest, s.err = skills.TreeDigest(t.Dir)
			readDir = os.ReadDir
		}
		if s.Package, s.unlisted = skilldir.OpenListed(t.Dir, readDir); s.Package == nil {
			s.err = s.unlisted
		}
		return s
	})
}

// unchanged refuses a tree that is no longer the one that was evaluated.
func unchanged(dir string, digest contracts.Digest) error {
	now, err := skills.TreeDigest(dir)
	if err == nil && now != digest {
		return treeChanged(dir)
	}
	return err
}

func treeChanged(dir string) error {
	return fault.Refuse("tree-changed", "changed while it was being checked; nothing was written to it").At(dir, 0).
		WithHint("run the command again once nothing else is editing the skill")
}

// An auditor audits one target.
type auditor struct {
	*Target
	Options
	ctx         context.Context
	targetScore int
	neighbours  evaluators.Set
	unlisted    error // why the folder itself could not be listed
}

// evaluate judges the skill as p holds it, on disk or in a scratch copy.
func (a *auditor) evaluate(p *skilldir.Package) *Result {
	subject := &evaluators.Subject{
		Package: p, Place: a.place, Plugins: a.plugins, Set: a.neighbours,
		IsVersion: a.isVersion, Profile: a.Profile, Publish: a.Publish,
	}
	graph := a.graph
	if graph == nil {
		graph = evaluators.Graph()
	}
	r := runGraph(a.ctx, graph, subject, a.Timeout)
	if a.unlisted != nil && !a.broken {
		r.Findings = append(r.Findings, rules.Partial.At(".", 1, "the folder could not be listed: %v", a.unlisted))
	}
	r.Name = p.Name
	return a.judge(r, func(name string) *skilldir.Content {
		if f := p.File(name); f != nil {
			return f.Content()
		}
		return nil
	})
}

// plugin judges a folder that has manifests and is not itself a skill.
func (a *auditor) plugin() *Result {
	r := runGraph(a.ctx, evaluators.PluginGraph(), &evaluators.Subject{Plugins: a.plugins}, a.Timeout)
	r.Name = filepath.Base(a.abs)
	r = a.judge(r, func(string) *skilldir.Content { return nil })
	return a.conclude(r, &repairSet{result: r}, false)
}
