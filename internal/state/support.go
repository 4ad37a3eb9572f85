package state

import (
	"cmp"
	"maps"
	"slices"

	"evolve/contracts"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

// A baselineRecord is what tests, in any run, have seen of one version of a skill
// as their baseline. Those runs are their producers' receipts, by reference.
type baselineRecord struct {
	known     map[caseKey]seqplan.Known
	sightings []patterns.Sighting // the first of each signature by each producer
	sighted   map[witness]bool
}

type witness struct {
	signature patterns.Signature
	producer  contracts.Actor
}

// baseline returns the record of the version that a run tests against. A baseline
// whose digest is unknown is known only in its own run.
func (h *skillHistory) baseline(contract contracts.Contract) *baselineRecord {
	version := cmp.Or(string(contract.Baseline), contract.RunID)
	if h.baselines[version] == nil {
		h.baselines[version] = &baselineRecord{known: map[caseKey]seqplan.Known{}, sighted: map[witness]bool{}}
	}
	return h.baselines[version]
}

func (b *baselineRecord) add(skill string, m trials.Measurement) {
	for _, pair := range m.Pairs {
		row := pair.Baseline
		if row.Lost() {
			continue
		}
		if row.Value != nil {
			for _, key := range slices.Compact([]caseKey{{pair.TestID, ""}, {pair.TestID, row.Case}}) {
				b.known[key] = b.known[key].With(seqplan.Known{Runs: 1, Mean: *row.Value})
			}
		}
		passed := row.Value != nil && row.Value.Equal(stats.NewRatio(1, 1))
		signature := patterns.EvalSignature(skill, cmp.Or(row.ModelFamily, trials.Unknown), cmp.Or(row.RuntimeFamily, trials.Unknown), passed, string(row.Error))
		if w := (witness{signature, m.Reviewer}); !b.sighted[w] {
			b.sighted[w] = true
			b.sightings = append(b.sightings, patterns.Sighting{
				Signature: schemas.Canonical(signature), EvidenceID: []byte("evidence-" + row.ID), SourceRun: []byte(m.ID),
				Actor: []byte(m.Reviewer.ID), Lineage: []byte(m.Reviewer.Lineage),
			})
		}
	}
}

// hasPattern reports whether an eligible pattern stands behind a plan's goal: for
// "better" one of failure, and for "no-worse" any. It may be one that the
// candidate cites, or one among the baseline's runs in tests and the run's receipts.
func (s *State) hasPattern(c Candidate, p Plan) bool {
	serves := func(pattern patterns.Pattern) bool {
		return pattern.Status == patterns.Eligible && (p.Goal == trials.GoalNoWorse || pattern.Signature.Outcome != patterns.Success)
	}
	if c.Cites() && !p.Sequential || slices.ContainsFunc(slices.Collect(maps.Values(s.Cited(c.Run.Run, c.PatternIDs))), serves) {
		return true
	}
	sightings := s.historyOf(c.Skill).baseline(c.Run.Contract).sightings
	among := func(receipts *patterns.Tally) bool {
		all, err := receipts.With(sightings).Compile()
		return s.ok(err) && slices.ContainsFunc(all, serves)
	}
	if among(new(patterns.Tally)) { // which spares a pass over the receipts
		return true
	}
	receipts, err := s.tally(c.Run.Run)
	return err == nil && among(receipts)
}
