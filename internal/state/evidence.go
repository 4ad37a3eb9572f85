package state

import (
	"cmp"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/ledger"
	"evolve/patterns"
	"evolve/trials"
)

// Evidence is what a run's patterns draw on, by reference: the receipts of every run
// about its version of the skill, and that version's runs as the baseline of tests.
// A run that was opened from another adds that one's. Under rules 1 a run has only its own receipts.
type Evidence struct {
	Spans  []Span
	Drawn  int64 // the receipts in those, repeats included
	Latest int64 // the number of the last entry with any evidence, or 0

	Compiled bool // the run's latest compile saw it all
	Eligible bool // it found an eligible pattern

	versions []string
}

// A Span is the receipts of one run.
type Span struct {
	Run         string
	First, Last ledger.Ref
	Count       int64
}

// ReceiptSpan finds a run's own receipts.
func (s *State) ReceiptSpan(run string) Span {
	t := s.receipts(run)
	if t.Count == 0 {
		return Span{Run: run}
	}
	return Span{Run: run, First: t.Refs[0], Last: t.Refs[1], Count: t.Count}
}

// versionOf names a run's baseline. One whose digest is unknown is known only in its own run.
func versionOf(c contracts.Contract) string {
	return "version:" + c.Skill + "/" + cmp.Or(string(c.Baseline), c.RunID)
}

// testsStream names the topic that holds the measurements against a version.
func testsStream(version string) string { return "tests/" + version }

// versionsOf returns the versions that a run under the contract draws on, sorted.
func (s *State) versionsOf(c contracts.Contract) []string {
	versions := []string{versionOf(c)}
	for c.FromRun != "" {
		from, _ := Init.last(s, c.FromRun)
		c = from.Request
		versions = append(versions, versionOf(c))
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// Evidence finds what a run draws on. It reads no receipt.
func (s *State) Evidence(run Run) (e Evidence) {
	if run.Rules > 1 {
		e.versions = s.versionsOf(run.Contract)
	}
	for _, id := range s.runsBehind(run) {
		if span := s.ReceiptSpan(id); span.Count > 0 {
			e.Spans = append(e.Spans, span)
			e.Drawn, e.Latest = e.Drawn+span.Count, max(e.Latest, span.Last.Seq)
		}
	}
	for _, version := range e.versions {
		e.Latest = max(e.Latest, s.topic(testsStream(version)).lastSeq())
	}
	compiled := Compile.lastSeq(s, run.Run)
	e.Compiled, e.Eligible = compiled > e.Latest, compiled > 0 && compiled == Compile.lastSeq(s, "eligible:"+run.Run)
	return e
}

// runsBehind returns the runs whose receipts a run draws on.
func (s *State) runsBehind(run Run) (ids []string) {
	if run.Rules == 1 {
		return []string{run.Run}
	}
	for _, version := range s.versionsOf(run.Contract) {
		for r := range Init.newestFirst(s, version) {
			ids = append(ids, r.Run)
		}
	}
	return ids
}

// pools is what has been counted of the evidence so far, so that each part is read once.
type pools struct {
	byVersions map[string]*patterns.Pool
	tests      map[string]*testTally // by version
	leaders    map[string]*leaders   // by skill
}

func newPools() pools {
	return pools{map[string]*patterns.Pool{}, map[string]*testTally{}, map[string]*leaders{}}
}

func (s *State) poolKey(run Run) string {
	if run.Rules == 1 {
		return run.Run
	}
	return strings.Join(s.versionsOf(run.Contract), " ")
}

// UsePool gives a run's patterns a start. The pool must have counted only tallies that the Log gives.
func (s *State) UsePool(run Run, pool *patterns.Pool) { s.pools.byVersions[s.poolKey(run)] = pool }

// poolOf returns the run's pool. A run that draws on more than the one that it
// was opened from takes over that one's, which seldom has more to count.
func (s *State) poolOf(run Run) *patterns.Pool {
	all, key := s.pools.byVersions, s.poolKey(run)
	if from, err := s.Run(run.Contract.FromRun); all[key] == nil && run.Rules > 1 && err == nil {
		all[key] = all[s.poolKey(from)]
		delete(all, s.poolKey(from))
	}
	if all[key] == nil {
		all[key] = new(patterns.Pool)
	}
	return all[key]
}

// count returns the patterns of all the evidence so far.
func (s *State) count(run Run) patterns.Ranking {
	evidence := s.Evidence(run)
	var tallies []*patterns.Tally
	for _, span := range evidence.Spans {
		tally, err := s.log.Tally(span)
		if !s.ok(err) {
			return patterns.Ranking{}
		}
		tallies = append(tallies, tally)
	}
	for _, version := range evidence.versions {
		tallies = append(tallies, s.testTally(run.Contract.Skill, version))
	}
	ranking, err := s.poolOf(run).Compile(tallies...)
	s.ok(err)
	return ranking
}

// A testTally holds a version's runs as the baseline of tests, as their producers' receipts.
type testTally struct {
	patterns.Tally
	folded int // entries
}

func (s *State) testTally(skill, version string) *patterns.Tally {
	t := s.pools.tests[version]
	if t == nil {
		t = new(testTally)
		s.pools.tests[version] = t
	}
	for record := range s.stream(testsStream(version), t.folded) {
		r, _ := record.(MeasurementRecord)
		r.Request.Tally(trials.BaselineArm, &t.Tally, skill, r.Seq)
		t.folded++
	}
	return &t.Tally
}
