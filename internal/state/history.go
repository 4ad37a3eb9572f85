package state

import (
	"slices"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/sequential"
)

// What a skill's plans and measurements, in any run, leave behind for later tests. Each
// part is kept where a question about it reads no more of the past than it must.

// skillOf returns the skill that a run is about.
func (s *State) skillOf(run string) string {
	contract, _ := Init.last(s, run)
	return contract.Request.Skill
}

// skillStream names the topic that holds a skill's plans.
func skillStream(skill string) string { return "skill/" + skill }

// A rowSet is the rows that have served a skill in one way. They are keys in the index.
type rowSet struct {
	state *State
	name  string
}

// choosingRows are those that plans were made from, and usedRows those that were recorded.
func (s *State) choosingRows(skill string) rowSet { return rowSet{s, "chose/" + skill} }
func (s *State) usedRows(skill string) rowSet     { return rowSet{s, "used/" + skill} }

func (r rowSet) key(rowID string) Key { return keyOf([]byte(r.name + " " + rowID)) }

func (r rowSet) has(rowID string) bool {
	_, found, err := r.state.index.Lookup(r.key(rowID))
	return r.state.ok(err) && found
}

func (r rowSet) add(rowIDs ...string) {
	for _, id := range rowIDs {
		if !r.has(id) {
			r.state.index.Insert(r.key(id), 0)
		}
	}
}

// noteRows files the rows of a record, if it is a plan or a measurement.
func (s *State) noteRows(record any) {
	if plan, ok := frozenPlanOf(record); ok {
		chose := s.choosingRows(s.skillOf(plan.stamp().Run))
		for _, c := range plan.source() {
			chose.add(c.Rows...)
		}
	} else if r, ok := record.(MeasurementRecord); ok {
		used := s.usedRows(s.skillOf(r.Run))
		for _, pair := range r.Request.Pairs {
			used.add(pair.Baseline.ID, pair.Candidate.ID)
		}
	}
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
	if slices.ContainsFunc(s.RunsOf(skill), func(run Run) bool { return run.Receipts > 0 }) {
		return trials.Seen
	}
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
	return trials.Unseen
}
