package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/state"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/fixed"
)

var (
	maker    = contracts.Actor{ID: "me", Lineage: "laptop"}
	reviewer = contracts.Actor{ID: "nightly", Lineage: "ci"}
)

func digest(name string) contracts.Digest { return contracts.Sum([]byte(name)) }

// A world is a store that is opened anew for each step, as commands do.
type world struct {
	*testing.T
	root  string
	files ledger.FS // nil for the real disk
}

func newWorld(t *testing.T) world {
	return world{T: t, root: filepath.Join(testenv.TempDir(t), "store")}
}

func (w world) try(step func(service.Session) error) error {
	return store.With(w.Context(), store.Options{Root: w.root, Mode: store.Create, FS: w.files}, func(s *store.Store) error { return step(service.Session{Store: s}) })
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) refuses(code string, err error) {
	w.Helper()
	if !fault.Is(err, code) {
		w.Errorf("got %v, want %s", err, code)
	}
}

func (w world) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(w.root, name))
	w.must(err)
	return data
}

func (w world) write(name string, data []byte) {
	w.must(os.WriteFile(filepath.Join(w.root, name), data, 0o600))
}

func (w world) validate() error {
	_, err := audit.Validate(w.Context(), audit.Validation{Root: w.root})
	return err
}

func (w world) init(run string) error {
	return w.try(func(s service.Session) error {
		_, err := s.Init(schemas.Canonical(contracts.Contract{
			SchemaVersion: 1, RunID: run, Project: "demo", Skill: "demo", Mode: contracts.ShadowOnly, CreatedBy: maker,
			Planning: digest("p"), Governance: digest("g"), Graph: digest("g"), Baseline: digest("baseline"),
			MaxEvidence: 1000, MaxPatterns: 2, MaxCandidates: 3, MaxTestsPerPhase: 40,
		}))
		return err
	})
}

func receipt(n int) patterns.Receipt {
	return patterns.Receipt{
		SchemaVersion: 1, EvidenceID: fmt.Sprintf("evidence-%03d", n), SourceRunID: fmt.Sprintf("run-%03d", n), SourceKind: "agent-loop",
		Producer: []contracts.Actor{maker, reviewer}[n%2], Artifact: digest(fmt.Sprint(n)),
		Signature: patterns.Signature{
			TaskFamily: "docs", Role: "maker", ModelFamily: "m1", Runtime: "r1", ToolSurface: "bash", Environment: "dev",
			Symptom: "skips", ExpectedBehavior: "checks", Outcome: patterns.Failure,
		},
	}
}

func receipts(from, to int) (all []patterns.Receipt) {
	for n := from; n <= to; n++ {
		all = append(all, receipt(n))
	}
	return all
}

// ingest returns how many of the receipts were new.
func (w world) ingest(run string, receipts ...patterns.Receipt) (added int, err error) {
	err = w.try(func(s service.Session) error {
		for _, value := range receipts {
			var r state.Receipt
			if _, err := r.Read(nil, run, schemas.Canonical(value)); err != nil {
				return err
			}
			if fresh, err := s.Store.Ingest(run, &r); err != nil {
				return err
			} else if fresh {
				added++
			}
		}
		return s.Store.Commit()
	})
	return added, err
}

func (w world) compile(run string) (service.CompileReply, error) {
	return service.Compile(w.Context(), w.try, run)
}

// open makes a run with an eligible pattern.
func (w world) open(run string) {
	w.Helper()
	w.must(w.init(run))
	_, err := w.ingest(run, receipt(1), receipt(2))
	w.must(err)
	_, err = w.compile(run)
	w.must(err)
}

func (w world) register(t service.Target, content string, cite ...string) error {
	return w.try(func(s service.Session) error {
		_, err := s.Propose(t.Run, skill.Identity{Digest: digest(content)}, trials.Candidate{ID: t.Candidate, Proposer: maker, Applicability: "task-specific", PatternIDs: cite})
		return err
	})
}

// phaseCases is how many cases a phase has: enough to pass on a third attempt.
const phaseCases = 7

// plan asks for a fixed plan, from a catalog with enough confirmation tests for
// this many plans. With none it has too few for one.
func (w world) plan(t service.Target, plans int) (reply service.PlanReply, err error) {
	catalog := fixed.Catalog{SchemaVersion: 1}
	for i, kind := range []trials.Kind{fixed.Targeted, fixed.Preservation, fixed.Confirmation} {
		for n := range []int{phaseCases, 3, max(1, plans*phaseCases)}[i] {
			test := trials.Test{ID: fmt.Sprintf("test-%c-%d", kind[0], n), Kind: kind, ModelFamily: "m1", Runtime: "r1", Condition: digest("condition")}
			catalog.Tests = append(catalog.Tests, fixed.CatalogTest{Test: test, TaskFamily: "docs", ToolSurface: "bash", Environment: "dev", ExpectedBehavior: "checks"})
		}
	}
	err = w.try(func(s service.Session) (err error) {
		reply, err = s.Plan(t.Run, schemas.Canonical(fixed.PlanRequest{CandidateID: t.Candidate, Catalog: &catalog, Cases: phaseCases}))
		return err
	})
	return reply, err
}

// record states a phase in which the candidate wins this many cases and ties the rest.
func (w world) record(t service.Target, phase trials.Phase, by contracts.Actor, wins int) error {
	return w.try(func(s service.Session) error {
		c, err := s.Candidate(t)
		if err != nil {
			return err
		}
		plan := c.LatestPlan()
		r := fixed.Statement{SchemaVersion: 1, ID: fmt.Sprint(phase, "-", plan.Entry.Seq), CandidateID: c.ID, Phase: phase, Reviewer: by}
		for _, test := range plan.Tests {
			o := fixed.Observation{
				TestID: test.ID, BaselineCondition: test.Condition, CandidateCondition: test.Condition,
				Baseline: fixed.Pass, Candidate: fixed.Pass, Attributable: true, Preserved: true,
			}
			if !fixed.RunsIn(test, phase) {
				continue
			} else if test.Kind != fixed.Preservation && wins > 0 {
				o.Baseline, wins = fixed.Fail, wins-1
			}
			r.Observations = append(r.Observations, o)
		}
		_, err = s.Record(t, schemas.Canonical(r))
		return err
	})
}

func (w world) decide(t service.Target) (reply service.DecideReply) {
	w.Helper()
	w.must(w.try(func(s service.Session) (err error) {
		reply, err = s.Decide(t)
		return err
	}))
	return reply
}

// attempt plans, records both phases with this many wins in each, and decides.
func (w world) attempt(t service.Target, plans, wins int) service.DecideReply {
	w.Helper()
	_, err := w.plan(t, plans)
	w.must(err)
	w.must(w.record(t, trials.InitialPhase, reviewer, wins))
	w.must(w.record(t, trials.ConfirmationPhase, reviewer, wins))
	return w.decide(t)
}

var first = service.Target{Run: "run-one", Candidate: "candidate-one"}

// registered returns a world with one candidate and no plan.
func registered(t *testing.T) world {
	w := newWorld(t)
	w.open(first.Run)
	w.must(w.register(first, "edit"))
	return w
}
