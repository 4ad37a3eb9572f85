package state

import (
	"slices"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/sequential"
)

// What a skill's plans and measurements, in any run, leave behind for later tests. Each
// part is kept where a question about it reads no more of the past than it must.

// skillStream names the topic that holds a skill's plans.
func skillStream(skill string) string { return "skill/" + skill }

// past answers what a new sequential test of one candidate asks of the ledger.
type past struct {
	state     *State
	candidate Candidate
	attempts  *attemptLog
}

func (s *State) pastOf(c Candidate) past { return past{s, c, s.attemptLogOf(c.Skill)} }

func (p past) Plans() int { return len(p.candidate.Plans) }

func (p past) Attempts(goal trials.Goal, independent bool) int {
	return p.attempts.chargedFor(p.candidate, goal, independent)
}

func (p past) Broke(t trials.Test) bool { return p.attempts.broken.Has(t) }

func (p past) Known(t trials.Test) sequential.Known {
	return p.state.baselineScores(p.candidate.Run.Contract)[caseKey{t.ID, t.Case}]
}

func (p past) Scope(tests []trials.Test) trials.Scope {
	return p.state.scopeOf(p.candidate.Skill, tests)
}

// A caseKey is a case by its id and, unless that is empty, its content.
type caseKey struct {
	id      string
	content contracts.Digest
}

// knownScores is how one version of a skill has scored as the baseline of tests.
type knownScores struct {
	folded int // entries
	byCase map[caseKey]sequential.Known
}

// baselineScores returns the known scores of the version that a run tests against.
func (s *State) baselineScores(contract contracts.Contract) map[caseKey]sequential.Known {
	version := versionOf(contract)
	known := s.known[version]
	if known == nil {
		known = &knownScores{byCase: map[caseKey]sequential.Known{}}
		s.known[version] = known
	}
	for record := range s.stream(testsStream(version), known.folded) {
		r, _ := record.(MeasurementRecord)
		known.add(r.Request)
		known.folded++
	}
	return known.byCase
}

func (known *knownScores) add(m trials.Measurement) {
	for _, pair := range m.Pairs {
		if row := pair.Baseline; row.Value != nil {
			for _, key := range slices.Compact([]caseKey{{pair.TestID, ""}, {pair.TestID, row.Case}}) {
				known.byCase[key] = known.byCase[key].With(sequential.Known{Runs: 1, Mean: *row.Value})
			}
		}
	}
}

// scopeOf says whether the ledger may have met any of a reviewer's tests before.
// A receipt need not name its case, so one receipt may have been of any of them.
func (s *State) scopeOf(skill string, tests []trials.Test) trials.Scope {
	var asked trials.CaseSet
	for _, t := range tests {
		asked.Add(t)
	}
	for record := range s.stream(skillStream(skill), 0) {
		plan, _ := frozenPlanOf(record)
		if slices.ContainsFunc(plan.source(), func(c trials.BaselineCase) bool { return asked.Has(c.Test) }) {
			return trials.Seen
		}
	}
	if slices.ContainsFunc(s.RunsOf(skill), func(run Run) bool { return run.Receipts > 0 }) {
		return trials.Seen
	}
	return trials.Unseen
}
