package state

import (
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
)

// Recorded is the outcome of recording results.
type Recorded struct {
	PlanID string `json:"plan_id"`
}

// A MeasurementRecord is a stored batch of pairs.
type MeasurementRecord = Record[trials.Measurement, Recorded]

// Measure records pairs imported from an eval tool.
var Measure = Kind[trials.Measurement, Recorded]{
	Name: "measurement", Schema: "measurement",
	keys: func(r MeasurementRecord) []string { return []string{resultKey(r.Run, r.Request.ID)} },
	streams: func(s *State, r MeasurementRecord) []string {
		run, _ := Init.last(s, r.Run)
		return []string{resultsStream(planKey(r.Run, r.Request.CandidateID, r.Outcome.PlanID)), testsStream(versionOf(run.Request))}
	},
}

func resultKey(run, resultID string) string { return "id:" + run + "/" + resultID }

func judgeMeasure(s *State, req Request, m trials.Measurement) (Recorded, error) {
	if old, ok := s.Measurement(req.Run, m.ID); ok && old.asks(m) {
		return old.again()
	}
	if m.Provenance != "" && !req.own {
		return Recorded{}, fault.Refuse("schema-keys", "is set only by the lab, for runs that it has made itself").In("provenance")
	}
	c, p, err := s.planFor(Target{req.Run, m.CandidateID}, m.ID, m.Reviewer)
	if err != nil {
		return Recorded{}, err
	}
	return Recorded{p.ID}, s.Intake(c, p, req.Time).Check(m)
}

// Measurement returns the run's measurement with this result id.
func (s *State) Measurement(run, resultID string) (MeasurementRecord, bool) {
	return Measure.last(s, resultKey(run, resultID))
}

// planFor returns the plan that an actor's new result would go into, or says why
// there can be no such result.
func (s *State) planFor(t Target, resultID string, actor contracts.Actor) (Candidate, Plan, error) {
	c, err := s.Candidate(t.Run, t.Candidate)
	if err != nil {
		return c, Plan{}, err
	}
	p, err := c.PlanOf(actor)
	if err == nil {
		err = c.CheckTakesResults(p)
	}
	if key := resultKey(t.Run, resultID); err == nil && Statement.lastSeq(s, key)+Measure.lastSeq(s, key) > 0 {
		err = fault.Refuse("duplicate-result", "this run already has a different result called %s", resultID).
			In("result_id").WithHint("give the new result an id of its own")
	}
	return c, p, err
}

// A Batch is one recorded result, of either kind.
type Batch struct {
	Stamp
	ResultID string
	Phase    trials.Phase
	By       contracts.Actor
	Pairs    int
	Stated   bool // a reviewer stated its outcomes; otherwise they are measured
	Arms     trials.ArmNames
}

// Batches returns the results of the given plans, each plan's oldest first.
func (s *State) Batches(plans ...Plan) (all []Batch) {
	for _, p := range plans {
		for record := range s.stream(resultsStream(p.key), 0) {
			switch r := record.(type) {
			case MeasurementRecord:
				m := r.Request
				all = append(all, Batch{Stamp: r.Stamp, ResultID: m.ID, Phase: m.Phase, By: m.Reviewer, Pairs: len(m.Pairs), Arms: m.Arms})
			case StatementRecord:
				m := r.Request
				all = append(all, Batch{Stamp: r.Stamp, ResultID: m.ID, Phase: m.Phase, By: m.Reviewer, Pairs: len(m.Observations), Stated: true})
			}
		}
	}
	return all
}

// Measured returns the measurements of the given plans, each plan's oldest first.
func (s *State) Measured(plans ...Plan) (all []trials.Measurement) {
	for _, p := range plans {
		for record := range s.stream(resultsStream(p.key), 0) {
			if r, ok := record.(MeasurementRecord); ok {
				all = append(all, r.Request)
			}
		}
	}
	return all
}

// HasMeasured reports whether any plan of the candidate has a measurement.
func (s *State) HasMeasured(c Candidate) bool {
	return slices.ContainsFunc(c.Plans, func(p Plan) bool {
		if p.Sequential { // it takes nothing else, so none need be read
			return s.lastActive(p) > p.Entry.Seq
		}
		return len(s.Measured(p)) > 0
	})
}
