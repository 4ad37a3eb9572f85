package state

import (
	"slices"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/seqplan"
)

// A skillHistory is what all the plans and measurements of one skill, in any run,
// have left behind. Each entry is folded in once, when it is first needed.
type skillHistory struct {
	folded    int             // entries
	chose     map[string]bool // rows that plans were made from
	used      map[string]bool // rows that were recorded
	met       trials.CaseSet
	baselines map[string]knownScores // by version
}

// skillStream names the topic that holds the plans and measurements of a run's skill.
func (s *State) skillStream(run string) string {
	contract, _ := Init.last(s, run)
	return "skill/" + contract.Request.Skill
}

func (s *State) historyOf(skill string) *skillHistory {
	h := s.skills[skill]
	if h == nil {
		h = &skillHistory{chose: map[string]bool{}, used: map[string]bool{}, baselines: map[string]knownScores{}}
		s.skills[skill] = h
	}
	for record := range s.stream("skill/"+skill, h.folded) {
		if plan, ok := frozenPlanOf(record); ok {
			h.addPlan(plan)
		} else if r, ok := record.(MeasurementRecord); ok {
			run, _ := Init.last(s, r.Run)
			h.addMeasurement(run.Request, r.Request)
		}
		h.folded++
	}
	return h
}

func (h *skillHistory) addPlan(plan frozenPlan) {
	for _, c := range plan.source() {
		h.met.Add(c.Test)
		for _, row := range c.Rows {
			h.chose[row] = true
		}
	}
}

func (h *skillHistory) addMeasurement(contract contracts.Contract, m trials.Measurement) {
	for _, pair := range m.Pairs {
		h.used[pair.Baseline.ID], h.used[pair.Candidate.ID] = true, true
	}
	h.baseline(contract).add(m)
}

// knownScores is how one version of a skill has scored as the baseline of tests.
type knownScores map[caseKey]seqplan.Known

func (h *skillHistory) baseline(contract contracts.Contract) knownScores {
	version := versionOf(contract)
	if h.baselines[version] == nil {
		h.baselines[version] = knownScores{}
	}
	return h.baselines[version]
}

func (known knownScores) add(m trials.Measurement) {
	for _, pair := range m.Pairs {
		if row := pair.Baseline; row.Value != nil {
			for _, key := range slices.Compact([]caseKey{{pair.TestID, ""}, {pair.TestID, row.Case}}) {
				known[key] = known[key].With(seqplan.Known{Runs: 1, Mean: *row.Value})
			}
		}
	}
}

// scopeOf says whether the ledger may have met any of a reviewer's tests before.
// A receipt need not name its case, so one receipt may have been of any of them.
func (s *State) scopeOf(skill string, tests []trials.Test) trials.Scope {
	receipts := slices.ContainsFunc(s.RunsOf(skill), func(run Run) bool { return run.Receipts > 0 })
	if receipts || slices.ContainsFunc(tests, s.historyOf(skill).met.Has) {
		return trials.Seen
	}
	return trials.Unseen
}
